"""One spelling for all the addresses of a web page.

Joining two pages is worse than missing a variant, so only what seldom selects content is dropped.
"""

import re
from hashlib import blake2b
from urllib.parse import quote, unquote_to_bytes

from ada_url import normalize_url

_WEB = re.compile(r"\s*https?://", re.IGNORECASE)
# Most addresses have nothing for the parser to change, and a large site loads a million of them.
_PLAIN = re.compile(r"https?://(?:www\.)*((?:[a-z0-9-]+\.)+[a-z]+(?:/[\w~-][\w.~-]*)*)/?", re.ASCII)
_PARTS = re.compile(r"https?://(?:www\.(?=[^/.]+\.[^/:]))*([^/]*?)\.?(:\d+)?(/[^?#]*)\??([^#]*)#?(.*)")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_TRACKER = re.compile(
    r"(utm_\w+|(pk|mtm)_(campaign|source|medium|keyword|kwd|content|cid)|(fb|g|d|y|tw|tt)clid|msclkid|[gw]braid|gclsrc"
    r"|gad_source|srsltid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|ref_src|xtor)(=|$)",
    re.IGNORECASE,
)
_ROUTE = re.compile(r"^!.|/.|./|=")


def page_address(item: str) -> str:
    """The address that stands for an id and all its variants. An id that is no web address stands for itself."""
    if plain := _PLAIN.fullmatch(item):
        return "https://" + plain[1]
    try:
        parts = _PARTS.fullmatch(_ESCAPE.sub(_usual_escape, normalize_url(item))) if _WEB.match(item) else None
    except ValueError:
        return item
    if parts is None:
        return item
    host, port, path, query, fragment = parts.groups("")
    return f"https://{host}{port}{path.removesuffix('/')}{_query(query)}{_route(fragment)}"


def code_of(address: str) -> int:
    """A signed 64-bit hash of a `page_address`. It is the same in every process, and stored views hold it."""
    return int.from_bytes(blake2b(address.encode(errors="replace"), digest_size=8).digest(), "big", signed=True)


def page_code(item: str) -> int:
    return code_of(page_address(item))


def _usual_escape(escape: re.Match[str]) -> str:
    return quote(unquote_to_bytes(escape[0]), safe="")


def _query(query: str) -> str:
    """The order of different parameters means nothing. That of one parameter's values may."""
    kept = [field for field in query.split("&") if field and not _TRACKER.match(field)]
    return "?" + "&".join(sorted(kept, key=lambda field: field.partition("=")[0])) if kept else ""


def _route(fragment: str) -> str:
    """A fragment names a place on the page, unless it looks like a route or the state of an application."""
    fragment = fragment.partition(":~:")[0]
    return f"#{fragment}" if _ROUTE.search(fragment) and not _TRACKER.match(fragment) else ""
