"""The tools whose records do not mean what they would in any other table. A new one is a file and a line here."""

from collections.abc import Set

from tagwise.formats.tools import (
    chrome,
    delicious,
    firefox,
    karakeep,
    linkwarden,
    pinboard,
    shaarli,
    wallabag,
    zotero,
)
from tagwise.formats.tools.tool import Tool

JSON_TOOLS = (
    chrome.TOOL,
    delicious.TOOL,
    firefox.TOOL,
    karakeep.TOOL,
    linkwarden.TOOL,
    pinboard.TOOL,
    shaarli.TOOL,
    wallabag.TOOL,
)
TABLE_TOOLS = (wallabag.TABLE_TOOL, zotero.TOOL)
"""Their keys are column names without case, spaces or punctuation."""


def tool_among(tools: tuple[Tool, ...], keys: Set[str]) -> Tool | None:
    return next((tool for tool in tools if tool.wrote(keys)), None)
