"""The reference results that ship with the package: a JSON file for each target and design."""

import json
from pathlib import Path

from pydantic import ValidationError

from cipherbench.db.errors import StoreError
from cipherbench.db.files import readable_json, write_whole
from cipherbench.db.records import Result

FOLDER = Path(__file__).parents[1] / "reference_results"
FORMAT = 1


def read_reference(folder: Path | None = None) -> list[Result]:
    return [_read(path) for path in sorted((folder or FOLDER).glob("*/*.json"))]


def write_reference(result: Result, folder: Path | None = None) -> None:
    """Writes a result's file, with a line for each entry of a list so that its diffs read well."""
    # Logs stay in the workspace that built the result.
    content = {"format": FORMAT} | result.model_dump(mode="json", exclude={"logs"})
    path = (folder or FOLDER) / result.target / f"{result.design}.json"
    write_whole(path, readable_json(content, " ", depth=2) + "\n")


def _read(path: Path) -> Result:
    try:
        content = json.loads(path.read_bytes())
        if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
            raise StoreError(f"{path} is not a reference result of format {FORMAT}")
        return Result.model_validate(content)
    except (ValueError, ValidationError) as error:
        raise StoreError(f"{path} is damaged: {str(error).splitlines()[0]}") from None
