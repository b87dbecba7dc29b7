"""What a site is called, and how a key names its site."""

import re
import secrets
from dataclasses import dataclass
from fnmatch import fnmatchcase

from tagwise.errors import Invalid

DEFAULT_SITE = "default"
SITE_NAME = r"[a-z0-9][a-z0-9._-]{0,62}"

_SITE_KEY = re.compile(rf"tw_({SITE_NAME})_[0-9a-f]{{48}}")


@dataclass(frozen=True, slots=True)
class Site:
    name: str
    store: str
    """Its schema or file. The name is random, so a site made again under an old name shares nothing with the old."""
    created_at: float
    schema: str
    """The last migration that it is known to have had."""


def check_site(name: str) -> str:
    if not re.fullmatch(SITE_NAME, name):
        raise Invalid("must be 1 to 63 of a-z, 0-9, '.', '_' and '-', and start with a letter or digit", "site")
    return name


def new_secret(site: str) -> str:
    """A key names its site, so that a server finds it with no search and a proxy can route by it."""
    return f"tw_{'' if site == DEFAULT_SITE else f'{site}_'}{secrets.token_hex(24)}"


def site_of(secret: str) -> str:
    """The site that a key claims. Only that site's keyring can confirm it."""
    match = _SITE_KEY.fullmatch(secret)
    return match[1] if match else DEFAULT_SITE


def in_share(site: str, share: str | None) -> bool:
    """`share` is names or shell patterns, separated by commas. None stands for all sites."""
    return share is None or any(fnmatchcase(site, pattern.strip()) for pattern in share.split(","))
