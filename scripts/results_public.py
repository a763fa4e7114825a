"""Our cores beside other people's: on the same flow, and as published."""

from typing import NamedTuple

from markdown_blocks import bullets, code, sentences, table
from results_contests import (
    ENERGY_LONG,
    ENERGY_SHORT,
    FASTEST,
    LONG,
    QUICKEST,
    SHORT,
    SMALLEST,
    Question,
    answers,
    choices,
    smaller_but_unsafe,
    with_warnings,
)
from results_evidence import AREA_TARGET, CELLS_TARGET, CLOSE, UNMEASURED, Evidence, Ratio, headings

from cipherbench.db.figures.criteria import METRICS, Criteria
from cipherbench.db.figures.formats import MISSING, figure, number
from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import rank
from cipherbench.db.views.exports import markdown_text
from cipherbench.db.views.footnotes import Footnotes
from cipherbench.db.views.published import ROUTED_TARGET
from cipherbench.db.wording import listed

PAGE_NAME = "results-public.md"
_ARTIX = "artix7-open"
_FIELDS = ("area", "ffs", "fmax_mhz", "seeds", "throughput_mbps", "tp_logic", "tpa")
QUESTIONS = (
    *(LONG, FASTEST, SMALLEST, ENERGY_LONG),
    *(
        question._replace(title=question.title + " with a new key" * new_key, new_key=new_key)
        for question in (SHORT, QUICKEST, ENERGY_SHORT)
        for new_key in (False, True)
    ),
)


class Pair(NamedTuple):
    ours: Row
    public: Row

    def better(self, evidence: Evidence, by: str) -> str:
        if evidence.ties(self.ours, self.public, by):
            return CLOSE
        return "public" if self.public.rank < self.ours.rank else "ours"


class _Published(NamedTuple):
    cipher: str
    luts: int
    throughput_mbps: int
    ours: str | None = None


_ON_VIVADO = (
    _Published("Xoodyak", 1472, 4643),
    _Published("Ascon-128a", 2410, 6298, "ascon-aead128-iter"),
    _Published("GIFT-COFB", 1704, 2764),
    _Published("TinyJAMBU", 562, 893),
    _Published("AES-GCM", 3303, 2364, "aes128-gcm-iter"),
)


def _pair(rows: list[Row], question: Question) -> Pair | None:
    """None if ours would win only because no public core among them can keep a key."""
    ours, public = ([r for r in rows if r.as_published == it] for it in (False, True))
    if not (ours and public) or (question.keeps_key and all(row.key_reloaded for row in public)):
        return None
    return Pair(ours[0], public[0])


def _alike(evidence: Evidence, question: Question) -> list[Row]:
    """No public core has wide ports."""
    return answers(evidence, question, ports="lightweight")


def best_of_each(evidence: Evidence, question: Question) -> Pair | None:
    return _pair(_alike(evidence, question), question)


def blocks(evidence: Evidence) -> list[str]:
    return [
        "# Our cores and the field's",
        "The public cores were built as their authors published them, on the same tools as ours. "
        "Each was [tried with wide LUTs on and off](option-search.md#recipes), and on "
        f"`{ROUTED_TARGET}` the build that counts may be the larger one, if it is more efficient. "
        "**The comparison still favours us**: we tuned "
        "our cores on these tools and this device, while their authors wrote for the vendors' "
        "tools, and some of their cores also hash. Some projects have further variants, which "
        "were not measured and may be faster or smaller. "
        "[Public cores](public-cores.md) has each one's source, credit and grade.",
        *_best_against_best(evidence),
        *_like_against_like(evidence),
        *_league(evidence),
        *_as_published(evidence),
    ]


def _compared(evidence: Evidence, title: str, pair: Pair, question: Question) -> list[str]:
    by = question.metrics[0]
    cells = (
        f"{with_warnings(row)}, {METRICS[by].text(row)}"
        + " with its key's loading" * (question.keeps_key and row.key_reloaded)
        for row in pair
    )
    ours, public = (row.value(by) for row in pair)
    ratio = Ratio(ours / public if ours and public else None)
    return [title, *cells, str(ratio), pair.better(evidence, by).replace("public", "**public**")]


def _comparisons(lines: list[list[str]]) -> str:
    top = ["question", "our best", "the best public core", ">ours over theirs", "better"]
    return table(top, lines) if lines else f"This is {UNMEASURED}."


def not_on_cells(evidence: Evidence) -> list[str]:
    """The public cores that could win, but have no figures on standard cells."""
    public = (row.design for row in choices(evidence, cores="public"))
    return sorted(code(design) for design in public if not evidence.row(design, CELLS_TARGET))


def _without_energy(evidence: Evidence) -> str:
    if not (absent := not_on_cells(evidence)):
        return ""
    return (
        f"The rows on energy lack {listed(absent)}, which "
        "[are not built on standard cells](public-cores.md#cores-that-can-be-ranked)."
    )


def _best_against_best(evidence: Evidence) -> list[str]:
    lines = [
        _compared(evidence, question.title, pair, question)
        for question in QUESTIONS
        if (pair := best_of_each(evidence, question))
    ]
    return [
        "## The best of each side",
        f"Energy is in pJ/bit on `{CELLS_TARGET}`, after synthesis and with no clock tree. The "
        f"other figures are for `{ROUTED_TARGET}`, in Mbit/s per logic, Mbit/s, logic and "
        "nanoseconds. Latency is that of 64 bytes. The verdicts "
        "[allow for noise](results.md#the-winners-on-each-target).",
        "Only designs with ports of up to 32 bits take part, because no public core has the "
        "128-bit ports of our pipelines. Some public cores cannot keep a key, so each question "
        "about 64 bytes is asked twice: with the key already loaded in each core that can keep it, "
        "and with a new key in all.",
        _comparisons(lines),
        sentences(smaller_but_unsafe(evidence), _without_energy(evidence)),
    ]


def _without_version(row: Row) -> str:
    return str(row.cipher.partition(" v")[0])


def _like_against_like(evidence: Evidence) -> list[str]:
    lines = []
    rankings = {question: _alike(evidence, question) for question in QUESTIONS}
    for cipher in sorted({_without_version(row) for row in choices(evidence)}):
        for question, rows in rankings.items():
            pair = _pair([row for row in rows if _without_version(row) == cipher], question)
            if pair and pair != _pair(rows, question):
                title = f"{cipher}: {question.title}"
                lines.append(_compared(evidence, title, pair, question))
    return [
        "Our Ascon is the standard's Ascon-AEAD128. The public cores compute its forerunners, "
        "which have the same permutation; Ascon-128 takes half as many bits in a block.",
        "Where a row above compares two ciphers, the next table compares cores of one cipher."
        * bool(lines),
        _comparisons(lines) * bool(lines),
    ]


def _league(evidence: Evidence) -> list[str]:
    ranking = rank(evidence.candidates.values(), Criteria(each=True, cores="public"))
    rows, footnotes = ranking.rows, Footnotes(ranking.rows)
    left_out = (f"Left out: {design} ({reason})." for design, reason in ranking.left_out)
    lines = (
        [
            "≈" * row.near_previous + str(row.rank),
            code(row.design) + footnotes.beside_name(row),
            row.cipher,
            number(evidence.value(row.design, "area", AREA_TARGET)),
            *evidence.cells(row.design, _FIELDS),
        ]
        for row in rows
    )
    top = [">#", "design", "cipher", f">LUTs on {AREA_TARGET}", *headings(_FIELDS)]
    return [
        "## Every ranked public core",
        f"The figures are for long messages on `{ROUTED_TARGET}`, but for the column that says so.",
        table(top, lines) if rows else f"They are {UNMEASURED}.",
        bullets(map(markdown_text, [*footnotes.notes, *left_out])),
    ]


def _as_published(evidence: Evidence) -> list[str]:
    lines = [
        [
            theirs.cipher,
            *(number(theirs.luts), number(theirs.throughput_mbps)),
            figure(theirs.throughput_mbps / theirs.luts),
            *(
                [code(ours), *evidence.cells(ours, ("area", "throughput_mbps", "tpa"), _ARTIX)]
                if (ours := theirs.ours)
                else ["none", *[MISSING] * 3]
            ),
        ]
        for theirs in _ON_VIVADO
    ]
    half = [">LUTs", ">Mbit/s", ">Mbit/s per LUT"]
    return [
        "## Beside published figures for Artix-7",
        "The figures on the left are Vivado's, from George Mason University's benchmarking for "
        "NIST (IACR ePrint 2020/1207 and 2023/484). We did not read those papers, and have only "
        "quoted figures without flip-flops, so check them there before you cite them. "
        f"Ours are from `{_ARTIX}`, whose clock is an estimate that "
        "[tends to be lower than Vivado's](artix7-open.md#against-vivado). Neither side is "
        "adjusted, and neither is ranked against the other.",
        table(["as published", *half, "ours", *half], lines),
    ]
