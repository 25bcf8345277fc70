"""Lexical, syntactic and discourse properties of words, phrases and referents."""
