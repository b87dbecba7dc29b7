"""How changes to posts are checked, ordered and committed."""
