"""The papers' figures, beside our nearest designs."""

from collections.abc import Mapping

from flask import Blueprint, Response, render_template

from cipherbench.db.views.exports import as_data
from cipherbench.db.views.published import Measured, measured, papers
from cipherbench.web.downloads import download
from cipherbench.web.source import source

routes = Blueprint("published", __name__)


def _ours() -> Mapping[tuple[str | None, str], Measured]:
    return measured(source().archive.candidates(source().staleness()))


@routes.get("/published")
def page() -> str:
    return render_template("published.html", papers=papers(), ours=_ours())


@routes.get("/published.<any(csv, json):extension>")
def data(extension: str) -> Response:
    ours, records = _ours(), []
    for paper in papers():
        for table in paper.tables:
            for figure in table.figures:
                sized = ours.get((figure.nearest, table.area_target))
                routed = ours.get((figure.nearest, table.clock_target))
                counted = routed or sized
                records.append(
                    {"paper": paper.title, "source": paper.citation}
                    | table.model_dump(exclude={"figures", "area_target", "clock_target"})
                    | figure.model_dump()
                    | {
                        "our_area_target": sized and sized.row.target,
                        "our_area": sized and sized.row.area,
                        "our_area_unit": sized and sized.row.area_unit,
                        "our_brams": sized and sized.row.brams,
                        "our_clock_target": routed and routed.row.target,
                        "our_clock_basis": routed and routed.row.clock_basis,
                        "our_fmax_mhz": routed and routed.row.fmax_mhz,
                        "our_throughput_mbps": routed and routed.row.throughput_mbps,
                        "our_latency_cycles": counted and counted.row.latency_cycles,
                        "our_long_at_bytes": routed and routed.row.long_at_bytes,
                        "security_status": counted and counted.row.security_status,
                    }
                )
    return download(
        as_data(extension, list(records[0]), (r.values() for r in records)),
        extension,
        "published figures",
    )
