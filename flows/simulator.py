"""Plans a run of the netlist simulator, and reads its log.

The simulator drives valid/ready streams. A job is one power-up: a reset, then words on each input
stream. It ends when the expected output has come and the core has had time to add to it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from cipherbench.flows.netlist import CLOCK
from cipherbench.flows.step import Step
from cipherbench.flows.tools import SIMULATOR

RESET = "rst"
PATIENCE = 10_000
"""Cycles in which no word moves that make a hang."""
DRAIN = 400
"""Cycles for which a finished job is watched for extra output."""
TRANSFERS = "transfers.txt"
WAVEFORM = "waveform.vcd"

Ending = Literal["done", "hang", "runaway", "unsteady"]


@dataclass(frozen=True)
class Stream:
    """The ports NAME_valid and NAME_ready, and NAME_FIELD for each field."""

    name: str
    is_input: bool
    fields: tuple[tuple[str, int], ...]
    """(field, bits), from the low end of a word. A field `last` ends a packet."""

    @property
    def bits(self) -> list[str]:
        return [
            f"{self.name}_{name}[{bit}]" if width > 1 else f"{self.name}_{name}"
            for name, width in self.fields
            for bit in range(width)
        ]

    @property
    def end_bit(self) -> int | None:
        """With none, every word is a packet."""
        bits, last = self.bits, f"{self.name}_last"
        return bits.index(last) if last in bits else None


class Word(NamedTuple):
    value: int
    waits: tuple[tuple[str, int], ...] = ()
    """(stream, packets that must have moved on it) before the word is offered."""
    delay: int = 0


class Stall(NamedTuple):
    percent: int = 0
    longest: int = 1


@dataclass(frozen=True)
class Job:
    inputs: Mapping[str, Sequence[Word]]
    packets: int
    """Expected on the output stream."""
    word_limit: int
    stalls: Mapping[str, Stall] = field(default_factory=dict)


class Transfer(NamedTuple):
    shown: int
    """The first cycle in which valid was high. Cycle 0 follows the reset."""
    moved: int
    value: int


@dataclass(frozen=True)
class Trace:
    ending: Ending
    cycle: int
    transfers: Mapping[str, Sequence[Transfer]]


def write_script(streams: Sequence[Stream], jobs: Sequence[Job]) -> bytes:
    index = {stream.name: i for i, stream in enumerate(streams)}
    lines = [f"{CLOCK} {RESET} {PATIENCE} {DRAIN} {len(streams)}"]
    for stream in streams:
        end_bit = -1 if stream.end_bit is None else stream.end_bit
        lines.append(f"{stream.is_input:d} {end_bit} {stream.name}_valid {stream.name}_ready")
        lines.append(f"{len(stream.bits)} {' '.join(stream.bits)}")
    lines.append(str(len(jobs)))
    for job in jobs:
        for stream in streams:
            words = job.inputs.get(stream.name, ())
            percent, longest = job.stalls.get(stream.name, Stall())
            lines.append(f"{percent} {longest} {job.packets} {job.word_limit} {len(words)}")
            for value, waits, delay in words:
                conditions = "".join(f" {index[name]} {count}" for name, count in waits)
                lines.append(f"{value:x} {delay} {len(waits)}{conditions}")
    return "\n".join(lines).encode()


def simulation_step(blif: bytes, script: bytes, traced_job: int | None = None) -> Step:
    traced = () if traced_job is None else (str(traced_job), WAVEFORM)
    return Step(
        name="simulate",
        tool=SIMULATOR,
        args=("netlist.blif", "script.txt", TRANSFERS, *traced),
        files={"netlist.blif": blif, "script.txt": script},
        outputs=(TRANSFERS, *traced[1:]),
    )


def read_traces(log: bytes, streams: Sequence[Stream]) -> list[Trace]:
    """One trace for each job, in the jobs' order."""
    traces = {}
    for line in log.decode().splitlines():
        head, *channels = line.split(";")
        job, ending, cycle = head.split()
        transfers = {}
        for stream, channel in zip(streams, channels, strict=True):
            words = channel.split()
            transfers[stream.name] = [
                Transfer(int(shown), int(moved), int(value, 16))
                for shown, moved, value in zip(words[::3], words[1::3], words[2::3], strict=True)
            ]
        traces[int(job)] = Trace(cast(Ending, ending), int(cycle), transfers)
    return [traces[job] for job in range(len(traces))]
