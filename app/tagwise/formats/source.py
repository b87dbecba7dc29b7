"""From a file's bytes to its text: unpacking and decoding, within the limits on size."""

import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import chardet

from tagwise import limits
from tagwise.formats.reading import Reading, shown

_CHUNK = 1 << 20


@dataclass(frozen=True)
class Source:
    """An unpacked file."""

    path: Path
    reading: Reading

    @cached_property
    def start(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(_CHUNK)

    @cached_property
    def _sample(self) -> bytes:
        """A file may be larger than memory, and its first letter outside ASCII may come late."""
        with self.path.open("rb") as file:
            chunks = iter(partial(file.read, _CHUNK), b"")
            telling = next((chunk for chunk in chunks if not chunk.isascii()), b"")
        return self.start + telling if self.start.isascii() else self.start

    @cached_property
    def _encoding(self) -> str:
        given = self.reading.options.encoding
        encoding = given or chardet.detect(self._sample, max_bytes=2 * _CHUNK, prefer_superset=True)["encoding"]
        if encoding is None:
            raise self.reading.error(f"this is not text, xlsx or Parquet. If it is text, give its {self._option}.")
        return encoding

    @property
    def _option(self) -> str:
        return self.reading.options.named("encoding")

    @cached_property
    def preview(self) -> str:
        """The beginning of the text, to recognise a format by."""
        try:
            with io.TextIOWrapper(io.BytesIO(self.start), self._encoding, errors="replace") as text:
                return text.read().lstrip("\ufeff")
        except (LookupError, UnicodeError):
            raise self.reading.error(f"it cannot be read as {shown(self._encoding)}. Check {self._option}.") from None

    def text(self, unquoted: bool = False) -> Path:
        """A copy in UTF-8 with plain line ends. Fields that are `unquoted` may hold a stray CR, which ends no line."""
        plain = self._sample.isascii() and b"\0" not in self.start
        self.reading.report.encoding = self.reading.report.encoding or ("utf-8" if plain else self._encoding.lower())
        copy = self.reading.scratch / f"{self.path.name[:50]}.text"
        with copy.open("w", encoding="utf-8", newline="") as out:
            if unquoted and b"\n" in self.start:
                out.writelines(chunk.replace("\r\n", "\n").replace("\r", " ") for chunk in self._decoded("\n"))
            else:
                out.writelines(self._decoded(None))
        return copy

    def _decoded(self, newline: str | None) -> Iterator[str]:
        line, unended, encoding = 1, 0, self._encoding
        with self.path.open(encoding=encoding, errors="surrogateescape", newline=newline) as file:
            try:
                while chunk := file.read(_CHUNK):
                    chunk += file.read(1) if chunk.endswith("\r") else ""
                    chunk.encode()  # Fails at the first byte that was not decoded, which gives its line.
                    yield chunk if line > 1 or unended else chunk.lstrip("\ufeff")
                    ends = chunk.count("\n")
                    line += ends
                    unended = len(chunk) - chunk.rfind("\n") if ends else unended + len(chunk)
                    if unended > limits.MAX_DOCUMENT_BYTES:
                        raise self.reading.error(f"the line is longer than {size(limits.MAX_DOCUMENT_BYTES)}.", line)
            except UnicodeError as error:
                if isinstance(error, UnicodeEncodeError):
                    line += error.object.count("\n", 0, error.start)
                message = f"the text is not {encoding} from here on. Give its {self._option}, or save it as UTF-8."
                raise self.reading.error(message, line) from None


def open_source(path: Path, reading: Reading) -> Source:
    """The file itself, or a copy if it is gzipped or a pipe."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            if path.is_file() and not packed:
                check_unpacked(path.stat().st_size, reading)
                return Source(path, reading)
            copy = reading.scratch / f"{path.name[:50]}.unpacked"
            with gzip.open(file) if packed else file as content, copy.open("wb") as out:
                while chunk := content.read(_CHUNK):
                    out.write(chunk)
                    check_unpacked(out.tell(), reading, file.tell() if packed and file.seekable() else None)
            return Source(copy, reading)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise reading.error("the gzip file is damaged or cut off.") from None


def open_beside(name: str, reading: Reading) -> Source | None:
    """Another file of the same data set."""
    paths = (reading.path.with_name(name + suffix) for suffix in ("", ".gz"))
    return next((open_source(path, reading) for path in paths if path.is_file()), None)


def check_unpacked(unpacked: int, reading: Reading, packed: int | None = None) -> None:
    if unpacked > limits.MAX_UNPACKED_BYTES:
        raise reading.error(f"it holds more than {size(limits.MAX_UNPACKED_BYTES)}. Split it into several files.")
    # Real data packs about tenfold. Small files are let through, since they do no harm.
    if packed is not None and unpacked > max(packed * limits.MAX_PACKING_RATIO, 32 * _CHUNK):
        raise reading.error(f"it unpacks to more than {limits.MAX_PACKING_RATIO} times its size.")


def size(count: int) -> str:
    return f"{count / 2**20:,.0f} MiB"
