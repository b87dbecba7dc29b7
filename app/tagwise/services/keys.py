"""Making, listing, revoking and recognising API keys."""

import hashlib
import time
from collections.abc import Iterable

from tagwise import limits
from tagwise.errors import Conflict, Invalid, NotFound
from tagwise.records import SCOPES, Key, Scope, check_text, check_time, check_user, is_id
from tagwise.settings import Settings
from tagwise.sites import new_secret
from tagwise.storage import keys
from tagwise.storage.database import Database
from tagwise.storage.revisions import writing

_FROM_SETTINGS = Key(0, "admin", None, "TAGWISE_ADMIN_KEY", 0.0, None)


def create_key(
    db: Database, scope: Scope, *, user: str | None = None, expires_at: float | None = None, label: str | None = None
) -> tuple[Key, str]:
    """The new key and its secret, which cannot be read again."""
    if scope not in SCOPES:
        raise Invalid("must be read, write or admin", "scope")
    if user is not None and check_user(user) and scope == "admin":
        raise Invalid("an admin key cannot be bound to a user", "user")
    if expires_at is not None and check_time(expires_at, "expires_at") <= time.time():
        raise Invalid("must lie in the future", "expires_at")
    check_text(label or "", "label", limits.MAX_LABEL_LENGTH)
    secret = new_secret(db.site)
    with writing(db) as write:
        return keys.add_key(write, _digest(secret), scope, user, label or None, expires_at), secret


def list_keys(db: Database) -> list[Key]:
    with db.snapshot() as connection:
        return list(keys.read_keys(connection).values())


def is_stored(db: Database, secret: str) -> bool:
    with db.snapshot() as connection:
        return keys.has_digest(connection, _digest(secret))


def revoke_key(db: Database, id: int, has_other_admin: bool = False) -> None:
    """`has_other_admin` says that a key which is not stored here administers the site."""
    with writing(db) as write:
        found = keys.read_keys(write.connection, [id]) if is_id(id) else {}
        if not found:
            raise NotFound(f"There is no key {id}.")
        [key] = found.values()
        if key.scope == "admin" and not (has_other_admin or keys.can_be_spared(write.connection, key)):
            raise Conflict("This is the last admin key that lasts. Make another that does not expire, then revoke it.")
        keys.delete_key(write, id)


def ensure_first_key(db: Database, settings: Settings) -> str | None:
    """Make an admin key if there is no key at all. Of replicas that start together, only one gets a secret."""
    if settings.admin_key:
        return None
    with db.snapshot() as connection:
        if keys.any_key(connection):
            return None
    secret = new_secret(db.site)
    with writing(db, patient=True) as write:
        if keys.any_key(write.connection):
            return None
        keys.add_key(write, _digest(secret), "admin", None, "first key", None)
    return secret


class Keyring:
    """The keys in memory. They are looked up by digest, so timing tells nothing about a secret."""

    def __init__(self, settings: Settings, stored: dict[str, Key]) -> None:
        self._keys = {_digest(settings.admin_key.get_secret_value()): _FROM_SETTINGS} if settings.admin_key else {}
        self._digests: dict[int, str] = {}
        self.update((), stored)

    def update(self, changed: Iterable[int], stored: dict[str, Key]) -> None:
        """Drop the changed keys, then add those that are still stored."""
        for id in changed:
            self._keys.pop(self._digests.pop(id, ""), None)
        self._keys |= stored
        self._digests |= {key.id: digest for digest, key in stored.items()}

    def find(self, secret: str) -> Key | None:
        key = self._keys.get(_digest(secret))
        return None if key is None or (key.expires_at is not None and key.expires_at <= time.time()) else key


def _digest(secret: str) -> str:
    # A secret is 192 random bits, so a slow hash would add nothing but time to each request.
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()
