"""XML that lists records as the attributes of its elements."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from tagwise.formats.reading import Reading
from tagwise.formats.source import Source

# Programs write the control characters that users typed, although XML allows them neither plain nor as references.
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?i:x0*(?:[0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));"
)


def xml_records(source: Source, tag: str, reading: Reading) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the attributes of each such element."""
    if "<!DOCTYPE" in source.preview.partition("<posts")[0]:
        raise reading.error("the XML declares a document type, which no export does.")
    parser: Any = etree.XMLPullParser(tag=tag, encoding="utf-8", resolve_entities=False)
    try:
        with source.text().open(encoding="utf-8") as file:
            while lines := file.read(1 << 16) + file.readline():
                parser.feed(_FORBIDDEN.sub(" ", lines).encode())
                for _, element in parser.read_events():
                    yield element.sourceline, dict(element.attrib)
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise reading.error(f"the XML is damaged or cut off ({error.msg}).") from None
