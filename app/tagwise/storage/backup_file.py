"""A backup: a ZIP file with `manifest.json`, and `SITE/TABLE.jsonl` for each table of each site.

A table's first line names its columns, and each further line is a row.
"""

import io
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from tagwise.errors import Invalid
from tagwise.sites import check_site

FORMAT = "tagwise-backup-1"
_MANIFEST = "manifest.json"


class Backup:
    def __init__(self, file: zipfile.ZipFile, sites: dict[str, str]) -> None:
        self._file = file
        self.sites = sites
        """The schema revision of each site that it holds whole."""

    def write(self, site: str, table: str, rows: Iterable[Sequence[Any]]) -> None:
        member: Any = self._file.open(f"{site}/{table}.jsonl", "w", force_zip64=True)
        with io.BufferedWriter(member, 2**20) as buffered:
            buffered.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)

    def read(self, site: str, table: str) -> Iterator[Sequence[Any]]:
        try:
            member: Any = self._file.open(f"{site}/{table}.jsonl")
        except KeyError:
            raise Invalid(f"The backup lacks the table {table} of the site {site}.") from None
        with io.BufferedReader(member, 2**20) as buffered:
            yield from map(orjson.loads, buffered)


@contextmanager
def creating(path: Path) -> Iterator[Backup]:
    """Only its owner can read the file, and it appears whole or not at all."""
    if path.exists():
        raise Invalid(f"{path} exists already. A backup replaces no file.")
    try:
        with tempfile.TemporaryDirectory(prefix=f".{path.name}-", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            with draft.open("wb") as raw:
                with zipfile.ZipFile(raw, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
                    yield (backup := Backup(file, {}))
                    file.writestr(_MANIFEST, orjson.dumps({"format": FORMAT, "sites": backup.sites}))
                raw.flush()
                os.fsync(raw.fileno())
            draft.rename(path)
    except OSError as error:
        raise Invalid(f"{path} cannot be written: {error.strerror}") from None


@contextmanager
def opening(path: Path) -> Iterator[Backup]:
    """The whole file is checked first, so that a damaged one restores nothing."""
    try:
        with zipfile.ZipFile(path) as file:
            manifest = orjson.loads(file.read(_MANIFEST))
            if manifest["format"] != FORMAT or file.testzip():
                raise zipfile.BadZipFile
            sites = {check_site(site): str(revision) for site, revision in manifest["sites"].items()}
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError):
        raise Invalid(f"{path} is damaged, or is not a file that this release's `tagwise backup` reads.") from None
    with zipfile.ZipFile(path) as file:
        yield Backup(file, sites)
