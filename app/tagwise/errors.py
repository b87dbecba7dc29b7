"""The failures that a user can act on. Their messages are safe to show: none holds a key or a password."""


class TagwiseError(Exception):
    """Anything that is reported as a message rather than as a traceback."""


class Invalid(TagwiseError):
    """Input that cannot be accepted."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.message = message
        self.field = field


class TooLarge(Invalid):
    """Input past a documented limit."""


class NotFound(TagwiseError):
    """The thing named does not exist."""


class Conflict(TagwiseError):
    """A sound request that what is stored does not allow."""


class Unavailable(TagwiseError):
    """The database cannot be reached, is busy or is full. Trying again later may work."""


class NotPermitted(Unavailable):
    """The database's account lacks a right."""


class SchemaMismatch(TagwiseError):
    """The database belongs to another release."""


class LeaseLost(TagwiseError):
    """A job was taken for dead and handed on, so this run of it may publish nothing."""
