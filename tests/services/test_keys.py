import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tagwise.errors import Conflict, Invalid, NotFound
from tagwise.services import keys
from tagwise.services.loading import load_snapshot
from tagwise.settings import load_settings
from tests.support.servers import ADMIN_KEY
from tests.support.stored import dump, execute


def test_a_key_is_stored_hashed_and_known_until_it_expires(db, settings):
    key, secret = keys.create_key(db, "write", user="u", expires_at=time.time() + 3600, label="site")
    assert keys.list_keys(db) == [key]
    assert secret[3:] not in repr(dump(db))
    assert key.allows("read") and not key.allows("admin")
    stored = load_snapshot(db).keys
    ring = keys.Keyring(settings, stored)
    assert ring.find(secret) == key
    assert ring.find(ADMIN_KEY).scope == "admin"
    assert ring.find(secret + "x") is ring.find("") is ring.find("\ud800") is ring.find(next(iter(stored))) is None
    ring.update([key.id], {digest: replace(key, expires_at=1) for digest in stored})
    assert ring.find(secret) is None


def test_revoked_and_expired_keys_are_deleted(db):
    keys.create_key(db, "read")
    execute(db, "UPDATE api_keys SET expires_at = 1")
    key, _ = keys.create_key(db, "read")
    keys.revoke_key(db, key.id)
    assert keys.list_keys(db) == []
    with pytest.raises(NotFound):
        keys.revoke_key(db, key.id)


def test_senseless_keys_are_refused(db):
    for scope, options in (("admin", {"user": "u"}), ("root", {}), ("read", {"expires_at": 1}), ("read", {"user": ""})):
        with pytest.raises(Invalid):
            keys.create_key(db, scope, **options)


def test_of_racing_replicas_one_makes_the_first_key(db, settings):
    assert keys.ensure_first_key(db, settings) is None
    with ThreadPoolExecutor(4) as pool:
        secrets = list(pool.map(lambda _: keys.ensure_first_key(db, load_settings()), range(4)))
    assert secrets.count(None) == 3
    assert [key.scope for key in keys.list_keys(db)] == ["admin"]


def test_the_last_admin_key_that_lasts_cannot_be_revoked(db):
    only, _ = keys.create_key(db, "admin")
    keys.create_key(db, "write")
    brief, _ = keys.create_key(db, "admin", expires_at=time.time() + 3600)
    with pytest.raises(Conflict, match="last admin key"):
        keys.revoke_key(db, only.id)
    keys.revoke_key(db, brief.id)
    successor, _ = keys.create_key(db, "admin")
    keys.revoke_key(db, only.id)
    keys.revoke_key(db, successor.id, has_other_admin=True)
    assert [key.scope for key in keys.list_keys(db)] == ["write"]
