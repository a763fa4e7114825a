"""Tables as CSV, JSON, Markdown and LaTeX. Other people's words stay text in each."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import LeftOut, by_reason
from cipherbench.db.records import Result
from cipherbench.db.views.columns import columns, notes, pick_columns, share_columns
from cipherbench.db.views.footnotes import narrowed_table
from cipherbench.db.views.latex import latex_table, usual_keys
from cipherbench.db.views.text import printable

Format = Literal["json", "csv", "md", "latex"]

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")  # noqa: RUF001
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#!@:]|(?<=www)\.")


def as_csv(fields: Sequence[str], records: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, fields))
    writer.writerows(map(_cell, record) for record in records)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        value = "; ".join(value)
    if not isinstance(value, str):
        return value
    # A spreadsheet that splits at semicolons starts a cell after each.
    pieces = printable(value).split(";")
    return ";".join(
        f"'{piece}" if _FORMULA.match(piece.lstrip('" ')) else piece for piece in pieces
    )


def as_data(form: str, fields: Sequence[str], records: Iterable[Iterable[object]]) -> str:
    if form == "csv":
        return as_csv(fields, records)
    objects = [dict(zip(fields, record, strict=True)) for record in records]
    return json.dumps(objects, indent=2) + "\n"


def result_json(result: Result, **more: object) -> str:
    """The stored record, with its algorithm's security status, and whether a bundle brought it."""
    known = {"security": result.security._asdict(), "not_reproduced": result.custody.from_bundle}
    content = result.model_dump(mode="json") | known | more
    return json.dumps(content, indent=2) + "\n"


def export_rows(
    form: Format,
    rows: Sequence[Row],
    title: str = "",
    left_out: Sequence[LeftOut] = (),
    outcome: Sequence[str] = (),
    *,
    deciding: str = "tp_logic",
    chosen: Sequence[str] = (),
) -> str:
    """Formats rows. The forms for people also hold the title, the notes and what was left out.

    They have the chosen columns. By default LaTeX has a few, which include the deciding figure.
    """
    if form in ("csv", "json"):
        return as_data(form, Row._fields, rows)
    every = [*columns(rows), *(column for column in share_columns(rows) if column.key in chosen)]
    shown = pick_columns(every, chosen or (usual_keys(every, deciding) if form == "latex" else ()))
    absent = (
        f"Left out: {', '.join(names)} ({why})." for why, names in by_reason(left_out).items()
    )
    if form == "latex":
        remarks = [*outcome, *notes(rows, lambda mark: mark.note_repeats_it), *absent]
        return "\n".join([*latex_table(title, rows, shown, every, remarks), ""])
    shown, footnotes = narrowed_table(rows, shown, keeps_authors=bool(chosen))
    remarks = [*outcome, *footnotes, *absent]
    lines = [[c.heading for c in shown], *([c.text(row) for c in shown] for row in rows)]
    return "\n".join([*_markdown(title, [c.numeric for c in shown], lines, remarks), ""])


def markdown_text(words: str) -> str:
    # A colon is special only in a link's scheme or an emoji's name.
    return _MARKDOWN.sub(r"\\\g<0>", printable(words)).replace("\\: ", ": ").strip()


def _markdown(
    title: str, numeric: Sequence[bool], lines: Sequence[Sequence[str]], remarks: Sequence[str]
) -> list[str]:
    heading, *body = [f"| {' | '.join(map(markdown_text, line))} |" for line in lines]
    rule = f"| {' | '.join('---:' if right else '---' for right in numeric)} |"
    before = [f"**{markdown_text(title)}**", ""] if title else []
    after = ["", *(f"- {markdown_text(remark)}" for remark in remarks)] if remarks else []
    return [*before, heading, rule, *body, *after]
