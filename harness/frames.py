"""Results as a pandas DataFrame. `load_results` is the package's public Python interface."""

import warnings
from os import PathLike
from pathlib import Path

import pandas as pd

from cipherbench.db.figures.summary import FIELDS
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.results.staleness import StalenessCheck
from cipherbench.harness.workspace import Workspace


def load_results(
    workspace: str | PathLike[str] | None = None,
    *,
    reference: bool = False,
    with_reference: bool = False,
) -> pd.DataFrame:
    """Every result, oldest first, with the columns of the site's table and two more.

    `current` is true of the result that stands for its design on its target, and `left_out` says
    why no ranking can use it. The arguments are the command line's options of the same names.
    """
    place = Workspace.at(None if workspace is None else Path(workspace))
    if workspace is not None and not reference and not place.store.path.exists():
        warnings.warn(f"{place.store.path} does not exist, so it adds no results", stacklevel=2)
    catalogue = Catalogue.from_environment(workspace=place)
    listing = place.archive(catalogue.security, reference, with_reference).listing()
    stale = StalenessCheck(catalogue, place)
    current = {summary.id: left_out for summary, left_out in listing.current(stale)}
    records = [(*s, s.id in current, current.get(s.id)) for s in listing.summaries]
    frame = pd.DataFrame(records, columns=[*FIELDS, "current", "left_out"])
    numeric = [name for name, field in FIELDS.items() if field.numeric]
    frame[numeric] = frame[numeric].apply(pd.to_numeric)
    return frame.assign(created=pd.to_datetime(frame["created"], utc=True))
