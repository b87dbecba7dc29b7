"""What this release's models hold, and opening one."""

import zlib

from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import Blend
from tagwise.core.items.signals import LAYOUT as ITEM_LAYOUT
from tagwise.core.model.checking import require
from tagwise.core.model.served import ServedModel
from tagwise.core.model.stored import StoredModel
from tagwise.core.tags.signals import LAYOUT as TAG_LAYOUT

_REVISION = 3
"""Raise it when stored values change their meaning and keep their names."""

LAYOUTS = {"tag_blend": TAG_LAYOUT, "item_blend": ITEM_LAYOUT}
SIGNAL_TABLES = [table for layout in LAYOUTS.values() for table in layout.tables]


def format_of(*layouts: Layout) -> int:
    columns = [layout.inputs for layout in layouts]
    tables = [(table.name, getattr(table.kind, "_fields", ())) for layout in layouts for table in layout.tables]
    return zlib.crc32(repr((_REVISION, columns, tables, Blend._fields)).encode()) >> 1


FORMAT = format_of(*LAYOUTS.values())
"""It changes with any signal's columns or table. A model of another format is not opened, and is retrained."""


def open_model(stored: StoredModel, number: int | None = None) -> ServedModel:
    """Raises DamagedModel for ids, shapes or column names that no training of this release writes."""
    kinds = [*((table.name, table.kind) for table in SIGNAL_TABLES), *((name, Blend) for name in LAYOUTS)]
    model = ServedModel.of(stored, kinds, number)
    for name, layout in LAYOUTS.items():
        blend = model.tables[name]
        require(not blend.fitted or blend.column_names == layout.inputs, f"{name} was fitted to other columns")
    return model
