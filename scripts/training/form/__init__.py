"""Trains the shipped form classifier."""
