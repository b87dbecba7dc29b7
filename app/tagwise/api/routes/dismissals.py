"""Items that one user does not want to be recommended."""

from tagwise import replies
from tagwise.api.call import Call
from tagwise.api.fields import ItemInQuery, UserInPath
from tagwise.api.routing import Router, needs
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
async def list_dismissed_items(call: Call, user: UserInPath) -> replies.ItemNames:
    """List the items that this user dismissed."""
    return {"items": await call.replica.read(catalogue.list_dismissed, user)}
