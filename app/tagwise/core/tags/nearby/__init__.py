"""The posts that are like a request, found once for all the signals that read them."""
