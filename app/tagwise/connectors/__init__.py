"""`tagwise connect`: mirror a bookmark manager, the host, into a store, and tag its untagged bookmarks."""
