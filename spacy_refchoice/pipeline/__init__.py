"""The spaCy components, and what they read from and write to a Doc."""

from .extensions import register_extensions

register_extensions()
