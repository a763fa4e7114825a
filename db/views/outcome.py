"""What a ranking's rows do not say by themselves."""

from cipherbench.db.figures.criteria import METRICS
from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import Ranking, ranges_overlap
from cipherbench.db.wording import listed


def outcome(ranking: Ranking) -> list[str]:
    said = [*leaders(ranking), *hidden_results(ranking)]
    if ranking.rows and ranking.criteria.relative and ranking.baseline is None:
        said.append("The figures are not relative: no design here can be the baseline. Name one.")
    return said


def hidden_results(ranking: Ranking) -> list[str]:
    """Names the other algorithms of each row's cipher, and the imports that rows stand before."""
    said = []
    for row in ranking.rows:
        best: dict[str, Row] = {row.algorithm: row}
        for other in ranking.others[row.design]:
            best.setdefault(other.algorithm, other)
        if hidden := [f"{name} ({other.design})" for name, other in best.items()][1:]:
            said.append(f"The row of {row.design} also stands for {listed(hidden)}.")
    if names := [row.design for row in ranking.rows if ranking.candidates[row.design].hides_import]:
        said.append(f"Imported, not reproduced, and behind a measured result: {', '.join(names)}.")
    return said


def leaders(ranking: Ranking) -> list[str]:
    """Says if the leaders tie, or if LUTs alone give another winner. No broken cipher wins."""
    by, sound = ranking.criteria.by, [row for row in ranking.rows if not row.is_broken]
    if not sound:
        return []
    leader, said = sound[0], []
    if ranking.rows[0].is_broken:
        said.append(f"The first row's cipher is BROKEN. The best of the rest is {leader.design}.")
    tied = [
        row.design
        for row in sound[1:]
        if row.value(by) == leader.value(by) or ranges_overlap(leader, row, by)
    ]
    if tied:
        said.append(f"The leaders tie: {leader.design} is within noise of {' and '.join(tied)}.")
    others = [row for rows in ranking.others.values() for row in rows if not row.is_broken]
    by_area = max([*sound, *others], key=lambda row: row.tpa or 0)
    if by == "tp_logic" and by_area.design != leader.design:
        unit = METRICS["tpa"].unit_for(leader.area_unit)
        said.append(f"By {unit} (tpa), the winner is another: {by_area.design}.")
    return said
