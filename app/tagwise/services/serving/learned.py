"""A model as it was trained, from which the one to serve is made by taking up the merges since."""

import asyncio
from collections.abc import Mapping
from functools import partial

from tagwise.core.model.served import ServedModel
from tagwise.services.serving.background import build


class Learned:
    def __init__(self, model: ServedModel) -> None:
        self._model = model
        self._begun: tuple[Mapping[int, int], asyncio.Task[ServedModel]] | None = None

    def begin(self, merged: Mapping[int, int]) -> asyncio.Task[ServedModel]:
        """Start on the model for these merges, on another core than the library's own work on them."""
        if self._begun is None or self._begun[0] != merged:
            self._begun = merged, asyncio.create_task(build(partial(self._model.after_merges, merged)))
        return self._begun[1]

    async def after_merges(self, merged: Mapping[int, int]) -> ServedModel:
        task, self._begun = self.begin(merged), None
        return await task
