"""The rankings, with their plots."""

from flask import Blueprint, Response, abort, render_template

from cipherbench.db import ranking as ranked
from cipherbench.db.errors import FilterError
from cipherbench.db.storage.listing import ResultListing
from cipherbench.db.views.columns import columns, notes, share_columns
from cipherbench.db.views.dead_ends import dead_end
from cipherbench.db.views.exports import Format, export_rows
from cipherbench.db.views.latex import usual_keys
from cipherbench.db.views.outcome import hidden_results, outcome
from cipherbench.web import query
from cipherbench.web.citation import citation
from cipherbench.web.downloads import download, name_of_ranking, picture
from cipherbench.web.links import link
from cipherbench.web.plots.ranking_plots import PLOTS, plot_named
from cipherbench.web.plots.scatter import COLOURINGS
from cipherbench.web.ranking_form import RankingForm
from cipherbench.web.source import kept_rows, source

routes = Blueprint("rankings", __name__)

_FORMATS: dict[str, Format] = {"csv": "csv", "json": "json", "md": "md", "tex": "latex"}
_IN_THE_DESIGN_CELL = (
    *("rank", "design", "algorithm", "bits", "security", "conformance", "origin", "author"),
)
_MOST_COLUMNS = 50


def _requested() -> ranked.Ranking:
    archive, stale = source().archive, source().staleness()
    criteria = query.requested_criteria(archive.listing())
    return ranked.rank(archive.candidates(stale, criteria.target, criteria.kind), criteria)


def _colouring() -> str:
    if (colour := query.value("colour", "cipher")) not in COLOURINGS:
        raise FilterError("colour", f"choose from {', '.join(COLOURINGS)}")
    return colour


@routes.get("/")
def page() -> tuple[str, int]:
    archive, stale = source().archive, source().staleness()
    listing = archive.listing()
    criteria, faults = query.usable_criteria(listing)
    candidates = archive.candidates(stale, criteria.target)
    form, own_query = RankingForm(listing, candidates, criteria), query.query_of(criteria, listing)
    shared = {"listing": listing, "criteria": criteria, "form": form, "query": own_query}
    try:
        form.check_units()
        ranking, colour = ranked.rank(candidates, criteria, kept_rows()), _colouring()
    except FilterError as fault:
        faults.append(fault)
    if faults:
        by_field = {fault.field: fault for fault in faults}
        return render_template("rankings.html", **shared, ranking=None, faults=by_field), 400

    every = columns(ranking.rows)
    # The metric that decides comes first, where a phone shows it too.
    figures = sorted(
        (column for column in every if column.key not in (*_IN_THE_DESIGN_CELL, "range")),
        key=lambda column: column.key != criteria.figure.key,
    )
    plots = sorted(PLOTS, key=lambda name: name != criteria.by)
    hidden = hidden_results(ranking)
    made = [ranking.candidates[row.design].result.created for row in ranking.rows]
    text = render_template(
        "rankings.html",
        **shared,
        **({} if ranking.rows else _way_on(listing, ranking)),
        ranking=ranking,
        faults={},
        columns={column.key: column for column in (*every, *share_columns(ranking.rows))},
        figures=figures,
        in_latex=usual_keys(every, criteria.figure.key),
        outcome=[line for line in outcome(ranking) if line not in hidden],
        notes=[*notes(ranking.rows), *hidden],
        left_out=ranked.by_reason(ranking.left_out),
        switches={ranked.FULL_BLOCK: "full_block", ranked.HARD_BLOCKS: "hard_blocks"},
        plots={name: drawn for name in plots if (drawn := plot_named(name, ranking, colour))},
        colour=colour,
        colourings=COLOURINGS,
        citation=made and citation(ranking.title, max(made), link(".page", **own_query), own_query),
    )
    return text, 200


def _way_on(listing: ResultListing, empty: ranked.Ranking) -> dict[str, object]:
    archive, stale = source().archive, source().staleness
    reasons, nearest = dead_end(empty, lambda: archive.candidates(stale()), kept_rows())
    address = nearest and link(".page", **query.query_of(nearest, listing))
    return {"reasons": reasons, "nearest": nearest, "nearest_link": address}


@routes.get("/rankings.<any(csv, json, md, tex):extension>")
def data(extension: str) -> Response:
    ranking = _requested()
    text = export_rows(
        _FORMATS[extension],
        ranking.rows,
        ranking.title,
        ranking.left_out,
        outcome(ranking),
        deciding=ranking.criteria.figure.key,
        chosen=query.values("column", _MOST_COLUMNS),
    )
    return download(text, extension, "ranking", *name_of_ranking(ranking))


@routes.get("/plot.<any(svg, pdf):extension>")
def plot(extension: str) -> Response:
    name = query.value("plot", "scatter")
    if name not in PLOTS:
        raise FilterError("plot", f"choose from {', '.join(PLOTS)}")
    ranking, colour = _requested(), _colouring()
    if (rivals := query.value("rivals", "false")) not in ("true", "false"):
        raise FilterError("rivals", "choose from true, false")
    drawn = plot_named(name, ranking, colour, rivals == "true") or abort(
        404, "This ranking has nothing for that plot."
    )
    return picture(drawn, extension, name, colour * (colour != "cipher"), *name_of_ranking(ranking))
