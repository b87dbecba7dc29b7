"""How a user's own items are spelled to them: as they wrote them, and never as another's private post does."""

from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Ints


def own_addresses(library: Library, items: Ints, posts: Ints) -> list[str]:
    """Of items that are public, or that one of `posts` is on."""
    names = library.items.many(items)
    for at, item in enumerate(items.tolist()):
        if item in library.items.variants and len(own := posts[library.posts.item[posts] == item]):
            names[at] = library.items.addresses.name(library.posts.address.item(own.max()))
    return names
