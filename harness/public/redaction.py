"""Takes out of a result all that names its design's files, or would help to build them."""

import re
from typing import Any

from cipherbench.db.records import Result

_SUFFIXES = "vhdl?|s?vh?|txt|rsp|kat|toml|ya?ml|json|core|hex|mem|dat|log|vcd"
# An included file may have any suffix, and is known by the line that follows it.
_ENDING = rf"\.(?:(?:{_SUFFIXES})\b|[a-z]\w*(?=:\d))"
# A path from the root may hold spaces, and then goes on to the end of a file's name.
_PATH_FROM_ROOT = rf"(?<![^\s('\"`])(?:/|\.\./|~/)(?:[^\n]*?{_ENDING}|\S+)"
_FILE = re.compile(rf"(?i)(?:{_PATH_FROM_ROOT}|[^\s('\"`]+{_ENDING}(?![.\[]\w))[^\s,)]*")


def redacted(result: Result) -> Result:
    """The figures stay. Modules go, since each is named after its file."""
    record = result.model_dump(mode="json", exclude={"logs"})
    record["provenance"] |= {"synthesis": [], "routing": []}
    if result.area:
        api = result.area.api_share
        record["area"] |= {"by_module": [], "api": api and api.model_dump()}
    for key in ("reason", "verification", "critical_path", "attempts"):
        record[key] = _without_files(record[key])
    return Result.model_validate(record)


def _without_files(value: Any) -> Any:
    match value:
        case str():
            return _FILE.sub("(a file)", value)
        case list():
            return list(map(_without_files, value))
        case dict():
            return {key: _without_files(item) for key, item in value.items()}
    return value
