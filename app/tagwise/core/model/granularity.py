"""Whose rules apply to a user: everyone's, their stereotype's, or their own."""

from typing import Literal

Granularity = Literal["canonical", "stereotype", "individual"]
GRANULARITIES: tuple[Granularity, ...] = ("canonical", "stereotype", "individual")
