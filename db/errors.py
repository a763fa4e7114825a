"""What can go wrong with stored results."""


class StoreError(Exception):
    """A database or a file of results cannot be used. The message is written for the user."""
