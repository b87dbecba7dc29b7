"""Generated bookmarks for the demo and the tests. No user, address or page in them is real."""
