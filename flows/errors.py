"""What can go wrong in a flow. Each message is written for the user."""

from pathlib import Path


class MissingToolError(Exception):
    """A tool is not installed, or cannot be prepared. The message gives the fix."""


class SourceError(Exception):
    """A design's sources cannot be gathered: a broken .core file, or a missing file."""


class FlowError(Exception):
    """A design could not be built."""

    log: Path | None = None


class DoesNotFitError(FlowError):
    """The design needs more of some resource than the device has."""

    def __init__(self, device: str, shortages: dict[str, tuple[int, int]]) -> None:
        needs = "; ".join(
            f"needs {needed:,} {resource}, of {available:,}"
            for resource, (needed, available) in shortages.items()
        )
        super().__init__(f"does not fit {device}: {needs}")
