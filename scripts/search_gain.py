"""Prints the table of docs/option-search.md: the search's gain on the quick designs."""

import sys
from pathlib import Path
from statistics import geometric_mean

from cipherbench.db.criteria import Criteria
from cipherbench.db.records import Result
from cipherbench.db.rows import row_of
from cipherbench.harness.campaign import requests_of, run_campaign
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.cli.options import open_workspace
from cipherbench.harness.config import Config, read_config
from cipherbench.harness.progress import Progress
from cipherbench.harness.runner import Runner


def measure(config: Config) -> dict[str, Result]:
    workspace = open_workspace(None)
    runner = Runner(workspace, Progress(), None, config.time_limit)
    outcome = run_campaign(requests_of(config, Catalogue()), runner, workspace.store.add)
    if outcome.exit_status:
        sys.exit(outcome.exit_status)
    return {result.design: result for result in outcome.results}


def main() -> None:
    plain = read_config(None).replacing(seeds=3)
    defaults = measure(plain)
    winners = measure(plain.replacing(search=read_config(Path("configs/full.toml")).search))
    print("| design | recipe | routings | LUTs | MHz (range) | Mbit/s per LUT | gain |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    gains = []
    for design in sorted(defaults):
        before, after = (row_of(results[design], Criteria()) for results in (defaults, winners))
        assert before.tpa and after.tpa
        gains.append(after.tpa / before.tpa)
        routings = sum(attempt.seed is not None for attempt in winners[design].attempts)
        winner = f"search: {winners[design].provenance.recipe} | {routings}"
        for row, recipe, gain in (
            (before, "default | ", ""),
            (after, winner, f"{gains[-1] - 1:+.1%}"),
        ):
            clock = f"{row.fmax_mhz:.1f} ({row.fmax_min_mhz:.1f}–{row.fmax_max_mhz:.1f})"
            print(f"| `{design}` | {recipe} | {row.area:,} | {clock} | {row.tpa:.3f} | {gain} |")
    print(f"| geometric mean | | | | | | {geometric_mean(gains) - 1:+.1%} |")


if __name__ == "__main__":
    main()
