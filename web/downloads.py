"""Responses that are files."""

from flask import Response

from cipherbench.web.links import result_link
from cipherbench.web.plots.canvas import Plot

_TYPES = {
    "csv": "text/csv",
    "json": "application/json",
    "md": "text/markdown",
    "tex": "text/x-tex",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
}


def download(content: str | bytes, extension: str) -> Response:
    return Response(content, mimetype=_TYPES[extension])


def picture(plot: Plot, extension: str) -> Response:
    return download(plot.render("pdf" if extension == "pdf" else "svg", result_link), extension)
