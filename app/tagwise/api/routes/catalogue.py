"""The catalogue is public and shared, so a key bound to one user cannot change it."""

from pydantic import ConfigDict, Field

from tagwise import limits, replies
from tagwise.api.call import Call
from tagwise.api.fields import EXAMPLE_ITEM, Body, Item, ItemInQuery, Moment, Tags, Text, Title
from tagwise.api.routing import Router, needs
from tagwise.formats.writers import iso
from tagwise.records import CatalogueEntry
from tagwise.services import catalogue

router = Router("Catalogue")


class Entry(Body):
    """A field that is left out or null keeps its stored value, and an empty string clears it."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"item": EXAMPLE_ITEM, "title": "A FastAPI tutorial"}]})

    item: Item
    title: Title | None = None
    text: Text | None = None
    tags: Tags | None = Field(default=None, description="They replace the entry's tags, and count for items only.")
    timestamp: Moment | None = Field(default=None, description="When it was published. Now by default for a new entry.")


class Entries(Body):
    items: list[Entry] = Field(max_length=limits.MAX_BATCH, fail_fast=True)


@router.post("/items", status_code=204)
@needs("write", max_body=limits.MAX_BATCH_BYTES)
async def write_items(call: Call, batch: Entries) -> None:
    """Add or update catalogue entries: all of them, or none. Anybody may be shown a catalogued item."""
    entries = [
        CatalogueEntry(entry.item, entry.title, entry.text, entry.tags, entry.timestamp) for entry in batch.items
    ]
    await call.replica.write(catalogue.write_entries, entries)


@router.get("/items")
@needs("read", errors=(404,))
async def get_item(call: Call, item: ItemInQuery) -> replies.Item:
    """Read an item that is catalogued or hidden."""
    it = await call.replica.read(catalogue.get_item, item)
    return {
        "item": it.item,
        "title": it.title,
        "text": it.text,
        "tags": list(it.tags),
        "timestamp": iso(it.time),
        "catalogued": it.catalogued,
        "hidden": it.hidden,
    }


@router.delete("/items")
@needs("write")
async def delete_item(call: Call, item: ItemInQuery) -> replies.Deleted:
    """Take an item out of the catalogue. Posts on it stay; to stop recommending it, hide it."""
    return {"deleted": await call.replica.write(catalogue.delete_entry, item)}


@router.put("/items/hidden", status_code=204)
@needs("write")
async def hide_item(call: Call, item: ItemInQuery) -> None:
    """Stop recommending an item to anybody, at once."""
    await call.replica.write(catalogue.hide_item, item, True)


@router.delete("/items/hidden", status_code=204)
@needs("write")
async def unhide_item(call: Call, item: ItemInQuery) -> None:
    """Let a hidden item be recommended again."""
    await call.replica.write(catalogue.hide_item, item, False)


@router.get("/items/hidden")
@needs("read")
async def list_hidden_items(call: Call) -> replies.ItemNames:
    """List the hidden items."""
    return {"items": await call.replica.read(catalogue.list_hidden)}
