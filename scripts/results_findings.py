"""The papers' claims, each put to the measured figures. The numbers typed here are the papers'."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from markdown_blocks import bullets, code, table
from results_evidence import (
    AREA_TARGET,
    HOLDS,
    UNMEASURED,
    UNTESTABLE,
    Claim,
    Evidence,
    Field,
    Ratio,
)

from cipherbench.db.published import ROUTED_TARGET, Figure, papers
from cipherbench.db.text import MISSING, number

_LLAMA_PIPELINES = ("llama-16d1u-x2", "llama-8d2u-x2", "llama-4d4u-x2")


class Finding(NamedTuple):
    question: str
    answer: str
    claims: list[Claim]
    details: list[str]


def _published(place: str, name: str) -> Figure:
    tables = (table for paper in papers() for table in paper.tables if table.place == place)
    return next(figure for table in tables for figure in table.figures if figure.name == name)


def _paper_ratio(place: str, name: str, base: str, field: str) -> Ratio:
    over, under = (getattr(_published(place, figure), field) for figure in (name, base))
    return Ratio(over / under)


def _comparison(evidence: Evidence, design: str, base: str) -> str:
    """One sentence, with only the ratios that there are figures for."""
    names: dict[Field, str] = {
        "area": "LUTs",
        "throughput_mbps": "throughput",
        "tpa": "throughput per LUT",
        "latency_ns": "latency",
    }
    routed = all(evidence.value(name, "throughput_mbps") for name in (design, base))
    target = ROUTED_TARGET if routed else AREA_TARGET
    if not routed:
        names = {"area": "LUTs", "bits_per_cycle": "bits a cycle"}
        names["latency_cycles"] = "cycles of latency"
    ratios = {name: evidence.ratio(design, base, field, target) for field, name in names.items()}
    if any(ratio.value is None for ratio in ratios.values()):
        return f"{code(design)} against {code(base)} is {UNMEASURED}."
    *first, last = (f"{ratio} the {name}" for name, ratio in ratios.items())
    said = f"On {target}, {code(design)} has {', '.join(first)} and {last} of {code(base)}"
    return f"{said}." if routed else f"{said}; their clocks cannot be compared yet."


def _llama_at_equal_throughput(evidence: Evidence, gcm: str) -> tuple[str | None, str | None]:
    """The quickest LLAMA that keeps up with it, or else why there is no verdict."""
    speeds = {name: evidence.ratio(name, gcm, "throughput_mbps") for name in _LLAMA_PIPELINES}
    if any(speed.value is None for speed in speeds.values()):
        return None, UNMEASURED
    able = [name for name, speed in speeds.items() if speed.keeps_up() == HOLDS]
    if not able:
        return None, f"{UNTESTABLE}: no LLAMA has that throughput"
    return _quickest(evidence, able), None


def _quickest(evidence: Evidence, designs: Sequence[str]) -> str:
    return min(designs, key=lambda name: evidence.value(name, "latency_ns") or inf)


def llama(evidence: Evidence) -> Finding:
    def in_paper(field: str) -> Ratio:
        return _paper_ratio("Figure 4.6", "LLAMA 4d4u-x2", "Helion AES-GCM, 25 Gbit/s", field)

    claims, answers = [], []
    paper_latency = f"{Ratio(20.6 / 95)} or {Ratio(41.2 / 95)}"
    for gcm in ("aes256-gcm-pipe", "aes128-gcm-pipe"):
        equal, objection = _llama_at_equal_throughput(evidence, gcm)
        pair = f"{code(equal) if equal else 'LLAMA'} against {code(gcm)}"
        area, latency = (
            evidence.ratio(equal, gcm, field) if equal else Ratio(None)
            for field in ("area", "latency_ns")
        )
        for text, paper, ratio in (
            (f"Smaller at equal throughput: {pair}", in_paper("area"), area),
            ("Quicker to answer: the same pair", paper_latency, latency),
        ):
            claims.append(Claim(text, paper, ratio, objection or ratio.below(1)))
        shown = (equal or _LLAMA_PIPELINES[0], _quickest(evidence, _LLAMA_PIPELINES))
        answers += [_comparison(evidence, design, gcm) for design in dict.fromkeys(shown)]

    line, gcm = "llama-4d4u-x2-line", "aes256-gcm-line"
    speed = evidence.ratio(line, gcm, "throughput_mbps")
    area, latency = (evidence.ratio(line, gcm, field) for field in ("area", "latency_ns"))
    claims += [
        Claim(
            f"The paper's 4d4u-x2 has AES-GCM's throughput: {code(line)} against {code(gcm)}",
            in_paper("throughput_mbps"),
            speed,
            speed.keeps_up(),
        ),
        Claim("That engine is smaller", in_paper("area"), area, area.below(1)),
        Claim("That engine is quicker to answer", paper_latency, latency, latency.below(1)),
    ]
    ultrascale = _paper_ratio("Figure 4.7", "LLAMA 4d4u-x2", "Xiphera AES-GCM", "throughput_mbps")
    designs = [*_LLAMA_PIPELINES, "aes256-gcm-pipe", "aes128-gcm-pipe", line, gcm]
    return Finding(
        "Is LLAMA smaller and quicker to answer than AES-GCM at equal throughput?",
        bullets([*answers, _comparison(evidence, line, gcm)]),
        claims,
        [
            "Each AES-GCM pipeline meets the quickest LLAMA that has its throughput. "
            "The paper's ratios are from its Virtex-7 table, whose "
            f"latency for 4d4u-x2 is printed as 4/8 cycles. In its UltraScale+ table 4d4u-x2 has "
            f"{ultrascale} the throughput of Xiphera's AES-GCM. LLAMA has a 256-bit key, takes no "
            "AD and has one length per key; the AES-GCM pipelines take any AD and length. Our "
            "AES-GCM has three stages to a round, which buys its clock with cycles of latency.",
            evidence.figures(designs),
        ],
    )


def aes_lbbb(evidence: Evidence) -> Finding:
    design, gcm = "aes-lbbb-round", "aes128-gcm-iter"
    state = evidence.ratio(design, gcm, "ffs")
    over_remus, over_aes = (
        _paper_ratio("Table 4", "AES-LBBB", base, "area") for base in ("Remus-N2-AES", "AES alone")
    )
    return Finding(
        "What does AES-LBBB cost over AES-GCM?",
        _comparison(evidence, design, gcm),
        [
            Claim(
                "Less state than GCM: bits in the paper's Table 1, flip-flops here",
                Ratio(256 / 640),
                state,
                state.below(1),
            ),
            Claim("Smaller than Remus-N2, which we lack", over_remus, MISSING, UNTESTABLE),
            Claim(
                "Little larger than a byte-serial AES alone, which we lack",
                over_aes,
                MISSING,
                UNTESTABLE,
            ),
        ],
        [
            "The paper builds no AES-GCM, and claims nothing about speed against it in hardware. "
            "Both cores have one AES round. GCM's counter blocks are independent, so three share "
            "that round as a pipeline, whose registers are among its flip-flops. Each of "
            "AES-LBBB's calls needs the one before.",
            evidence.figures([design, gcm, "aes-lbbb-serial"]),
        ],
    )


def elmd(evidence: Evidence) -> Finding:
    def in_paper(field: str) -> Ratio:
        return _paper_ratio("Slide 12", "ELmD(6,6)", "ELmD(10,10)", field)

    short, full, gcm = "elmd-6-6-pipe", "elmd-10-10-pipe", "aes128-gcm-pipe"
    area = evidence.ratio(short, full, "area", AREA_TARGET)
    cycles = evidence.ratio(short, full, "latency_cycles")
    speed = evidence.ratio(short, full, "throughput_mbps")
    gcm_area = evidence.ratio(full, gcm, "area", AREA_TARGET)
    gcm_speed = evidence.ratio(full, gcm, "throughput_mbps")
    iterative = "elmd-6-6-iter", "elmd-10-10-iter"
    return Finding(
        "What does ELmD(6,6) save?",
        bullets([_comparison(evidence, short, full), _comparison(evidence, *iterative)]),
        [
            Claim(
                f"Its pipeline is smaller than ELmD(10,10)'s, on {AREA_TARGET}",
                in_paper("area"),
                area,
                area.below(1),
            ),
            Claim(
                "It answers in fewer cycles", in_paper("latency_cycles"), cycles, cycles.below(1)
            ),
            Claim(
                "It has equal throughput",
                in_paper("throughput_mbps"),
                speed,
                speed.keeps_up(),
            ),
            Claim(
                "ELmD(10,10) is competitive in area with AES-GCM, "
                f"which we take as under 1.25×, on {AREA_TARGET}",
                Ratio(5225 / 4770),
                gcm_area,
                gcm_area.below(1.25),
            ),
            Claim(
                "ELmD(10,10) is slower than AES-GCM",
                Ratio(30.03 / 36.92),
                gcm_speed,
                gcm_speed.below(1),
            ),
            Claim(
                "ELmD(6,6) is smaller than OCB3, which we lack",
                _paper_ratio("Slide 12", "ELmD(6,6)", "OCB3", "area"),
                MISSING,
                UNTESTABLE,
            ),
        ],
        [
            "The slides' AES-GCM is another group's, on a Virtex-5, and its area is in slices. "
            "Our ELmD pipelines have one stage to a round and our AES-GCM three, so their clocks "
            "differ by architecture as well as by cipher.",
            evidence.figures([short, full, gcm, *iterative]),
        ],
    )


class _Asic(NamedTuple):
    """A row of the CoARX paper's Table 4."""

    gates: int
    throughput_mbps: int


_ASICS = {
    "BLAKE-512": _Asic(79_000, 16_500),
    "Skein-512": _Asic(43_130, 6_730),
    "HC-128": _Asic(13_660, 12_860),
    "Salsa20/20": _Asic(22_810, 4_670),
    "ChaCha20": _Asic(22_440, 4_670),
}


def coarx(evidence: Evidence) -> Finding:
    claims: list[Claim] = []
    lines, sizes = [], []
    speeds: dict[str, tuple[Ratio, float]] = {}
    gaps: dict[str, float] = {}
    for name, asic in _ASICS.items():
        figure = _published("Tables 2 and 3", name)
        assert figure.nearest and figure.area and figure.throughput_mbps
        array, core = figure.nearest, f"{figure.nearest.removeprefix('coarx-')}-iter"
        paper_speed, paper_gates = figure.throughput_mbps / asic.throughput_mbps, figure.area
        speed, tpa = (evidence.ratio(array, core, field) for field in ("throughput_mbps", "tpa"))
        text = "the same" if claims else "a dedicated core's order of throughput, taken as 0.1×"
        claims.append(Claim(f"{name}: {text}", Ratio(paper_speed), speed, speed.at_least(0.1)))
        cells = [*_size_and_speed(evidence, array), *_size_and_speed(evidence, core)]
        lines.append([name, *cells, str(tpa), str(Ratio(paper_speed * asic.gates / paper_gates))])
        sizes.append((evidence.value(array, "area"), evidence.value(core, "area")))
        speeds[name] = speed, paper_speed
        if tpa.value:
            gaps[name] = 1 / tpa.value

    known = [(ours, theirs) for ours, theirs in sizes if ours and theirs]
    share = efficiency = None
    del speeds["BLAKE-512"]
    if len(known) == len(_ASICS):
        share = max(ours for ours, _ in known) / sum(theirs for _, theirs in known)
        if len(gaps) == len(_ASICS):
            efficiency = min(speed.value or 0 for speed, _ in speeds.values()) / share
    paper_share = paper_gates / sum(asic.gates for asic in _ASICS.values())
    together, worst = Ratio(share), Ratio(efficiency, evidence.noise)
    claims += [
        Claim("Smaller than the five together", Ratio(paper_share), together, together.below(1)),
        Claim(
            "But for BLAKE, throughput/area like that of the five together, taken as 0.5× at worst",
            Ratio(min(paper for _, paper in speeds.values()) / paper_share),
            worst,
            worst.at_least(0.5),
        ),
    ]
    each = ", ".join(
        f"{gaps[name]:.1f}× for {name}" if name in gaps else f"{UNMEASURED} for {name}"
        for name in sorted(_ASICS, key=lambda name: gaps.get(name, inf))
    )
    answer = f"A dedicated core's throughput per LUT on {ROUTED_TARGET}, over CoARX's, is {each}."
    half = [">LUTs (block RAMs)", ">Mbit/s", ">seeds"]
    headings = ["algorithm", ">CoARX: LUTs (block RAMs)", *half[1:]]
    headings += [">dedicated: LUTs (block RAMs)", *half[1:], ">throughput/area", ">in the paper"]
    return Finding(
        "What does CoARX's flexibility cost?",
        answer,
        claims,
        [
            "The paper's figures are for standard cells, against other groups' fastest cores, "
            "scaled to 90 nm. Ours are for an FPGA, where multiplexers and rotators cost more "
            "beside adders, so these verdicts say nothing about an ASIC. LUTs leave out block "
            "RAM, and each of the five dedicated cores has an API of its own. The last two "
            "columns are CoARX's figure over the dedicated core's.",
            table(headings, lines),
        ],
    )


def _size_and_speed(evidence: Evidence, design: str) -> list[str]:
    row = evidence.row(design)
    if row is None:
        return [UNMEASURED, MISSING, MISSING]
    return [f"{number(row.area)} ({row.brams:g})", number(row.throughput_mbps), str(row.seeds)]


QUESTIONS: tuple[Callable[[Evidence], Finding], ...] = (llama, aes_lbbb, elmd, coarx)
