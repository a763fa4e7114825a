"""The papers' printed figures as ratios, for the claims on FPGAs and on standard cells."""

from typing import NamedTuple

from results_evidence import Evidence, Ratio, extreme

from cipherbench.db.views.published import ROUTED_TARGET, PrintedFigure, papers


def published(place: str, name: str) -> PrintedFigure:
    tables = (table for paper in papers() for table in paper.tables if table.place == place)
    return next(figure for table in tables for figure in table.figures if figure.name == name)


def paper_ratio(place: str, name: str, base: str, field: str) -> Ratio:
    over, under = (getattr(published(place, figure), field) for figure in (name, base))
    return Ratio(over / under)


class _Arx(NamedTuple):
    """An algorithm, and its dedicated core in the CoARX paper's Table 4."""

    name: str
    algorithm: str
    gates: int
    throughput_mbps: int

    @property
    def designs(self) -> tuple[str, str]:
        return f"coarx-{self.algorithm}", f"{self.algorithm}-iter"

    @property
    def speed_in_paper(self) -> float:
        """CoARX's throughput over the dedicated core's."""
        return (published("Tables 2 and 3", self.name).throughput_mbps or 0) / self.throughput_mbps

    @property
    def tpa_in_paper(self) -> float:
        return self.speed_in_paper * self.gates / COARX_GATES


COARX_GATES = 95_000
ARX = (
    _Arx("BLAKE-512", "blake512", 79_000, 16_500),
    _Arx("Skein-512", "skein512", 43_130, 6_730),
    _Arx("HC-128", "hc128", 13_660, 12_860),
    _Arx("Salsa20/20", "salsa20", 22_810, 4_670),
    _Arx("ChaCha20", "chacha20", 22_440, 4_670),
)


class Together(NamedTuple):
    """CoARX over the five dedicated cores together."""

    size: Ratio
    efficiency: Ratio
    """Throughput per size, for the algorithm other than BLAKE that suits CoARX least."""


_BUT_BLAKE = [arx for arx in ARX if arx.name != "BLAKE-512"]
_SHARE_IN_PAPER = COARX_GATES / sum(arx.gates for arx in ARX)
TOGETHER_IN_PAPER = Together(
    Ratio(_SHARE_IN_PAPER), Ratio(min(arx.speed_in_paper for arx in _BUT_BLAKE) / _SHARE_IN_PAPER)
)


def together(evidence: Evidence, size: str, target: str = ROUTED_TARGET) -> Together:
    arrays, cores = (
        [evidence.value(arx.designs[side], size, target) or 0 for arx in ARX] for side in (0, 1)
    )
    speeds = [evidence.ratio(*arx.designs, "throughput_mbps", target) for arx in _BUT_BLAKE]
    slowest, share = extreme(min, speeds), max(arrays) / sum(cores) if all(arrays + cores) else None
    efficiency = slowest.value / share if slowest.value and share else None
    return Together(Ratio(share), Ratio(efficiency, slowest.spread))
