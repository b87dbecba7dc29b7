"""The ways of measuring, by the names that `tagwise evaluate --protocol` takes."""

from enum import StrEnum


class Protocol(StrEnum):
    LIBRARY = "library"
    TAGS = "tags"
    STREAM = "stream"
    ITEMS = "items"
    FEED = "feed"
    PAPERS = "papers"
