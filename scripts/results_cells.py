"""Our figures on standard cells beside the papers' ASIC tables. Numbers typed here are theirs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from markdown_blocks import code, sentences, table
from results_claims import Answer, at_least, below
from results_evidence import (
    CELLS_NOISE,
    UNMEASURED,
    Claim,
    Evidence,
    Ratio,
    Spread,
    claims_table,
    extreme,
    inferred,
)
from results_evidence import CELLS_TARGET as TARGET
from results_printed import ARX, TOGETHER_IN_PAPER, paper_ratio, together

from cipherbench.db.figures.formats import MISSING, as_printed, figure, number
from cipherbench.db.figures.rows import Row
from cipherbench.db.figures.summary import FIELDS
from cipherbench.db.views.published import papers

_DEPTHS = ("aradi-16d1u", "aradi-8d2u", "aradi-4d4u", "aradi-2d8u")
_BLOCK_CIPHERS = (*_DEPTHS, "aradi-iter", "aes256-pipe")
_ENGINE = re.compile(r"aes_serial_(state|key|sbox)|aes_sbox.*|.*_serial_engine")
_LINE_ENGINES = ("llama-4d4u-line", "llama-4d4u-x2-line", "aes256-gcm-line", "aes256-gcm-line-1s")
_BEHIND_THE_API = (
    *("ascon-aead128-iter", "ascon-aead128-small", "llama-iter", "aes128-gcm-iter"),
    *("aes-lbbb-round", "aes-lbbb-serial", "remus-n2-aes-serial"),
)


class _Consumed(NamedTuple):
    mw: int
    pj_per_bit: int


# Table 3 prints the energy in mJ/Gbit, which is the same unit.
_COARX_POWER = {
    "BLAKE-512": _Consumed(83, 41),
    "Skein-512": _Consumed(89, 30),
    "HC-128": _Consumed(53, 7),
    "Salsa20/20": _Consumed(71, 33),
    "ChaCha20": _Consumed(61, 29),
}
# Section 5.1 quotes these for dedicated cores, each at a clock of its own. We take the highest.
_DEDICATED_MW = {"BLAKE-512": 15.65, "Skein-512": 39.71, "Salsa20/20": 8.42}


def section(evidence: Evidence) -> list[str]:
    blocks = [
        "## On standard cells",
        f"Our figures here are for `{TARGET}`, **after synthesis, typical corner, no clock tree**, "
        "with the default recipe ([the method](standard-cells.md)). Power and energy count "
        "glitches and leakage, at 100 MHz. The papers used other tools, and two of them other "
        "processes, so a verdict compares ratios and never their figures with ours. A ratio within "
        f"{CELLS_NOISE:.0%} of its limit is too close to call.",
    ]
    for question in QUESTIONS:
        found = question(evidence)
        blocks += [f"### {found.question}", found.answer]
        blocks += [claims_table(found.claims) if found.claims else "", *found.details]
    return blocks


def _ratio(evidence: Evidence, design: str, base: str, field: str) -> Ratio:
    return _noisy(evidence.ratio(design, base, field, TARGET).value)


def _noisy(value: float | None) -> Ratio:
    return Ratio(value, Spread(1 - CELLS_NOISE, 1 + CELLS_NOISE))


def energy_of_a_line(evidence: Evidence) -> Answer:
    groups = {
        "block cipher, which gives no tag": _BLOCK_CIPHERS,
        "line engine": _LINE_ENGINES,
        "authenticated cipher behind the API": _BEHIND_THE_API,
    }
    lines, answers = [], []
    for kind, designs in groups.items():
        at_64 = (evidence.row_at(design, "64", TARGET) for design in designs)
        rows = (row for row in at_64 if row and row.energy_pj_per_bit)
        ranked = sorted(rows, key=lambda row: row.energy_pj_per_bit)
        missing = [d for d in designs if d not in [row.design for row in ranked]]
        answers.append(f"- The most frugal {kind}{',' * (',' in kind)} {_leader(ranked, missing)}")
        for row in ranked:
            steady = evidence.value(row.design, "energy_pj_per_bit", TARGET)
            share = f"{row.power_clock_mw / row.power_mw:.0%}"
            energies = _line_pj(row.energy_pj_per_bit), _line_pj(row.traits.overlaps and steady)
            lines.append([evidence.name(row.design, TARGET), *energies, share, number(row.area)])
        lines += [[code(d), evidence.absence(d, TARGET), *[MISSING] * 3] for d in missing]
    headings = ["design", ">pJ, a line alone", ">pJ, lines back to back", ">clock's share", ">GE"]
    return Answer(
        "Which cipher and depth spends least energy on a 64-byte line?",
        "\n".join(["The answers are for the designs in the table below.", "", *answers]),
        [],
        [
            "A line is encrypted under a loaded key. Alone, it pays for every cycle from its first "
            "input to its last output, and the clock's share is of that. Back to back, a design "
            "whose operations overlap shares those cycles among lines.",
            table(headings, lines),
        ],
    )


def _line_pj(pj_per_bit: float | None) -> str:
    return number(8 * 64 * pj_per_bit) if pj_per_bit else MISSING


def _leader(ranked: Sequence[Row], missing: Sequence[str]) -> str:
    if not ranked:
        return f"is {UNMEASURED}."
    best, *others = ranked
    limit = (1 + CELLS_NOISE) * best.energy_pj_per_bit
    close = [row.design for row in others if row.energy_pj_per_bit < limit]
    return sentences(
        f"is {code(best.design)}, with {_line_pj(best.energy_pj_per_bit)} pJ for a line alone.",
        f"Too close to call: {code(*close)}." if close else "",
        f"{UNMEASURED.capitalize()}: {code(*missing)}." if missing else "",
    )


def _beside(
    evidence: Evidence, place: str, fields: Sequence[str], with_engines: bool = False
) -> str:
    """A paper's table, with the columns that it fills, and then ours."""
    (printed,) = (each for paper in papers() for each in paper.tables if each.place == place)
    theirs = [f for f in fields if any(getattr(row, f, None) for row in printed.figures)]
    headings = [f"{place}: {printed.device}", *(f">{FIELDS[f].unit_for('GE')}" for f in theirs)]
    lines = [
        [
            row.name,
            *(as_printed(getattr(row, field)) for field in theirs),
            evidence.name(design, TARGET),
            *evidence.cells(design, fields, TARGET),
            *([number(_engine_gates(evidence, design))] if with_engines else []),
        ]
        for row in printed.figures
        if (design := row.nearest)
    ]
    headings += ["ours", *(f">{FIELDS[f].unit_for('GE')}" for f in fields)]
    return table(headings + [">engine's GE"] * with_engines, lines)


def aradi(evidence: Evidence) -> Answer:
    deep, _, middle, shallow = _DEPTHS
    aes = "aes256-pipe"
    names = {aes: "Helion AES (Giga)"} | {d: d.replace("aradi-", "ARADI ") for d in _DEPTHS}

    def both(design: str, base: str, field: str) -> tuple[Ratio, Ratio]:
        theirs = paper_ratio("Figure 3.8", names[design], names[base], field)
        return theirs, _ratio(evidence, design, base, field)

    def latency(design: str, base: str) -> tuple[Ratio, Ratio]:
        cycles, mhz = (both(design, base, f)[0].value or 1 for f in ("latency_cycles", "fmax_mhz"))
        return Ratio(cycles / mhz), _ratio(evidence, design, base, "latency_ns")

    fields = "area", "fmax_mhz", "throughput_mbps", "latency_ns", "energy_pj_per_bit"
    return Answer(
        "Does ARADI beat AES as an ASIC?",
        "The claims are our reading of the paper's Figure 3.8. Its AES is a vendor's core, and "
        "ours is a pipeline that takes a block in every cycle. It has three stages to a round, "
        "which add gates and cycles of latency. Our area counts the key schedule "
        "and any stored round keys, and the default recipe does not spend area on speed.",
        inferred(
            below("ARADI 16d1u takes fewer gates than AES", *both(deep, aes, "area")),
            at_least(
                "ARADI 16d1u has more throughput than AES", *both(deep, aes, "throughput_mbps"), 1
            ),
            below("ARADI 4d4u answers sooner than AES", *latency(middle, aes)),
            below("ARADI 2d8u answers sooner than 16d1u", *latency(shallow, deep)),
            at_least("ARADI 2d8u takes more gates than 16d1u", *both(shallow, deep, "area"), 1),
        ),
        [_beside(evidence, "Figure 3.8", fields)],
    )


def _engine_gates(evidence: Evidence, design: str) -> float | None:
    """The part of a byte-serial design that the paper counts."""
    if evidence.row(design, TARGET) is None:
        return None
    area = evidence.candidates[design, TARGET].result.area
    assert area is not None
    return sum(part.area for part in area.by_module if _ENGINE.fullmatch(part.module))


def aes_lbbb(evidence: Evidence) -> Answer:
    lbbb, remus = (_engine_gates(evidence, d) for d in ("aes-lbbb-serial", "remus-n2-aes-serial"))
    fields = "area", "ffs", "fmax_mhz", "energy_pj_per_bit"
    return Answer(
        "Is AES-LBBB the smaller mode as an ASIC?",
        "The paper used the same library. It counts a byte-serial engine with scan flip-flops, and "
        "no API or copy of the key. So our ratios are between the engines' shares of the area, "
        "which are approximate, because synthesis moves logic between modules. They are too "
        "coarse to show the small cost of a mode over AES alone.",
        [
            below(
                "AES-LBBB takes fewer gates than Remus-N2",
                paper_ratio("Table 4", "AES-LBBB", "Remus-N2-AES", "area"),
                _noisy(lbbb / remus if lbbb and remus else None),
            ),
            Claim(
                "AES-LBBB takes few more gates than AES alone",
                paper_ratio("Table 4", "AES-LBBB", "AES alone", "area"),
            ),
        ],
        [
            "The last column has each engine's share. Our other figures are for the whole core, "
            "with its interface.",
            _beside(evidence, "Table 4", fields, with_engines=True),
        ],
    )


def coarx(evidence: Evidence) -> Answer:
    def ratios(field: str) -> dict[str, Ratio]:
        return {arx.name: _ratio(evidence, *arx.designs, field) for arx in ARX}

    five = together(evidence, "area", TARGET)
    power = [ratios("power_mw")[name] for name in _DEDICATED_MW]
    in_paper = [_COARX_POWER[name].mw / mw for name, mw in _DEDICATED_MW.items()]
    hc128 = "coarx-hc128"
    others = [arx.designs[0] for arx in ARX if arx.designs[0] != hc128]
    next_best = min(each.pj_per_bit for name, each in _COARX_POWER.items() if name != "HC-128")
    lines = [
        [
            arx.name,
            *map(str, _COARX_POWER[arx.name]),
            *evidence.cells(arx.designs[0], ("power_mw", "energy_pj_per_bit"), TARGET),
            figure(_mw_at_700(evidence.row(arx.designs[0], TARGET))),
            *evidence.cells(arx.designs[1], ("power_mw", "energy_pj_per_bit"), TARGET),
        ]
        for arx in ARX
    ]
    headings = ["algorithm", ">Table 3: mW", ">pJ/bit", ">our CoARX: mW", ">pJ/bit"]
    return Answer(
        "What does CoARX's flexibility cost as an ASIC?",
        "The paper's area leaves out its memories. So do our area, power and energy, for CoARX and "
        "for the dedicated HC-128. The paper's opponents are published high-speed cores, each at "
        "its own clock, and ours are the iterative designs. The paper says that it cannot compare "
        "power fairly, and puts CoARX's higher power partly down to its faster clock. We compare "
        "power at one clock.",
        [
            below(
                "CoARX has less throughput per gate than each dedicated core",
                Ratio(max(arx.tpa_in_paper for arx in ARX)),
                extreme(max, list(ratios("tpa").values())),
            ),
            at_least(
                "CoARX's throughput is of the same order as each dedicated core's "
                "(taken as 0.1× or more)",
                Ratio(min(arx.speed_in_paper for arx in ARX)),
                extreme(min, list(ratios("throughput_mbps").values())),
                0.1,
            ),
            below(
                "CoARX takes fewer gates than the five dedicated cores",
                TOGETHER_IN_PAPER.size,
                _noisy(five.size.value),
            ),
            at_least(
                "For each algorithm but BLAKE, CoARX's throughput per gate is comparable to that "
                "of the five together (taken as 0.5× or more)",
                TOGETHER_IN_PAPER.efficiency,
                _noisy(five.efficiency.value),
                0.5,
            ),
            at_least(
                "CoARX takes more power than a dedicated BLAKE, Skein or Salsa20",
                Ratio(min(in_paper)),
                extreme(min, power),
                1,
            ),
            below(
                "CoARX takes the same order of power as those three (taken as under 10×)",
                Ratio(max(in_paper)),
                extreme(max, power),
                10,
            ),
            *inferred(
                below(
                    "On CoARX, HC-128 takes less energy per bit than any other of the five",
                    Ratio(_COARX_POWER["HC-128"].pj_per_bit / next_best),
                    extreme(max, [_ratio(evidence, hc128, d, "energy_pj_per_bit") for d in others]),
                )
            ),
        ],
        [
            _beside(evidence, "Tables 2 and 3", ("area", "fmax_mhz", "throughput_mbps")),
            "The paper's power is at 700 MHz. One column scales our switching power to that clock, "
            "whether or not our core reaches it, and adds the leakage.",
            table([*headings, ">mW scaled to 700 MHz", ">dedicated: mW", ">pJ/bit"], lines),
        ],
    )


def _mw_at_700(row: Row | None) -> float | None:
    if row is None or row.power_mw is None:
        return None
    switching = row.power_clock_mw + row.power_logic_mw
    return float(switching * 700 / row.power_mhz + row.power_leakage_mw)


QUESTIONS = (energy_of_a_line, aradi, aes_lbbb, coarx)
