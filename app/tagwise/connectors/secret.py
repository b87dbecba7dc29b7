"""Tokens and keys. They come from the environment or a file, because every user of a machine can read arguments."""

import os
from dataclasses import dataclass
from pathlib import Path

from tagwise.errors import Invalid


@dataclass(frozen=True)
class Secret:
    variable: str
    file: Path | None = None

    def read(self) -> str:
        """The value as it is now, so that a file can be given a new one while the connector runs."""
        file = self.file or os.environ.get(f"{self.variable}_FILE")
        try:
            value = Path(file).read_text("utf-8-sig") if file else os.environ.get(self.variable, "")
        except (OSError, UnicodeError) as error:
            # The name is left out, since a token given in its place would be shown.
            reason = getattr(error, "strerror", None) or "It is not UTF-8"
            raise Invalid(f"The file for {self.variable} cannot be read: {reason}.") from None
        if not value.strip():
            raise Invalid(f"Set {self.variable}, or name a file that holds it in {self.variable}_FILE.")
        return value.strip()


def for_header(secret: str) -> str:
    """An HTTP library would refuse these too, but with the value in its message."""
    if not (secret.isascii() and secret.isprintable()) or " " in secret:
        raise Invalid("A token or key holds a space, a line break or a character outside ASCII. Copy it again.")
    return secret
