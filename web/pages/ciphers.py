"""A page for each cipher, and their index."""

import re
from collections.abc import Mapping, Sequence
from operator import attrgetter

from flask import Blueprint, Response, abort, render_template

from cipherbench.db.errors import FilterError
from cipherbench.db.figures.criteria import parse_criteria
from cipherbench.db.figures.summary import FIELDS
from cipherbench.db.ranking import rank
from cipherbench.db.storage.archive import Candidate
from cipherbench.db.storage.listing import Standing
from cipherbench.db.views.details import design_facts
from cipherbench.db.views.exports import as_data
from cipherbench.web import query
from cipherbench.web.downloads import download
from cipherbench.web.plots.canvas import Plot
from cipherbench.web.plots.scatter import scatter
from cipherbench.web.source import source

routes = Blueprint("ciphers", __name__)

_FIGURES = (
    *("logic", "throughput_mbps", "tp_logic", "area", "fmax_mhz", "bits_per_cycle", "latency_ns"),
    "energy_pj_per_bit",
)
_EVERY_DESIGN = {"each": True, "full_block": True, "hard_blocks": True}


def _by_cipher() -> Mapping[str, Standing]:
    groups: dict[str, Standing] = {}
    for entry in source().archive.listing().current(source().staleness()):
        groups.setdefault(entry[0].cipher, []).append(entry)
    return dict(sorted(groups.items(), key=lambda group: group[0].casefold()))


def _requested() -> Standing:
    if not (name := query.value("cipher")):
        raise FilterError("cipher", "name a cipher")
    groups = _by_cipher()
    alike = (own for cipher, own in groups.items() if cipher.casefold() == name.casefold())
    return groups.get(name) or next(alike, None) or abort(404, f"{name!r} has no result.")


@routes.get("/ciphers")
def page() -> str:
    archive = source().archive
    if not query.value("cipher"):
        return render_template("cipher_index.html", listing=archive.listing(), ciphers=_by_cipher())
    standing = _requested()
    cipher = standing[0][0].cipher
    results = archive.results([summary.id for summary, _ in standing])
    candidates = [
        Candidate(summary.id, result, why, False)
        for (summary, why), result in zip(standing, results, strict=True)
    ]
    # The last one describes its design and its algorithm: measured if any is, and the newest.
    described = sorted(results, key=lambda r: (r.origin != "imported", r.created))
    by_target: dict[str, Standing] = {}
    for entry in standing:
        by_target.setdefault(entry[0].target, []).append(entry)
    return render_template(
        "cipher.html",
        cipher=cipher,
        versions=[
            other for other in _by_cipher() if other != cipher and _family(other) == _family(cipher)
        ],
        algorithms=dict(sorted({r.facts.algorithm: r for r in described}.items())),
        designs=dict(sorted({r.design: r for r in described}.items())),
        design_facts=design_facts,
        about=source().about,
        by_target=by_target,
        fields=FIELDS,
        figures=_FIGURES,
        plots={target: _trade_offs(candidates, target) for target in by_target},
    )


def _family(cipher: str) -> str:
    """An earlier version of a cipher has a name such as "Ascon v1.2"."""
    return re.sub(r" v[\d.]+$", "", cipher)


def _trade_offs(
    candidates: Sequence[Candidate], target: str
) -> list[tuple[Plot, dict[str, object]]]:
    """The plot of each kind of the cipher's designs, with the query that draws it."""
    listing, found = source().archive.listing(), []
    for kind in dict.fromkeys(candidate.result.facts.kind for candidate in candidates):
        fields = {"target": target, "kind": kind, "cipher": candidates[0].result.facts.cipher}
        criteria = parse_criteria(fields | _EVERY_DESIGN, listing.routed)
        ranking = rank(candidates, criteria)
        mixed = len({row.as_published for row in ranking.rows}) > 1
        looks = {"rivals": "true", "colour": "cores" if mixed else None}
        if drawn := scatter(ranking):
            found.append((drawn, query.query_of(criteria, listing) | looks))
    return found


@routes.get("/ciphers.<any(csv, json):extension>")
def data(extension: str) -> Response:
    standing, values = _requested(), attrgetter(*FIELDS)
    records = ((*values(summary), why) for summary, why in standing)
    text = as_data(extension, [*FIELDS, "left_out"], records)
    return download(text, extension, "designs", standing[0][0].cipher)
