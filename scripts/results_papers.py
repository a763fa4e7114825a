"""The page on the papers: their claims with our verdicts, and their figures beside ours."""

import results_cells
from markdown_blocks import bullets, table
from results_claims import QUESTIONS
from results_evidence import EQUAL, Evidence, Wanted, claims_table

from cipherbench.db.figures.formats import MISSING, as_printed, number
from cipherbench.db.views.published import ROUTED_TARGET, PrintedFigure, PrintedTable, papers


def blocks(evidence: Evidence, wanted: Wanted) -> list[str]:
    return [
        "# The papers' claims",
        "A verdict says whether a claim holds for our cores on these tools, and is no test of the "
        "paper's own measurements. It judges the claim's direction, and the ratios show its size. "
        "A claim that covers several algorithms shows the ratio that is least favourable to it. "
        "The verdicts [allow for noise](results.md#the-winners-on-each-target).",
        "**A claim with † is not stated in its paper.** We read it from the paper's tables, or "
        "asked whether a claim about ASICs carries over to an FPGA.",
        *_on_fpgas(evidence),
        *results_cells.section(evidence),
        *_papers(evidence, wanted),
        "## What the papers have and we do not",
        "No figure of ours, and so no verdict, rests on any of these.",
        bullets(
            [
                "EME2, and ELmD's intermediate tags. Neither fits the hardware API.",
                "The other CAESAR candidates.",
                "The vendors' AES and AES-GCM cores. The opponents here are our own.",
                "ASIC figures in the papers' own processes.",
                "Clocks on the papers' Xilinx and Intel devices. The open tools give only "
                "[an estimate on Artix-7](artix7-open.md).",
                "Software on microcontrollers, processors and GPUs.",
            ]
        ),
    ]


def _on_fpgas(evidence: Evidence) -> list[str]:
    blocks = [
        "## On FPGAs",
        f"Figures are for {ROUTED_TARGET} unless a target is named. Our ratios of size are in "
        "[logic](method.md#logic), which counts flip-flops as well as LUTs. The papers' are in "
        "their own units. A claim says so where LUTs alone would give another verdict. "
        f"{EQUAL}× of a throughput counts as equal to it.",
    ]
    for question in QUESTIONS:
        found = question(evidence)
        blocks += [f"### {found.question}", found.answer, claims_table(found.claims)]
        blocks += found.details
    return blocks


def _papers(evidence: Evidence, wanted: Wanted) -> list[str]:
    blocks = [
        "## The papers' figures beside ours",
        "These are as published, and are never ranked. Our tools are Yosys and nextpnr. Our area "
        "is from the nearest target that the design is measured on. Our clocks are all from "
        f"{ROUTED_TARGET}, a low-end FPGA, so compare them with each other and not with theirs.",
    ]
    for paper in papers():
        blocks += [f"### {paper.title}", f"{paper.citation}."]
        for printed in paper.tables:
            if printed.clock_target != ROUTED_TARGET:
                blocks.append(f"For **{printed.place}**, see [above](#on-standard-cells).")
                continue
            headings = ["as published", f">{printed.area_unit}", ">MHz", ">Mbit/s"]
            headings += [">latency cycles", "ours", f">area on {printed.area_target}"]
            headings += [f">MHz on {ROUTED_TARGET}", ">seeds", ">Mbit/s", ">latency cycles"]
            lines = [headings, *(_beside(evidence, wanted, printed, f) for f in printed.figures)]
            filled = [column for column in zip(*lines, strict=True) if set(column[1:]) != {MISSING}]
            top, *rows = zip(*filled, strict=True)
            blocks += [
                f"**{printed.place}.** {printed.device}. Tool: {printed.tool}. {printed.scope}",
                table(top, rows),
            ]
    return blocks


def _beside(
    evidence: Evidence, wanted: Wanted, printed: PrintedTable, theirs: PrintedFigure
) -> list[str]:
    cells = [
        f"{theirs.name}. {theirs.note}" if theirs.note else theirs.name,
        *(number(theirs.area), as_printed(theirs.fmax_mhz), number(theirs.throughput_mbps)),
        number(theirs.latency_cycles),
    ]
    design = theirs.nearest
    if design is None:
        return [*cells, "none", *[MISSING] * 5]
    area, speed = MISSING, evidence.cells(design, ["fmax_mhz", "seeds", "throughput_mbps"])
    if sized := evidence.row(design, printed.area_target):
        area = f"{number(sized.area)} {sized.area_unit}"
        area += f", {sized.brams:g} block RAMs" * bool(sized.brams)
        area += f", {sized.dsps} DSPs" * bool(sized.dsps)
    elif (design, printed.area_target) in wanted:
        area = evidence.absence(design, printed.area_target)
    latency = number(theirs.latency_cycles and evidence.value(design, "latency_cycles"))
    return [*cells, evidence.name(design), area, *speed, latency]
