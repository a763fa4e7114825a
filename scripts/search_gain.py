"""Prints what the option search gains on the quick config's designs."""

import sys
from statistics import geometric_mean

from markdown_blocks import code, table

from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.figures.rows import Row, row_of
from cipherbench.db.records import Result, Search
from cipherbench.harness.config import Config, read_config
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.measuring.campaign import requests_of, run_campaign
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.workspace import Workspace


def measure(config: Config) -> dict[str, Result]:
    workspace = Workspace.at(None)
    runner = Runner(workspace, None, config.time_limit)
    outcome = run_campaign(requests_of(config, Catalogue()), runner, workspace.store.add)
    if outcome.exit_status:
        sys.exit(outcome.exit_status)
    return {result.design: result for result in outcome.results}


def _figures(row: Row) -> list[str]:
    clock = f"{row.fmax_mhz:.1f} ({row.fmax_min_mhz:.1f}–{row.fmax_max_mhz:.1f})"
    return [f"{row.area:,}", clock, f"{row.tpa:.3f}"]


def main() -> None:
    plain = read_config(None).replacing(seeds=3)
    defaults = measure(plain)
    winners = measure(plain.replacing(search=Search(budget=12, objective="tpa")))
    lines, gains = [], []
    for design in sorted(defaults):
        winner = winners[design]
        before, after = row_of(defaults[design], Criteria()), row_of(winner, Criteria())
        assert before.tpa and after.tpa
        gains.append(after.tpa / before.tpa)
        routings = sum(attempt.seed is not None for attempt in winner.attempts)
        search = [f"search: {winner.provenance.recipe}", str(routings)]
        lines.append([code(design), "default", "", *_figures(before), ""])
        lines.append([code(design), *search, *_figures(after), f"{gains[-1] - 1:+.1%}"])
    lines.append(["geometric mean", *[""] * 5, f"{geometric_mean(gains) - 1:+.1%}"])
    figures = [">routings", ">LUTs", ">MHz (range)", ">Mbit/s per LUT", ">gain"]
    print(table(["design", "recipe", *figures], lines))


if __name__ == "__main__":
    main()
