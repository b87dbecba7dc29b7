"""From a file's bytes to its text: unpacking and decoding, within the limits on size."""

import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import chardet

from tagwise import limits
from tagwise.formats.reading import Reading, shown

_CHUNK = 1 << 20
# Below this, chardet's guesses among the one-byte encodings rest on a letter or two and are often wrong.
_LEAST_CONFIDENCE = 0.15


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
    def _guess(self) -> tuple[str | None, float]:
        if self.reading.options.encoding:
            return self.reading.options.encoding, 1.0
        # Plain ASCII can look like the escapes of UTF-7 and HZ.
        guess = chardet.detect(self.start, max_bytes=_CHUNK // 4, exclude_encodings=["utf-7", "hz"])
        # A wrong guess of UTF-8 does no harm: decoding fails, at a line that can be named.
        return ("utf-8", 1.0) if guess["encoding"] in ("ascii", "utf-8") else (guess["encoding"], guess["confidence"])

    @cached_property
    def preview(self) -> str:
        """The beginning of the text: good enough to recognise a format by, whatever the encoding."""
        encoding, _ = self._guess
        if encoding is None:
            raise self.reading.error("this is not text, xlsx or Parquet. If it is text, give its --encoding.")
        try:
            with io.TextIOWrapper(io.BytesIO(self.start), encoding, errors="replace") as text:
                return text.read().lstrip("\ufeff")
        except (LookupError, UnicodeError):
            raise self.reading.error(f"it cannot be read as {shown(encoding)}. Check --encoding.") from None

    def text(self, published_in: str | None = None) -> Path:
        """A copy in UTF-8 with plain line ends. `published_in` is a format's own encoding, if it is not Unicode."""
        encoding, confidence = self._guess
        if published_in and not self.reading.options.encoding and not str(encoding).lower().startswith("utf"):
            encoding, confidence = published_in, 1.0
        if encoding is None or confidence < _LEAST_CONFIDENCE:
            raise self.reading.error(
                f"it is not UTF-8, and its text does not show for certain which encoding it has ({encoding}, perhaps). "
                "Give --encoding (windows-1252 for Western European languages), or save the file as UTF-8."
            )
        self.reading.report.encoding = self.reading.report.encoding or encoding.lower()
        copy = self.reading.scratch / f"{self.path.name[:50]}.text"
        with copy.open("w", encoding="utf-8", newline="") as out:
            out.writelines(self._decoded(encoding))
        return copy

    def _decoded(self, encoding: str) -> Iterator[str]:
        line, unended = 1, 0
        with self.path.open(encoding=encoding, errors="surrogateescape") as file:
            try:
                while chunk := file.read(_CHUNK):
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
                message = f"the text is not {encoding} from here on. Give the file's --encoding, or save it as UTF-8."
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
