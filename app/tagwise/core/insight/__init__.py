"""Reads that describe the vocabulary, the rules and the users, rather than predict."""
