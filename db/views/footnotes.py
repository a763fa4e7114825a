"""Moves what would make a table of text too wide, long marks and credits, to notes under it."""

from collections.abc import Sequence
from string import ascii_lowercase

from cipherbench.db.figures.rows import Row
from cipherbench.db.views.columns import Column, notes
from cipherbench.db.views.marks import MARKS, Mark, marks, marks_of
from cipherbench.db.wording import listed

_MARK_CHARACTERS = 28
_AUTHOR_CHARACTERS = 24


def letter(index: int) -> str:
    """After z come aa, bb and so on."""
    rounds, at = divmod(index, len(ascii_lowercase))
    return ascii_lowercase[at] * (rounds + 1)


def has_long_credit(rows: Sequence[Row]) -> bool:
    return any(len(row.author) > _AUTHOR_CHARACTERS for row in rows)


class Footnotes:
    """If any row's marks are long, letters stand for all but the alarming ones."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._is_lettered = any(len(", ".join(marks(row))) > _MARK_CHARACTERS for row in rows)
        lettered = filter(self._has_letter, MARKS)
        texts = (mark.footnote_for(row) for mark in lettered for row in rows if mark.holds(row))
        self._letters = {text: letter(at) for at, text in enumerate(dict.fromkeys(texts))}

    def beside_name(self, row: Row) -> str:
        """The row's marks, each part after a space."""
        own = marks_of(row)
        words = marks(row)
        if self._is_lettered:
            words = [m.name_for(row) for m in own if m.alarming or m.is_grade]
        letters = [self._letters[m.footnote_for(row)] for m in own if self._has_letter(m)]
        return f" ({', '.join(words)})" * bool(words) + f" [{','.join(letters)}]" * bool(letters)

    def applied_to(self, shown: Sequence[Column]) -> list[Column]:
        def design(row: Row) -> str:
            return f"{row.design}{self.beside_name(row)}"

        return [c._replace(text=design) if c.key == "design" else c for c in shown]

    @property
    def notes(self) -> list[str]:
        """What each letter means, and then the table's other notes."""
        legend = [f"[{own}] {text}" for text, own in self._letters.items()]
        return [*legend, *notes(self._rows, is_explained=self._has_letter)]

    def _has_letter(self, mark: Mark) -> bool:
        return self._is_lettered and not (mark.alarming or mark.is_target_wide)


def narrowed_table(
    rows: Sequence[Row], shown: Sequence[Column], keeps_authors: bool = False
) -> tuple[list[Column], list[str]]:
    """The columns to print, and the notes to print under them."""
    footnotes = Footnotes(rows)
    if keeps_authors or not has_long_credit(rows) or all(c.key != "author" for c in shown):
        return footnotes.applied_to(shown), footnotes.notes
    others = [column for column in shown if column.key != "author"]
    return footnotes.applied_to(others), [*footnotes.notes, *_credits(rows)]


def _credits(rows: Sequence[Row]) -> list[str]:
    designs: dict[str, dict[str, None]] = {}
    for row in rows:
        designs.setdefault(row.author, {})[row.design] = None
    return [
        f"{listed(own)} {'is' if len(own) == 1 else 'are'} by {author}."
        for author, own in designs.items()
    ]
