"""What encoding needs of a replica."""

from typing import Protocol

from tagwise.core.engine import Engine
from tagwise.core.library.library import Library


class Holder(Protocol):
    @property
    def library(self) -> Library: ...
    @property
    def engine(self) -> Engine: ...
    @property
    def revision(self) -> int: ...
    async def catch_up(self) -> None: ...
    def reload(self) -> None: ...
