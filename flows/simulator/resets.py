"""Finds the registers of a gate netlist that its reset does not set, and gives some a reset."""

import re
from collections.abc import Collection, Iterator

from cipherbench.flows.simulator.simulation import RESET

_RESET_CYCLES = 2
_LATCH = re.compile(r"^\.latch (\S+) (\S+) (.*?)(\d)$", re.MULTILINE)
_GATE = re.compile(r"^\.names (.*)\n((?:[-01 ]+\n)*)", re.MULTILINE)


def register_of(bit: str) -> str:
    return re.sub(r"\[\d+\]$", "", bit)


class ResetlessRegisters:
    def __init__(self, blif: bytes, reset_level: int) -> None:
        self._text, self._level = blif.decode("latin-1"), str(reset_level)
        inputs = {q: d for d, q, *_ in _LATCH.findall(self._text)}
        held: dict[str, str] = {}
        for _ in range(_RESET_CYCLES):
            known = self._constants({RESET: self._level} | held)
            held = {q: known[d] for q, d in inputs.items() if d in known}
        self._bits = inputs.keys() - held.keys()
        self.names = sorted(set(map(register_of, self._bits)))

    def with_reset(self, names: Collection[str]) -> bytes:
        """The netlist in which the reset gives those their initial value, or else zero."""

        def changed(latch: re.Match[str]) -> str:
            d, q, clock, initial = latch.groups()
            if q not in self._bits or register_of(q) not in names:
                return latch[0]
            idle = "10"[int(self._level)]
            rows = f"{idle}1 1\n" + f"{self._level}- 1\n" * (initial == "1")
            return f".names {RESET} {d} {q}$reset\n{rows}.latch {q}$reset {q} {clock}{initial}"

        return _LATCH.sub(changed, self._text).encode("latin-1")

    def _constants(self, given: dict[str, str]) -> dict[str, str]:
        """Each net whose value follows from the given ones."""
        readers: dict[str, list[tuple[list[str], str]]] = {}
        known = dict(given)
        for pins, rows in _GATE.findall(self._text):
            nets = pins.split()
            for net in nets[:-1]:
                readers.setdefault(net, []).append((nets, rows))
            if len(nets) == 1:
                known[nets[0]] = "1" if rows.strip() else "0"
        pending = list(known)
        while pending:
            for (*inputs, output), rows in readers.get(pending.pop(), ()):
                outcomes = set(_matches(rows, [known.get(net) for net in inputs]))
                if output not in known and (True in outcomes or None not in outcomes):
                    known[output] = "1" if True in outcomes else "0"
                    pending.append(output)
        return known


def _matches(rows: str, values: list[str | None]) -> Iterator[bool | None]:
    """For each row of a gate's table, whether the values match it. None if that is open."""
    for row in rows.splitlines():
        pairs = [pair for pair in zip(row.split()[0], values, strict=True) if pair[0] != "-"]
        if any(value not in (wanted, None) for wanted, value in pairs):
            yield False
        else:
            yield all(value for _, value in pairs) or None
