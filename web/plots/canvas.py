"""What the plots share: their look, and their way to SVG and PDF."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from math import log10
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from matplotlib import style as styles
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from cipherbench.db.views.text import printable

FileType = Literal["svg", "pdf"]

WIDTH_INCHES = 5.4
THEMED = "themed"
"""An SVG whose URL ends in this fragment follows the reader's dark mode. Otherwise it is white."""
PAPER, INK, QUIET, GRID = "#ffffff", "#1c2530", "#5b6672", "#e0e4e8"
FAINT = "#aab3bc"
_SERIES = {
    "#0067a5": "#6cb6f0",
    "#c14f00": "#ff9a57",
    "#007a59": "#4fd1a9",
    "#a3437c": "#eb9ac9",
    "#8a6700": "#e8c655",
    "#5a4fb8": "#b0a8ff",
    "#3d4650": "#cfd6dd",
}
_DARK = {PAPER: "#14191f", INK: "#e3e8ee", QUIET: "#a2adb9", GRID: "#2b343e", FAINT: "#59646f"}
_DARK |= _SERIES
# The two counts share no factor, so 56 series have a look each.
_MARKERS = "osD^vP<>"
_DASHES = ("-", "--", "-.", ":")
_LABEL_CHARACTERS = 36
_SVG = "http://www.w3.org/2000/svg"
_SETTINGS = {
    "font.size": 8.5,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "text.parse_math": False,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
    "axes.edgecolor": QUIET,
}
# Matplotlib's settings are global, and the server has threads.
_DRAWING = threading.Lock()

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")


class Style(NamedTuple):
    colour: str
    marker: str
    dashes: str


def style(index: int) -> Style:
    """The look of a series. Its marker changes too, so that colour is never the only cue."""
    colours = list(_SERIES)
    return Style(
        colours[index % len(colours)],
        _MARKERS[index % len(_MARKERS)],
        _DASHES[index % len(_DASHES)],
    )


class Canvas:
    def __init__(self) -> None:
        self.figure = Figure(figsize=(WIDTH_INCHES, 4), layout="constrained")
        self.links: dict[str, tuple[str, str]] = {}

    def link(self, artist: Artist, result_id: str, tooltip: str) -> None:
        name = f"link-{len(self.links)}"
        artist.set_gid(name)
        self.links[name] = result_id, printable(tooltip)


class Plot(NamedTuple):
    description: str
    height_inches: float
    draw: Callable[[Canvas], None]

    def render(self, file_type: FileType, address: Callable[[str], str] | None = None) -> bytes:
        """Draws the plot as a file. `address` gives a result's URL, from its id."""
        output = io.BytesIO()
        with _DRAWING, styles.context(["default", _SETTINGS]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            canvas = Canvas()
            canvas.figure.set_figheight(self.height_inches)
            self.draw(canvas)
            undated = {"Date": None} if file_type == "svg" else {"CreationDate": None}
            canvas.figure.savefig(output, format=file_type, metadata={"Creator": None, **undated})
        if file_type == "pdf":
            return output.getvalue()
        return _finish_svg(output.getvalue(), self.description, canvas, address)


def _finish_svg(
    svg: bytes, description: str, canvas: Canvas, address: Callable[[str], str] | None
) -> bytes:
    root = ElementTree.fromstring(svg)
    root.set("id", THEMED)
    for group in list(root.iter(f"{{{_SVG}}}g")):
        if address and (link := canvas.links.get(group.get("id", ""))):
            result_id, tooltip = link
            group.tag = f"{{{_SVG}}}a"
            group.attrib |= {"href": address(result_id), "target": "_top"}
            group.insert(0, _element("title", tooltip))
    rules = "".join(
        f'svg:target [style*="{part}: {light}"]{{{part}:{dark}!important}}'
        for light, dark in _DARK.items()
        for part in ("fill", "stroke")
    )
    rules += f"svg:target{{background:{_DARK[PAPER]}}}"
    root.insert(0, _element("style", f"@media (prefers-color-scheme: dark){{{rules}}}"))
    root.insert(0, _element("desc", printable(description)))
    finished: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return finished


def _element(tag: str, text: str) -> ElementTree.Element:
    element = ElementTree.Element(f"{{{_SVG}}}{tag}")
    element.text = text
    return element


def label(name: str) -> str:
    """Cut in the middle if it is long, since designs differ most at their ends."""
    text, half = printable(name), _LABEL_CHARACTERS // 2
    return text if len(text) <= _LABEL_CHARACTERS else f"{text[: half - 1]}…{text[-half:]}"


def log_span(
    values: Sequence[float], below: float = 0.1, above: float = 0.1
) -> tuple[float, float]:
    """With margins, as shares of the values' span. Most of a decade at least, to have ticks."""
    low, high = log10(min(values)), log10(max(values))
    span = high - low
    least = (0.8 - span) / 2
    return 10 ** (low - max(below * span, least)), 10 ** (high + max(above * span, least))


def plain_log_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 3000 * low else (1,)))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.10g}"))
    axis.set_minor_formatter(ticker.NullFormatter())
