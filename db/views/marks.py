"""The marks that stand beside a design's name, and what a reader must know of each."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cipherbench.db.figures.rows import Row
from cipherbench.db.figures.summary import Summary
from cipherbench.db.interfaces import INTERFACES


class Mark(NamedTuple):
    text: str
    """Like the note, it may name the row's keys in braces."""
    holds: Callable[[Any], object]
    """Of a row or a summary."""
    sign: str = ""
    """Stands for it in a plot."""
    legend: str = ""
    """What the sign means, if the text is too short to say."""
    note: str = ""
    """Stands under a table."""
    alarming: bool = False
    is_target_wide: bool = False
    """Every row of its target has it, so a table of text says it only in the note."""
    is_grade: bool = False
    """Its name stays beside the design's, even where letters stand for marks."""

    def text_for(self, row: Row | Summary) -> str:
        return self.text.format(**row._asdict())

    def name_for(self, row: Row) -> str:
        """The text without its reason."""
        return self.text_for(row).partition(":")[0]

    def note_for(self, row: Row) -> str:
        return self.note.format(**row._asdict())

    def footnote_for(self, row: Row) -> str:
        """The name and the note in one line, which names no design."""
        note = self.note_for(row._replace(design="it"))
        meaning = note.partition(": ")[2] or note
        return f"{self.name_for(row)}: {meaning}" if meaning else f"{self.text_for(row)}."

    @property
    def note_repeats_it(self) -> bool:
        """The note only spells the mark out for a design, and is no warning."""
        return "{design}" in self.note and not self.alarming


MARKS = [
    Mark(
        "BROKEN",
        lambda row: row.security_status == "broken",
        "BROKEN",
        "cipher: do not use it",
        "{algorithm} is BROKEN: do not use it. {security_status_reason} "
        "({security_status_source}).",
        alarming=True,
    ),
    Mark(
        "imported, not reproduced",
        lambda row: row.not_reproduced,
        "?",
        note="Not reproduced: the figures came in a bundle, and were not measured here.",
    ),
    Mark(
        "UNSAFE: {conformance_reason}",
        lambda row: row.conformance == "unsafe",
        "UNSAFE",
        "core: do not use it",
        "{design} is UNSAFE, and is never ranked: it {conformance_reason}.",
        alarming=True,
    ),
    Mark(
        "fragile: {conformance_reason}",
        lambda row: row.conformance == "fragile",
        "¶",
        "fragile under stalls, a reset or power-up",
        "{design} is fragile: its answers are right, but it {conformance_reason}.",
        is_grade=True,
    ),
    Mark(
        "as published",
        lambda row: row.as_published,
        "‖",
        "someone else's core, as published",
        note="As published: a public core, built unchanged and not tuned for this flow.",
    ),
    Mark("restricted", lambda row: row.restricted, "†"),
    Mark(
        "two-pass",
        lambda row: row.two_pass,
        "°",
        "two-pass: also a FIFO",
        "Two-pass: the design needs a FIFO outside it, which is not in its area.",
    ),
    Mark(
        "full-block",
        lambda row: not INTERFACES[row.interface].has_api and row.kind != "block",
        "‡",
        "full-block: no API",
    ),
    Mark(
        "at {long_at_bytes} bytes",
        lambda row: row.long_at_bytes,
        "*",
        "takes no long messages",
        "{design} takes no long messages, so its throughput is for {long_at_bytes} bytes.",
    ),
    Mark(
        "{clock_basis}",
        lambda row: row.clock_basis,
        note="Figures on {target} are {clock_basis}.",
        is_target_wide=True,
    ),
    Mark("steady state", lambda row: row.steady_state),
    Mark("block RAM", lambda row: row.brams, "§", "also block RAM or DSP"),
    Mark("DSP", lambda row: row.dsps, "§", "also block RAM or DSP"),
    Mark(
        "key reloaded",
        lambda row: row.key_reloaded,
        note="{design} cannot reuse a key, and is timed with its loading.",
    ),
    Mark("native tools", lambda row: row.origin == "native"),
    Mark(
        "imported",
        lambda row: row.origin == "imported" and not row.not_reproduced,
        "^",
        "imported from a vendor's reports",
    ),
    Mark(
        "own vectors only",
        lambda row: row.checked_against == "vectors",
        note="Own vectors only: the design was checked against no model of its algorithm.",
    ),
    Mark("verified: pre-map", lambda row: row.verified == "pre-map"),
    Mark("verified: rtl", lambda row: row.verified == "rtl"),
]


def marks_of(*rows: Row | Summary) -> list[Mark]:
    """Those that any of the rows has."""
    return [mark for mark in MARKS if any(map(mark.holds, rows))]


def marks(row: Row | Summary) -> list[str]:
    return [mark.text_for(row) for mark in marks_of(row) if not mark.is_target_wide]


def signs(*rows: Row) -> dict[str, str]:
    """The signs that stand for the rows' marks where space is short, with their meanings."""
    return {mark.sign: mark.legend or mark.text for mark in marks_of(*rows) if mark.sign}
