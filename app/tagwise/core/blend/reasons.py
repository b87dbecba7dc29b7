"""Why a tag or an item was offered."""

from typing import NotRequired

from typing_extensions import TypedDict

from tagwise.core.model.granularity import Granularity


class Reason(TypedDict):
    kind: str
    text: str
    granularity: NotRequired[Granularity]
