"""Places labels beside points, so that no label or leader line covers another, or any point."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import cos, dist, hypot, inf, pi, sin
from typing import NamedTuple

Point = tuple[float, float]

MARKER_RADIUS = 5.0
_DISTANCES = (6, 10, 16, 24, 33, 44, 57, 72, 90)
# Beside the point reads best, then above and below, then the diagonals.
_SIXTEENTHS = (0, 8, 4, 12, 2, 14, 6, 10, 1, 15, 7, 9, 3, 13, 5, 11)
_BESIDE = 11
_CLEARANCE = 3.5
"""Between a leader line and the centre of another point."""


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.bottom < other.top and other.bottom < self.top

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.bottom <= other.bottom and other.top <= self.top

    def nearest(self, point: Point) -> Point:
        return min(max(point[0], self.left), self.right), min(max(point[1], self.bottom), self.top)

    def distance(self, point: Point) -> float:
        x, y = self.nearest(point)
        return hypot(x - point[0], y - point[1])

    def is_cut_by(self, start: Point, end: Point) -> bool:
        if not self.overlaps(_spanned(start, end)):
            return False
        corners = ((x, y) for x in (self.left, self.right) for y in (self.bottom, self.top))
        return len({_is_left_of(start, end, corner) for corner in corners}) > 1


class Placement(NamedTuple):
    box: Box
    point: Point
    anchor: Point
    """Where a line from the point meets the label."""
    needs_leader: bool
    """The label is far from its point, or as near to another."""

    def collides_with(self, other: "Placement") -> bool:
        own, theirs = (self.point, self.anchor), (other.point, other.anchor)
        return (
            self.box.overlaps(other.box)
            or self.box.is_cut_by(*theirs)
            or other.box.is_cut_by(*own)
            or (self.point != other.point and _separates(own, theirs) and _separates(theirs, own))
        )


def place_labels(
    points: Sequence[Point], sizes: Sequence[Point], frame: Box, steps: Sequence[Point] = ()
) -> list[Placement | None]:
    """A place for each of the first points, which have sizes; None where there is no room.

    Earlier labels come first, and one moves only to make room for a later one. `steps` are the
    corners of a rising line that labels keep off too.
    """
    lines = [Box(*start, *end) for start, end in pairwise(steps)]
    options = [
        _options(point, size, points, lines, frame)
        for point, size in zip(points, sizes, strict=False)
    ]
    placed: dict[int, Placement] = {}
    for index in range(len(options)):
        placed |= _fitted(index, options, placed)
    return [placed.get(index) for index in range(len(options))]


def _fitted(
    index: int, options: Sequence[Sequence[Placement]], placed: dict[int, Placement]
) -> dict[int, Placement]:
    """The best free place for a label. Failing that, one that frees up if another label moves."""
    blocked: list[tuple[Placement, int]] = []
    for option in options[index]:
        in_the_way = (other for other, place in placed.items() if option.collides_with(place))
        if (first := next(in_the_way, None)) is None:
            return {index: option}
        if next(in_the_way, None) is None:
            blocked.append((option, first))
    elsewhere: dict[int, list[Placement]] = {}
    for option, other in blocked:
        if other not in elsewhere:
            rest = [place for key, place in placed.items() if key != other]
            elsewhere[other] = [o for o in options[other] if not any(map(o.collides_with, rest))]
        if moved := next((o for o in elsewhere[other] if not o.collides_with(option)), None):
            return {index: option, other: moved}
    return {}


def _options(
    point: Point, size: Point, points: Sequence[Point], lines: Sequence[Box], frame: Box
) -> list[Placement]:
    """Places that cover no point or line. Best are those with no leader, then no stranger near."""
    reach = _DISTANCES[-1] + MARKER_RADIUS
    region = _square(point, reach + size[0])
    others = [other for other in points if other != point and region.distance(other) == 0]
    obstacles = [_square(p, MARKER_RADIUS) for p in (point, *others)]
    obstacles += filter(region.overlaps, lines)
    # No line can avoid a point whose marker overlaps its own.
    apart = [_square(p, _CLEARANCE) for p in others if 1.5 * _CLEARANCE < dist(point, p) < reach]
    found: list[tuple[bool, bool, Placement]] = []
    for box in _around(point, size):
        if frame.holds(box) and not any(map(box.overlaps, obstacles)):
            anchor, gap = box.nearest(point), box.distance(point)
            if not any(marker.is_cut_by(point, anchor) for marker in apart):
                stranger = min(map(box.distance, others), default=inf)
                led = gap > _BESIDE or stranger < gap + MARKER_RADIUS
                # A shorter leader would hide behind the marker.
                if not led or gap > 1.8 * MARKER_RADIUS:
                    found.append((led, stranger < _BESIDE, Placement(box, point, anchor, led)))
    return [option for *_, option in sorted(found, key=lambda entry: entry[:2])]


def _around(point: Point, size: Point) -> Iterator[Box]:
    width, height = size
    for distance in _DISTANCES:
        for sixteenths in _SIXTEENTHS:
            across, up = cos(sixteenths * pi / 8), sin(sixteenths * pi / 8)
            left = point[0] + distance * across - width * _share(across)
            bottom = point[1] + distance * up - height * _share(up)
            yield Box(left, bottom, left + width, bottom + height)


def _share(direction: float) -> float:
    """How much of a label lies before its anchor."""
    return 0.5 if abs(direction) < 0.1 else float(direction < 0)


def _square(centre: Point, radius: float) -> Box:
    return Box(centre[0] - radius, centre[1] - radius, centre[0] + radius, centre[1] + radius)


def _spanned(start: Point, end: Point) -> Box:
    (left, right), (bottom, top) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return Box(left, bottom, right, top)


def _is_left_of(start: Point, end: Point, point: Point) -> bool:
    return (end[0] - start[0]) * (point[1] - start[1]) > (end[1] - start[1]) * (point[0] - start[0])


def _separates(line: tuple[Point, Point], ends: tuple[Point, Point]) -> bool:
    return _is_left_of(*line, ends[0]) != _is_left_of(*line, ends[1])
