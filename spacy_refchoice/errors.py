"""The exception that separates invalid input from bugs."""


class InputError(ValueError):
    """A file or record is invalid. A job reports it and continues with the next record."""
