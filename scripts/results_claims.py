"""The papers' claims, each put to the measured figures. The numbers typed here are the papers'."""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple

from markdown_blocks import bullets, code, sentences, table
from results_evidence import (
    AREA_TARGET,
    CLOSE,
    EQUAL,
    FAILS,
    HOLDS,
    UNMEASURED,
    UNTESTABLE,
    Claim,
    Evidence,
    Ratio,
    extreme,
    inferred,
)
from results_printed import ARX, TOGETHER_IN_PAPER, paper_ratio, published, together

from cipherbench.db.figures.formats import MISSING, number
from cipherbench.db.views.published import ROUTED_TARGET
from cipherbench.db.wording import listed

PAGE_NAME = "results-papers.md"
_LLAMA_PIPELINES = ("llama-16d1u-x2", "llama-8d2u-x2", "llama-4d4u-x2")
_ELMD_OPPONENTS = ("ocb3-pipe", "aes-otr-pipe", "aes-copa-pipe")
_GCM_PIPELINES = ("aes256-gcm-pipe", "aes128-gcm-pipe")
_LLAMA_LATENCY_IN_PAPER = f"{Ratio(20.6 / 95)} or {Ratio(2 * 20.6 / 95)}"
_COMPARED: dict[str, str] = {
    "logic": "logic",
    "area": "LUTs",
    "throughput_mbps": "throughput",
    "tp_logic": "throughput per logic",
    "latency_ns": "latency",
}


class Answer(NamedTuple):
    question: str
    answer: str
    claims: list[Claim]
    details: list[str]


def below(text: str, paper: Ratio | str, here: Ratio, limit: float = 1) -> Claim:
    return Claim(text, paper, here, here.below(limit))


def at_least(text: str, paper: Ratio, here: Ratio, limit: float) -> Claim:
    return Claim(text, paper, here, here.at_least(limit))


def _in_both_units(claim_by: Callable[[str], Claim]) -> Claim:
    """Logic decides. But the papers count LUTs, so it is said if those would decide otherwise."""
    claim, in_luts = claim_by("logic"), claim_by("area")
    if in_luts.verdict == claim.verdict:
        return claim
    verdict = f"is {CLOSE}" if in_luts.verdict == CLOSE else in_luts.verdict
    return claim._replace(aside=f"in LUTs alone it {verdict}, at {in_luts.here}")


def _smaller(
    evidence: Evidence,
    text: str,
    paper: Ratio,
    designs: tuple[str, str],
    target: str = ROUTED_TARGET,
    limit: float = 1,
) -> Claim:
    return _in_both_units(
        lambda size: below(text, paper, evidence.ratio(*designs, size, target), limit)
    )


def _comparison(evidence: Evidence, design: str, base: str) -> str:
    ratios = {name: evidence.ratio(design, base, field) for field, name in _COMPARED.items()}
    if any(ratio.value is None for ratio in ratios.values()):
        return f"{code(design)} against {code(base)} is {UNMEASURED}."
    *first, last = (f"{ratio} the {name}" for name, ratio in ratios.items())
    return f"{code(design)} has {', '.join(first)} and {last} of {code(base)}."


def _llama_in_paper(field: str) -> Ratio:
    return paper_ratio("Figure 4.6", "LLAMA 4d4u-x2", "Helion AES-GCM, 25 Gbit/s", field)


def _quickest(evidence: Evidence, designs: Sequence[str]) -> str:
    return min(designs, key=lambda name: evidence.value(name, "latency_ns") or inf)


def _llama_against(evidence: Evidence, gcm: str) -> tuple[str, list[Claim]]:
    """The answer and the claims, for the quickest LLAMA that has this AES-GCM's throughput."""
    speeds = {name: evidence.ratio(name, gcm, "throughput_mbps").value for name in _LLAMA_PIPELINES}
    able = [name for name, speed in speeds.items() if speed and speed >= EQUAL]
    measured = None not in speeds.values()
    equal = _quickest(evidence, able) if able and measured else None
    obstacle = f"{UNTESTABLE}: no LLAMA has that throughput" if measured else UNMEASURED

    name = code(equal) if equal else "LLAMA"
    size = f"{name} is smaller than {code(gcm)} at equal throughput", _llama_in_paper("area")
    latency = f"{name} answers sooner than {code(gcm)}", _LLAMA_LATENCY_IN_PAPER
    if equal is None:
        claims = [Claim(*size, verdict=obstacle), Claim(*latency, verdict=obstacle)]
    else:
        claims = [
            _smaller(evidence, *size, (equal, gcm)),
            below(*latency, evidence.ratio(equal, gcm, "latency_ns")),
        ]
    smaller, quicker = ({HOLDS: "yes", FAILS: "no"}.get(c.verdict, c.verdict) for c in claims)
    shown = dict.fromkeys((equal or _LLAMA_PIPELINES[0], _quickest(evidence, _LLAMA_PIPELINES)))
    ratios = " ".join(_comparison(evidence, design, gcm) for design in shown)
    return f"Against {code(gcm)}, smaller: **{smaller}**; quicker: **{quicker}**. {ratios}", claims


def _line_against(evidence: Evidence, line: str, gcm: str) -> list[Claim]:
    speed, latency = (evidence.ratio(line, gcm, f) for f in ("throughput_mbps", "latency_ns"))
    keeps_up, smaller, sooner = (
        f"{code(line)} {verb} {code(gcm)}"
        for verb in ("keeps up with", "is smaller than", "answers sooner than")
    )
    return [
        at_least(keeps_up, _llama_in_paper("throughput_mbps"), speed, EQUAL),
        _smaller(evidence, smaller, _llama_in_paper("area"), (line, gcm)),
        below(sooner, _LLAMA_LATENCY_IN_PAPER, latency),
    ]


def held_by_api(evidence: Evidence, designs: Iterable[str], target: str = ROUTED_TARGET) -> str:
    """A sentence, if the clock of any of them says less about its cipher."""
    held = [code(design) for design in designs if evidence.is_limited_by_api(design, target)]
    if not held:
        return ""
    return f"On `{target}`, the critical path of {listed(held)} lies in the API, not the cipher."


def llama(evidence: Evidence) -> Answer:
    pipelines = [_llama_against(evidence, gcm) for gcm in _GCM_PIPELINES]
    line, gcm, shallow = "llama-4d4u-x2-line", "aes256-gcm-line", "aes256-gcm-line-1s"
    ultrascale = paper_ratio("Figure 4.7", "LLAMA 4d4u-x2", "Xiphera AES-GCM", "throughput_mbps")
    engines = " ".join(_comparison(evidence, line, each) for each in (shallow, gcm))
    at_1536 = (
        f"{code(name)} has {number(row.throughput_mbps)} Mbit/s"
        for name in _GCM_PIPELINES
        if (row := evidence.row_at(name, "1536"))
    )
    return Answer(
        "Is LLAMA smaller and quicker to answer than AES-GCM at equal throughput?",
        bullets([*(answer for answer, _ in pipelines), f"Of the memory engines, {engines}"]),
        inferred(
            *(claim for _, claims in pipelines for claim in claims),
            *(claim for each in (shallow, gcm) for claim in _line_against(evidence, line, each)),
        ),
        [
            sentences(
                "We compare each AES-GCM pipeline with the LLAMA design of lowest latency that has "
                "its throughput. LLAMA takes no long messages, so both throughputs are for 1536 "
                f"bytes, where {listed(at_1536) or f'AES-GCM is {UNMEASURED}'}. "
                "LLAMA has a 256-bit key, takes no AD and has one length per key; the AES-GCM "
                "pipelines take any AD and length. Our AES-GCM has three stages to a round, which "
                "buys its clock with cycles of latency. `aes256-gcm-line-1s` has one, and is the "
                "nearer to the paper's opponent.",
                held_by_api(evidence, [*_LLAMA_PIPELINES, *_GCM_PIPELINES]),
            ),
            "The paper gives tables and draws no conclusion, so these claims come from its "
            "Virtex-7 table, against Helion's AES-GCM of 19 cycles. It prints the latency of "
            "4d4u-x2 as 4/8 cycles and 20.6 ns, which is 4 of them; the second ratio is for 8. In "
            f"its UltraScale+ table 4d4u-x2 has {ultrascale} the throughput of Xiphera's AES-GCM.",
            evidence.figures([*_LLAMA_PIPELINES, *_GCM_PIPELINES, line, gcm, shallow]),
        ],
    )


def aes_lbbb(evidence: Evidence) -> Answer:
    design, gcm = "aes-lbbb-round", "aes128-gcm-iter"
    return Answer(
        "What does AES-LBBB cost over AES-GCM?",
        _comparison(evidence, design, gcm),
        [
            below(
                "AES-LBBB has less state than AES-GCM (bits in the paper, flip-flops here)",
                Ratio(256 / 640),
                evidence.ratio(design, gcm, "ffs"),
            ),
        ],
        [
            "AES-LBBB's advantage is security. The paper's Table 1 gives it 121 bits in the "
            "ideal-cipher model, and GCM 64 in the standard model. The paper builds no AES-GCM in "
            "hardware. Both cores here have one AES round. GCM's counter blocks are independent, "
            "so three share that round as a pipeline, whose registers are among its flip-flops. "
            "Each of AES-LBBB's calls needs the one before. The paper's claims about Remus-N2 and "
            "AES alone are put to [standard cells](#on-standard-cells) below.",
            evidence.figures([design, gcm, "aes-lbbb-serial"]),
        ],
    )


def elmd(evidence: Evidence) -> Answer:
    def in_paper(field: str, name: str = "ELmD(6,6)", base: str = "ELmD(10,10)") -> Ratio:
        return paper_ratio("Slide 12", name, base, field)

    def sized(text: str, paper: Ratio, design: str, base: str, limit: float = 1) -> Claim:
        text += f", on {AREA_TARGET}"
        return _smaller(evidence, text, paper, (design, base), AREA_TARGET, limit)

    def smaller(text: str, design: str, opponent: str, limit: float = 1) -> Claim:
        base = published("Slide 12", opponent).nearest
        assert base is not None
        theirs = in_paper("area", "ELmD(6,6)" if design == short else "ELmD(10,10)", opponent)
        claim = sized(text, theirs, design, base, limit)
        unlike = f"our {opponent} shares its rounds between the directions, and theirs does not"
        return claim._replace(aside="; ".join(filter(None, [claim.aside, unlike])))

    short, full, gcm = "elmd-6-6-pipe", "elmd-10-10-pipe", "aes128-gcm-pipe"
    iterative = "elmd-6-6-iter", "elmd-10-10-iter"
    row = evidence.row(short)
    security = UNMEASURED if row is None else FAILS if row.is_broken else UNTESTABLE
    return Answer(
        "What does ELmD(6,6) save?",
        bullets(
            [
                "**Both variants of ELmD are broken, and neither should be used**: see their "
                "[security status](method.md#security-status).",
                *(_comparison(evidence, *pair) for pair in ((short, full), iterative)),
            ]
        ),
        [
            *inferred(
                sized("ELmD(6,6) is smaller than ELmD(10,10)", in_paper("area"), short, full),
                below(
                    "ELmD(6,6) answers in fewer cycles than ELmD(10,10)",
                    in_paper("latency_cycles"),
                    evidence.ratio(short, full, "latency_cycles"),
                ),
                at_least(
                    "ELmD(6,6) keeps up with ELmD(10,10)",
                    in_paper("throughput_mbps"),
                    evidence.ratio(short, full, "throughput_mbps"),
                    EQUAL,
                ),
            ),
            Claim("ELmD(6,6) is about as secure as OCB3", MISSING, verdict=security),
            smaller("ELmD(6,6) is smaller than OCB3", short, "OCB3"),
            sized(
                "ELmD(10,10) is competitive in area with AES-GCM (taken as under 1.25×)",
                Ratio(5225 / 4770),
                full,
                gcm,
                1.25,
            ),
            below(
                "ELmD(10,10) is slower than AES-GCM",
                in_paper("throughput_mbps", "ELmD(10,10)", "AES-GCM"),
                evidence.ratio(full, gcm, "throughput_mbps"),
            ),
            smaller("ELmD(10,10) is smaller than COPA", full, "COPA"),
            smaller("ELmD(10,10) is about OCB3's size (taken as under 1.25×)", full, "OCB3", 1.25),
            Claim("ELmD(10,10) is smaller than EME2", in_paper("area", "ELmD(10,10)", "EME2")),
        ],
        [
            "The slides' AES-GCM is another group's, on a Virtex-5, and their ratio "
            "to its area is in slices. The limit of 1.25× is ours, since the slides give none. All "
            "our pipelines have three stages to a round. The slides build OCB3 and COPA from a "
            "separate AES core for each direction. Ours share a two-way pipeline, while our ELmD "
            "has a forward layer and an inverse one.",
            evidence.figures([short, full, gcm, *_ELMD_OPPONENTS, *iterative]),
        ],
    )


def coarx(evidence: Evidence) -> Answer:
    efficiencies = {arx: evidence.ratio(*arx.designs, "tp_logic") for arx in ARX}
    gaps = ", ".join(
        f"{1 / ratio.value:.0f}× for {arx.name}" if ratio.value else f"{UNMEASURED} for {arx.name}"
        for arx, ratio in efficiencies.items()
    )
    half = [">Mbit/s", ">seeds"]
    headings = ["algorithm", ">CoARX: logic (block RAMs)", *half, ">dedicated: logic (block RAMs)"]
    lines = [
        [
            arx.name,
            *(cell for design in arx.designs for cell in _size_and_speed(evidence, design)),
            *(str(ratio), str(Ratio(arx.tpa_in_paper))),
        ]
        for arx, ratio in efficiencies.items()
    ]
    return Answer(
        "What does CoARX's flexibility cost?",
        f"A dedicated core's throughput per logic, over CoARX's, is {gaps}. The paper's claims are "
        "about ASICs, and are put to [standard cells](#on-standard-cells) below. **The verdicts "
        "here say whether they carry over to an FPGA.**",
        [
            *inferred(
                below(
                    "On an FPGA, CoARX has less throughput per area than each dedicated core",
                    Ratio(max(arx.tpa_in_paper for arx in ARX)),
                    extreme(max, list(efficiencies.values())),
                ),
                *(
                    at_least(
                        f"On an FPGA, CoARX has a tenth or more of a dedicated {arx.name}'s "
                        "throughput",
                        Ratio(arx.speed_in_paper),
                        evidence.ratio(*arx.designs, "throughput_mbps"),
                        0.1,
                    )
                    for arx in ARX
                ),
                *_against_the_five_on_fpga(evidence),
            ),
            Claim("CoARX is faster than two processors, which we lack", "1.6× to 22×"),
        ],
        [
            "The limits of a tenth and a half are ours, since the paper gives no numbers. "
            "The paper's opponents are published high-speed cores, with their throughput scaled "
            "to 90 nm. Ours are the iterative designs, each with an API of its own. Logic leaves "
            "out block RAM, of which CoARX takes far more. The last two columns are CoARX's "
            "figure over the dedicated core's.",
            table([*headings, *half, ">throughput/logic", ">in the paper"], lines),
        ],
    )


def _against_the_five_on_fpga(evidence: Evidence) -> list[Claim]:
    smaller = "On an FPGA, CoARX is smaller than the five together"
    efficient = (
        "On an FPGA, for each algorithm but BLAKE, CoARX has half or more of the throughput "
        "per area of the five together"
    )
    paper = TOGETHER_IN_PAPER
    return [
        _in_both_units(lambda size: below(smaller, paper.size, together(evidence, size).size)),
        _in_both_units(
            lambda size: at_least(
                efficient, paper.efficiency, together(evidence, size).efficiency, 0.5
            )
        ),
    ]


def _size_and_speed(evidence: Evidence, design: str) -> list[str]:
    row = evidence.row(design)
    if row is None:
        return [evidence.absence(design), MISSING, MISSING]
    return [f"{number(row.logic)} ({row.brams:g})", number(row.throughput_mbps), str(row.seeds)]


QUESTIONS: tuple[Callable[[Evidence], Answer], ...] = (llama, aes_lbbb, elmd, coarx)
