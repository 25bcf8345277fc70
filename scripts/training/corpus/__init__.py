"""Converts the public sources to the corpora that training reads."""
