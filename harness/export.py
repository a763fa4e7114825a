"""Writes the sources and script of each current result, beside a bundle."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from cipherbench.db.archive import Archive
from cipherbench.db.records import Result
from cipherbench.flows.errors import MissingToolError, SourceError
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.config import Config
from cipherbench.harness.errors import InputError
from cipherbench.harness.replica import write_replica
from cipherbench.harness.reproduce import request_for
from cipherbench.harness.staleness import StalenessCheck


def write_replicas(
    results: Sequence[Result], folder: Path, catalogue: Catalogue, config: Config
) -> list[str]:
    """Returns why any could not be written."""
    problems = []
    for _, result, _ in Archive(given=results).candidates(StalenessCheck(catalogue)):
        design, target = result.design, result.target
        if result.status != "ok":
            continue
        try:
            request = request_for(result, catalogue, config)
            if request.target.vivado_part:
                raise InputError("scripts are written for the open tools only")
            then, now = result.provenance, request.provenance(result.provenance.recipe)
            if (then.logic_digest, then.effort) != (now.logic_digest, now.effort):
                raise InputError("its logic, tools or options have changed since: run it again")
            write_replica(result, request, folder / quote(target) / quote(design, safe="+="))
        except (InputError, MissingToolError, SourceError) as error:
            problems.append(f"no script for {design} on {target}: {error}")
    return problems
