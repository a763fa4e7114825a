"""What a plot must say to be read fairly when it stands alone, as in a paper."""

from collections import Counter
from collections.abc import Sequence
from textwrap import wrap

from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import Ranking, area_units
from cipherbench.db.views.marks import signs
from cipherbench.db.views.text import printable
from cipherbench.web.plots.canvas import QUIET, Canvas, label

_LINE_CHARACTERS = 90
_MOST_NAMED = 5


def name_of(row: Row) -> str:
    return f"{label(row.design)} {''.join(signs(row))}".rstrip()


def basis_line(clock_basis: str) -> str:
    """Each of its first parts is a label of its own, so that the usual words are not cut."""
    return f"Figures are {', '.join(map(label, clock_basis.split(', ')[:3]))}"


def _security(rows: Sequence[Row]) -> list[str]:
    """The ciphers of each status. What is gravest comes first, since a long list is cut."""
    names = {
        status: list(dict.fromkeys(ciphers))
        for status in ("broken", "unknown", "unbroken", "standard")
        if (ciphers := [label(row.cipher) for row in rows if row.security_status == status])
    }
    statuses = Counter(name for own in names.values() for name in own)
    commonest = max(names.keys() - {"broken"}, key=lambda s: (len(names[s]), s), default="")
    if len(names.get(commonest, ())) > _MOST_NAMED:
        # A cipher whose algorithms differ in status is still named under each.
        mixed = [name for name in names.pop(commonest) if statuses[name] > 1]
        names[commonest] = [*mixed, "all the others" if names else "all"]
    groups = "; ".join(f"{status}: {', '.join(own)}" for status, own in names.items())
    return _wrapped(f"Security {groups}", 4)


def _wrapped(text: str, most: int) -> list[str]:
    return wrap(text, _LINE_CHARACTERS, max_lines=most, placeholder=" …", break_on_hyphens=False)


def _legend(rows: Sequence[Row]) -> list[str]:
    """The signs' meanings, each whole on its line."""
    lines: list[str] = []
    for sign, text in signs(*rows).items():
        if lines and len(lines[-1] + sign + text) + 3 <= _LINE_CHARACTERS:
            lines[-1] += f"; {sign} {text}"
        else:
            lines.append(f"{sign} {text}")
    return lines


def caption(canvas: Canvas, ranking: Ranking, rows: Sequence[Row], workload: str) -> None:
    criteria = ranking.criteria
    settings = "; ".join([workload, area_units(rows), *criteria.filters])
    lines = _wrapped(printable(f"{label(criteria.target)}: {settings}"), 5)
    lines += dict.fromkeys(basis_line(row.clock_basis) for row in rows if row.clock_basis)
    lines += [*_security(rows), *_legend(rows)]
    canvas.figure.suptitle("\n".join(lines).strip(), x=0.01, ha="left", fontsize=7.5, color=QUIET)
