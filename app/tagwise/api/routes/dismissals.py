"""Items that one user does not want to be recommended."""

import numpy as np

from tagwise import replies
from tagwise.api.call import Call
from tagwise.api.fields import ItemInQuery, UserInPath
from tagwise.api.routing import Router, needs
from tagwise.core.items.titles import titles_of
from tagwise.services import catalogue

router = Router("Item recommendations")


@router.put("/users/{user}/dismissals", status_code=204)
@needs("write")
async def dismiss_item(call: Call, user: UserInPath, item: ItemInQuery) -> None:
    """Stop recommending an item to this user, at once."""
    await call.replica.write(catalogue.dismiss_item, user, item, True)


@router.delete("/users/{user}/dismissals", status_code=204)
@needs("write")
async def undismiss_item(call: Call, user: UserInPath, item: ItemInQuery) -> None:
    """Let a dismissed item be recommended to this user again."""
    await call.replica.write(catalogue.dismiss_item, user, item, False)


@router.get("/users/{user}/dismissals")
@needs("read")
async def list_dismissed_items(call: Call, user: UserInPath) -> replies.Dismissals:
    """List the items that this user dismissed."""
    items = await call.replica.read(catalogue.list_dismissed, user)
    library = call.replica.engine.library
    known = {item: id for item in items if (id := library.items.find(item)) >= 0}
    titles = titles_of(library, np.array(list(known.values()), np.int32))
    return {"items": items, "titles": {item: title for item, title in zip(known, titles, strict=True) if title}}
