"""What can go wrong with stored results. The messages are written for the user."""


class StoreError(Exception):
    """A database or a file of results cannot be used."""


class FilterError(Exception):
    """A value that selects or orders results cannot be used."""

    def __init__(self, field: str, fault: str) -> None:
        super().__init__(f"{field}: {fault}")
        self.field = field
        self.fault = fault
