"""Pinboard's XML, which Delicious wrote before it."""

import re

from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches
from tagwise.formats.source import Source
from tagwise.formats.tool_rows import read_tool
from tagwise.formats.tools import pinboard
from tagwise.formats.xml_records import xml_records

START = re.compile(r"<posts\b[^<>]*>\s*<post\s")


def read_pinboard_xml(source: Source, reading: Reading) -> Batches:
    reading.report.format = "XML"
    return read_tool(pinboard.TOOL, xml_records(source, "post", reading), reading)
