"""Picks from a compiler's log the errors that name a place in the sources."""

import re

_SHOWN = 3
# slang writes "f:1:2: error: why". GHDL writes "f:1:2:error: why", or leaves the word out.
_AT_A_PLACE = re.compile(
    r"^(?P<place>\S+:\d+:\d+): ?(?! |warning|note|@|\((?:report|assert|assertion) (?:note|warning))"
    r"(?:error: ?)?(?P<why>.+)",
    re.MULTILINE,
)
_GHDL_ITSELF = re.compile(r"^(?:\S*ghdl\S*?:(?:error:)? *|error: *|raised )(.+)", re.MULTILINE)


def source_errors(log: str) -> str | None:
    # GHDL advises an option of its own, which a user cannot give.
    log = log.replace(" (use --latches)", ", and a latch cannot be measured")
    found = (f"{error['place']}: error: {error['why']}" for error in _AT_A_PLACE.finditer(log))
    errors = list(dict.fromkeys(found))[:_SHOWN]
    if not errors and (own := _GHDL_ITSELF.search(log)):
        errors = [f"GHDL has a bug of its own: {own[1]}" if "GHDL Bug" in log else own[1]]
    return "\n  ".join(errors) or None


def error_places(log: str, complaint: str = "") -> set[tuple[str, int]]:
    """The file and line of each error that says those words."""
    errors = (error for error in _AT_A_PLACE.finditer(log) if complaint in error["why"])
    places = (error["place"].rsplit(":", 2) for error in errors)
    return {(file, int(line)) for file, line, _ in places}


def error_lines(log: str, file: str, complaint: str = "") -> set[int]:
    return {line for name, line in error_places(log, complaint) if name == file}
