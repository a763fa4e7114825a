"""The site's routes."""

from collections.abc import Callable, Sequence
from typing import get_args

from flask import Flask, Response, abort, jsonify, render_template, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from cipherbench.db import ranking
from cipherbench.db.columns import columns, marks, notes
from cipherbench.db.errors import StoreError
from cipherbench.db.records import Kind, Result
from cipherbench.db.rows import METRIC_NAMES, Criteria, Size

Results = Callable[[], Sequence[Result]]
StalenessCheck = Callable[[], ranking.Staleness]
"""Both are called for each page, so that the site follows a run that is going on."""

_FILTERS = ("target", "kind", "by", "size", "operation", "each", "full_block", "restricted")
# The plot carries its styles in attributes.
_POLICY = "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self'; form-action 'self'"


def create_app(results: Results, staleness: StalenessCheck) -> Flask:
    app = Flask(__name__)

    def requested_ranking(stored: Sequence[Result]) -> ranking.Ranking:
        return ranking.rank(stored, _criteria(stored), staleness())

    @app.get("/")
    def rankings() -> str:
        stored = results()
        table = requested_ranking(stored)
        return render_template(
            "rankings.html",
            empty=not stored,
            ranking=table,
            columns=columns(table.rows),
            marks=marks,
            notes=notes(table.rows),
            plottable=any(row.throughput_mbps and row.area for row in table.rows),
            query={name: request.args[name] for name in _FILTERS if name in request.args},
            targets=sorted({table.criteria.target, *(result.target for result in stored)}),
            kinds=get_args(Kind),
            sizes=get_args(Size),
            metrics={"": "the target's default", **METRIC_NAMES},
        )

    @app.get("/rankings.json")
    def rankings_json() -> Response:
        return jsonify([row.model_dump(mode="json") for row in requested_ranking(results()).rows])

    @app.get("/plot.svg")
    def plot() -> Response:
        from cipherbench.web.plot import throughput_against_area

        svg = throughput_against_area(requested_ranking(results()).rows)
        return Response(svg, mimetype="image/svg+xml")

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[str, int]:
        page = render_template("error.html", title=error.name, message=error.description)
        return page, error.code or 500

    @app.errorhandler(StoreError)
    def unreadable(error: StoreError) -> tuple[str, int]:
        return render_template("error.html", title="No results", message=str(error)), 500

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return app


def _criteria(stored: Sequence[Result]) -> Criteria:
    given = {name: request.args[name] for name in _FILTERS if request.args.get(name)}
    target = given.get("target", Criteria().target)
    if target not in {Criteria().target, *(result.target for result in stored)}:
        abort(400, f"target: there are no results for {target!r}")
    try:
        return Criteria.model_validate({"by": ranking.default_metric(stored, target)} | given)
    except ValidationError as error:
        fault = error.errors()[0]
        abort(400, f"{fault['loc'][0]}: {fault['msg']}")
