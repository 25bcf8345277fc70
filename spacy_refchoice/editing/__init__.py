"""Text checking, rewriting and generation, based on the predictions."""
