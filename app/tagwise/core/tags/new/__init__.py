"""Tags that nobody has used yet, from the words of the page."""
