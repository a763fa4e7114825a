"""Makes a result: verifies the RTL, hands it to the back end, and puts the figures together."""

from typing import Any

from cipherbench.db.records import Result, now
from cipherbench.flows.errors import DoesNotFitError, FlowError, WrongNetlistError
from cipherbench.flows.steps.execute import StoppedError, TimeLimitError
from cipherbench.harness.backends.request import Request
from cipherbench.harness.running import labels
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.verification.report import faults_of
from cipherbench.harness.verification.suite import Suite


class Build:
    def __init__(self, request: Request, runner: Runner) -> None:
        self._request = request
        self.steps = DesignSteps(runner, str(request), request.sources)
        self.error: FlowError | None = None

    async def result(self, recipe: str | None = None) -> Result:
        """Builds the design. One that fails gives a result with its reason and no figures.

        A recipe is built in place of searching.
        """
        request = self._request
        self.steps.chosen = recipe or request.recipes[0], ()
        try:
            outcome = await self._measured(recipe)
        except FlowError as error:
            status = "does not fit" if isinstance(error, DoesNotFitError) else "failed"
            outcome = {"status": status, "reason": str(error), "cause": error.cause}
            outcome["faults"] = self.steps.faults
            self.error = error
        recipe, attempts = self.steps.chosen
        return Result(
            facts=request.design.facts,
            target=request.target_name,
            device=request.target.device,
            created=now(),
            provenance=request.provenance(recipe),
            attempts=tuple(attempts),
            logs=dict(sorted(self.steps.logs.items())),
            **outcome,
        )

    async def _measured(self, recipe: str | None) -> dict[str, Any]:
        design = self._request.design
        suite = Suite(design)
        # The replay must have the parameters that this family gives the design.
        values = design.table.family_parameters.get(self._request.target.family, {})
        replay = design.with_parameters(values).name, *self._request.config_option
        gates = await self.steps.rtl_gates()
        report = await self.steps.verified(suite, gates, labels.VERIFY_RTL, *replay)
        figures = await self._request.backend.measure(self._request, self.steps, suite, recipe)
        # A search goes on past a failed attempt, but one that was killed might have won.
        for failure in self.steps.failures:
            if isinstance(failure, StoppedError) and not isinstance(failure, TimeLimitError):
                raise failure
        if figures.report and figures.report.all_timings != report.all_timings:
            raise WrongNetlistError("the netlist and the RTL take different numbers of cycles")
        return {
            "status": "ok",
            "verification": report.record(figures.level, figures.report),
            "faults": faults_of(report, figures.report),
            "timings": report.timings,
            "partial_timings": report.partial_timings,
            "rates": report.rates,
            "area": figures.area,
            "power": figures.power,
            "clock_basis": figures.clock_basis,
            "routes": figures.routes,
            "critical_path": figures.critical_path,
            "routing_digest": figures.routing_digest,
        }
