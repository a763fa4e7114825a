"""Writes the pages of results, and their plots, from the reference results."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import results_claims
import results_contests
import results_papers
import results_public
from markdown_blocks import bullets, code, page, table
from results_evidence import CONGESTED, TOO_LARGE, UNMEASURED, Evidence, Wanted
from results_findings import FINDINGS, scope

from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.figures.formats import MISSING
from cipherbench.db.figures.rows import NOISE_SEEDS
from cipherbench.db.ranking import Ranking, rank
from cipherbench.db.storage.archive import Archive, Candidate
from cipherbench.db.storage.reference import read_reference
from cipherbench.db.views.columns import Column, columns
from cipherbench.db.views.exports import markdown_text
from cipherbench.db.views.footnotes import Footnotes
from cipherbench.db.views.outcome import outcome
from cipherbench.db.views.published import ROUTED_TARGET
from cipherbench.harness.cli.options import prepare_plots
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.results.reference import reference_requests
from cipherbench.harness.results.staleness import StalenessCheck

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
_RANKINGS = {
    "Long messages, by throughput per logic": (Criteria(), ""),
    "64-byte messages, by throughput per logic": (Criteria(size="64"), " --size 64"),
    "Latency of a 64-byte message": (Criteria(by="latency", size="64"), " --by latency --size 64"),
}
_PLOTS = {"scatter": "Throughput against logic", "sizes": "Throughput against message size"}
_SMALL_FPGA, _CELLS = "ice40", "ge"
_SEEDS = Column("seeds", "seeds", lambda row: str(row.seeds))


def shipped() -> tuple[list[Candidate], Wanted]:
    catalogue = Catalogue()
    archive = Archive(given=read_reference(), security=catalogue.security)
    candidates = archive.candidates(StalenessCheck(catalogue, None))
    return candidates, [(r.design.name, r.target_name) for r in reference_requests(catalogue)]


def pages(candidates: Iterable[Candidate], wanted: Wanted) -> dict[Path, str]:
    evidence = Evidence(candidates)
    return {
        PAGE: page(_results(evidence, wanted)),
        PAGE.with_name(results_public.PAGE_NAME): page(results_public.blocks(evidence)),
        PAGE.with_name(results_claims.PAGE_NAME): page(results_papers.blocks(evidence, wanted)),
    }


def _results(evidence: Evidence, wanted: Wanted) -> list[str]:
    return [
        "# Results",
        "## Findings",
        scope(evidence, wanted),
        bullets(finding(evidence) for finding in FINDINGS),
        "The evidence is on this page, in [our cores and the field's]"
        f"({results_public.PAGE_NAME}) and in [the papers' claims]({results_claims.PAGE_NAME}). "
        "All three pages are computed from the reference results that ship, under "
        "[the method](method.md). `cipherbench serve --reference` has every result, with the block "
        "ciphers, stream ciphers and hashes. To check one:",
        "    cipherbench show --reference llama-iter\n"
        f"    cipherbench reproduce --reference llama-iter --target {ROUTED_TARGET}",
        *results_contests.section(evidence),
        *_rankings(evidence, wanted),
        *_compact(evidence, wanted),
        *_coverage(evidence, wanted),
    ]


def _rankings(evidence: Evidence, wanted: Wanted) -> list[str]:
    rankings = {name: rank(evidence.candidates.values(), c) for name, (c, _) in _RANKINGS.items()}
    rows = [row for ranking in rankings.values() for row in ranking.rows]
    if not rows:
        return ["## Rankings", f"They are {UNMEASURED}."]
    absent = sum(t == ROUTED_TARGET and not evidence.row(design) for design, t in wanted)
    blocks = [
        "## Rankings",
        f"The best design of each authenticated cipher on a {rows[0].device}, encrypting under a "
        "loaded key. All are behind the API. The clock is the median over "
        "placer seeds, and latency is that of 64 bytes.",
        f"**Designs with no figures on {ROUTED_TARGET} yet: {absent}**, so a cipher's best may be "
        "missing. [Coverage](#coverage) names them." * bool(absent),
    ]
    footnotes = Footnotes(rows)
    for name, ranking in rankings.items():
        command = f"    cipherbench rank --reference{_RANKINGS[name][1]}"
        blocks += [
            f"### {name}",
            command,
            _ranking(ranking, footnotes),
            markdown_text(" ".join(outcome(ranking))),
        ]
    blocks.append(bullets(map(markdown_text, footnotes.notes)))
    return [*blocks, *(f"![{text}]({_plot_file(name).name})" for name, text in _PLOTS.items())]


def _ranking(ranking: Ranking, footnotes: Footnotes) -> str:
    every = footnotes.applied_to(columns(ranking.rows))
    shown = [c for c in every if c.key not in ("algorithm", "author")]
    keys = [column.key for column in shown]
    if "fmax_mhz" not in keys:
        return f"It is {UNMEASURED}."
    shown.insert(keys.index("fmax_mhz") + 1, _SEEDS)
    return table(
        [">" * column.numeric + column.heading for column in shown],
        ([markdown_text(column.text(row)) for column in shown] for row in ranking.rows),
    )


def _compact(evidence: Evidence, wanted: Wanted) -> list[str]:
    kinds = {design: c.result.facts.kind for (design, _), c in evidence.candidates.items()}
    designs = {design for design, target in wanted if target in (_SMALL_FPGA, _CELLS)}
    lines = [
        [kinds.get(design, MISSING), *_compact_figures(evidence, design)]
        for design in sorted(designs, key=lambda design: (kinds.get(design, ""), design))
    ]
    headings = ["kind", "design", ">LUTs", ">logic cells", ">MHz", ">seeds", ">Mbit/s"]
    return [
        f"## The compact designs on {_SMALL_FPGA} and {_CELLS}",
        f"The last column is {_CELLS}'s estimate of gate equivalents, and the others are for long "
        f"messages on {_SMALL_FPGA} ([the targets](targets.md)). Compare designs of one kind only.",
        table([*headings, ">Mbit/s per logic", ">GE"], lines),
    ]


def _compact_figures(evidence: Evidence, design: str) -> list[str]:
    fields = "area", "second_area", "fmax_mhz", "seeds", "throughput_mbps", "tp_logic"
    cells = evidence.cells(design, fields, _SMALL_FPGA) + evidence.cells(design, ["area"], _CELLS)
    return [evidence.name(design, _SMALL_FPGA, _CELLS), *cells]


def _coverage(evidence: Evidence, wanted: Wanted) -> list[str]:
    lines = []
    for target in dict.fromkeys(target for _, target in wanted):
        designs = sorted(design for design, on in wanted if on == target)
        rows = [row for design in designs if (row := evidence.row(design, target))]
        absent = {d: evidence.absence(d, target) for d in designs if not evidence.row(d, target)}
        seeded = sum(row.seeds >= NOISE_SEEDS for row in rows)
        tried = sum(bool(evidence.candidates[row.design, target].result.attempts) for row in rows)
        public = sum(
            on == target and found.result.provenance.published is not None
            for (_, on), found in evidence.candidates.items()
        )
        lines.append(
            [
                target,
                f"{len(rows)} of {len(designs)}",
                str(seeded) if any(row.seeds for row in rows) else MISSING,
                str(tried),
                *(str(list(absent.values()).count(why)) for why in (TOO_LARGE, CONGESTED)),
                _names([design for design, why in absent.items() if why == UNMEASURED], designs),
                str(public),
            ]
        )
    headings = ["target", ">our designs with figures", f">with {NOISE_SEEDS} seeds"]
    headings += [">tried with wide LUTs on and off", ">too large"]
    return [
        "## Coverage",
        table([*headings, f">{CONGESTED}", UNMEASURED, ">public cores"], lines),
        bullets(_left_out(evidence)),
        "`make reference` measures what is missing or stale, and `make docs` renews this page.",
    ]


def _left_out(evidence: Evidence) -> list[str]:
    designs: dict[tuple[str, str], list[str]] = {}
    for (design, target), found in evidence.candidates.items():
        if found.left_out:
            designs.setdefault((target, markdown_text(found.left_out)), []).append(design)
    return [
        f"{code(*names)} {'are' if names[1:] else 'is'} not ranked on {target}: {reason}"
        for (target, reason), names in designs.items()
    ]


def _names(some: Sequence[str], every: Sequence[str]) -> str:
    return "all" if some == every else code(*some) or "none"


def _plot_file(name: str) -> Path:
    return PAGE.with_name(f"results-{name}.svg")


def main() -> None:
    prepare_plots()
    from cipherbench.web.plots.ranking_plots import PLOTS

    candidates, wanted = shipped()
    for path, text in pages(candidates, wanted).items():
        path.write_text(text, encoding="utf-8")
    ranking = rank(candidates, Criteria())
    for name in _PLOTS:
        if plot := PLOTS[name](ranking):
            _plot_file(name).write_bytes(plot.render("svg"))
        else:
            _plot_file(name).unlink(missing_ok=True)


if __name__ == "__main__":
    main()
