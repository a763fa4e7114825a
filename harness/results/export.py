"""Writes the sources and script of each current result, beside a bundle."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from cipherbench.db.records import Provenance, Result
from cipherbench.db.storage.archive import Archive
from cipherbench.flows.errors import FlowError, MissingToolError, SourceError
from cipherbench.flows.yosys import Synthesis
from cipherbench.harness.backends.open_tools import YosysBackend
from cipherbench.harness.backends.request import Request
from cipherbench.harness.config import Config
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.errors import InputError
from cipherbench.harness.results.replica import write_replica
from cipherbench.harness.results.reproduce import request_for
from cipherbench.harness.results.staleness import StalenessCheck
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.workspace import Workspace


def write_replicas(
    results: Sequence[Result], folder: Path, catalogue: Catalogue, config: Config
) -> list[str]:
    """Returns why any could not be written. A public core has no sources here, and gets none."""
    problems = []
    for _, result, *_ in Archive(given=results).candidates(StalenessCheck(catalogue, None)):
        design, target = result.design, result.target
        if result.status != "ok" or result.provenance.published:
            continue
        try:
            request = request_for(result, catalogue, config)
            if not isinstance(backend := request.backend, YosysBackend):
                raise InputError("scripts are written for the open tools only")
            if request.target.licensed_library:
                raise InputError("it would hold a copy of a library that has a licence of its own")
            then = result.provenance
            if _decides_figures(then) != _decides_figures(request.provenance(then.recipe)):
                raise InputError("its logic, tools or options have changed since: run it again")
            place = folder / quote(target) / quote(design, safe="+=")
            synthesis = _prepared(backend.synthesis(request, then.recipe), request, config)
            write_replica(result, request, synthesis, place)
        except (FlowError, InputError, MissingToolError, SourceError) as error:
            problems.append(f"no script for {design} on {target}: {error}")
    return problems


def _decides_figures(provenance: Provenance) -> tuple[object, ...]:
    return provenance.logic_digest, provenance.effort, provenance.tools


def _prepared(synthesis: Synthesis, request: Request, config: Config) -> Synthesis:
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(Workspace(Path(folder)), 1, config.time_limit)
        return asyncio.run(DesignSteps(runner, str(request), request.sources).prepared(synthesis))
