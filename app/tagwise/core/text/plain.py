"""Titles, texts and addresses as a person would read them: no markup, entities, parameters or file types."""

import html
import re
from urllib.parse import unquote

MAX_TITLE, MAX_ADDRESS, MAX_TEXT = 300, 300, 20_000
"""How many characters of each are read."""

# A lone `<div>` or `Vec<T>` is a subject. Markup has an end tag, an attribute or a line break.
_IS_MARKUP = re.compile(r"</\w+>|<\w+\s+[\w-]+=|<(?:br|p)\s*/?>|<!--", re.IGNORECASE)
_NOT_CONTENT = re.compile(r"<(script|style|nav|footer)\b.*?(?:</\1>|$)|<!--.*?(?:-->|$)", re.IGNORECASE | re.DOTALL)
_BLOCK = re.compile(r"</?(?:p|div|br|li|h\d|tr|td)\b[^<>]*>", re.IGNORECASE)
_ELEMENT = re.compile(r"</?[a-zA-Z][^<>]*>")
_LINK = re.compile(r"https?://[^\s)\]>]+")
_FILE_TYPE = re.compile(r"(?:/(?:index|default))?\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi|do)(?=/|$)", re.IGNORECASE)
# Most addresses need none of the slower steps, and a large site loads a million of them.
_USUAL_ADDRESS = re.compile(r"https?://(?:www\.)?+([a-z0-9][a-z0-9.-]{0,60})\.[a-z]{3,20}(/[\w/-]{0,200})?")
_SECOND_LEVELS = ("co", "com", "org", "net", "ac", "edu", "gov", "ne", "or")


def plain(text: str) -> str:
    if "<" in text and _IS_MARKUP.search(text):
        text = _ELEMENT.sub("", _BLOCK.sub("\n", _NOT_CONTENT.sub("\n", text)))
    if "&" in text:
        # Feeds and exports often escape what was escaped already.
        text = html.unescape(html.unescape(text))
    return _LINK.sub(lambda link: address_words(link[0]), text) if "://" in text else text


def address_words(item: str | None) -> str:
    """The site's name and the path of an id that is an address or a path. Other ids are opaque."""
    if not item or "/" not in item:
        return ""
    if usual := _USUAL_ADDRESS.fullmatch(item):
        return (usual[1].replace(".", "/") + (usual[2] or "")).rstrip("/")
    scheme, _, rest = item[:MAX_ADDRESS].partition("?")[0].partition("#")[0].rpartition("://")
    site = ""
    if scheme:
        host, _, rest = rest.partition("/")
        *labels, last = host.rpartition("@")[2].partition(":")[0].lower().removeprefix("www.").split(".")
        if len(labels) > 1 and len(last) == 2 and labels[-1] in _SECOND_LEVELS:
            labels.pop()
        site = "/".join(labels)
    path = _FILE_TYPE.sub("", f"/{rest}") if "." in rest else f"/{rest}"
    return (site + (unquote(path) if "%" in path else path)).strip("/")
