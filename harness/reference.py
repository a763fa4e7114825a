"""Keeps the reference results in step with the designs and the flow."""

from collections.abc import Sequence
from pathlib import Path

from cipherbench.db.records import Result
from cipherbench.db.reference import FOLDER, read_reference, write_reference
from cipherbench.harness.campaign import Outcome, run_campaign
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.request import Request
from cipherbench.harness.runner import Runner
from cipherbench.harness.staleness import staleness


def outdated(
    requests: Sequence[Request], catalogue: Catalogue, folder: Path = FOLDER
) -> list[tuple[Request, str]]:
    shipped = {(result.design, result.target): result for result in read_reference(folder)}
    due = []
    for request in requests:
        result = shipped.get((request.design.name, request.target_name))
        if result is None:
            reason: str | None = "missing"
        elif len(result.provenance.seeds) < len(request.seeds):
            reason = f"routed on {len(result.provenance.seeds)} of {len(request.seeds)} seeds"
        elif result.facts != request.design.facts:
            reason = "the description has changed"
        else:
            reason = staleness(result, catalogue)
        if reason:
            due.append((request, reason))
    return due


def renew(requests: Sequence[Request], runner: Runner, folder: Path = FOLDER) -> Outcome:
    def keep(result: Result) -> None:
        # A crash or a fault in the RTL is no reference; "does not fit" is a finding.
        if result.status != "failed":
            write_reference(result, folder)

    return run_campaign(requests, runner, keep)
