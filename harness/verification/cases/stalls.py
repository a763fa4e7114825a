"""Cases in which the host is slow: at random, for long, or in a short rhythm."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import product

from cipherbench.flows.simulator.simulation import Stall
from cipherbench.harness.verification.cases.forgeries import altered
from cipherbench.harness.verification.cases.typical import Typical, brief
from cipherbench.harness.verification.operations import Case, Operation
from cipherbench.harness.verification.protocol import Protocol

FREQUENT, RARE, NEARLY_ALWAYS = Stall(50, 3), Stall(8, 80), Stall(90, 12)
"""A rare stall is long enough to fill a pipeline."""
# Each is longer than a counter of 8 or of 10 bits can count.
_LONG_FOR_EACH_WORD = Stall(pattern="0" * 260 + "1")
_VERY_LONG = Stall(pattern="0" * 1100 + "1" * 1100)
_LONGEST_PERIOD = 5

Traffic = Callable[[], tuple[Operation, ...]]


def random_stalls(name: str, protocol: Protocol, traffic: Traffic) -> Iterator[Case]:
    streams = [stream.name for stream in protocol.streams]
    for stalled in [*([stream] for stream in streams), streams]:
        label = stalled[0] if len(stalled) == 1 else "all"
        for number, stall in enumerate((FREQUENT, RARE, NEARLY_ALWAYS) * 2):
            stalls = dict.fromkeys(stalled, stall)
            yield Case(f"{name}-{label}-{number}", "stall", traffic(), stalls)
    output = protocol.output.name
    yield Case(f"{name}-{output}-very-long", "stall", traffic() + traffic(), {output: _VERY_LONG})


def waiting_receiver(protocol: Protocol, traffic: Traffic) -> Iterator[Case]:
    """The API lets a core wait for ready, so only `strict` asks this."""
    for number, stall in enumerate((Stall(), FREQUENT)):
        stalls = {protocol.output.name: stall._replace(waits_for_valid=True)}
        yield Case(f"stall-ready-waits-for-valid-{number}", "stall", traffic(), stalls)


def long_stalls(protocol: Protocol, typical: Typical) -> Iterator[Case]:
    """Every word of each operation waits."""
    operations = {"forward": [typical.forward], "back": typical.backward, "forged": typical.forged}
    for stream, (name, chosen) in product(protocol.streams, operations.items()):
        for operation in chosen[:1]:
            stalls = {stream.name: _LONG_FOR_EACH_WORD}
            yield Case(f"stall-{stream.name}-long-{name}", "stall", (operation,), stalls)


def waiting_verdicts(protocol: Protocol, known: Iterable[Operation]) -> Iterator[Case]:
    """With no message to hold it up, a verdict is ready while earlier output still waits."""
    empty = (op for op in known if op.mode != "hash" and op.is_genuine and op.tag and not op.data)
    output = protocol.output.name
    for has_ad, op in {bool(op.ad): op for op in empty if not op.result}.items():
        genuine = replace(op if op.mode == "decrypt" else op.reversed(), new_key=True)
        forged, again = altered(genuine, "tag", 0, 0), genuine.reusing_key()
        for number, stall in enumerate((_LONG_FOR_EACH_WORD, _VERY_LONG, NEARLY_ALWAYS)):
            name = f"stall-{output}-verdict-of-{'ad' if has_ad else 'nothing'}-{number}"
            yield Case(name, "stall", (forged, again, forged.reusing_key(), again), {output: stall})


def periodic_stalls(protocol: Protocol, typical: Typical, duration: int) -> Iterator[Case]:
    """Every short pattern in every phase, on the output and on the inputs."""
    sides = {protocol.output.name: [protocol.output], "inputs": list(protocol.inputs)}
    genuine = tuple(op.reusing_key() for op in (typical.forward, *typical.backward))
    # A forgery comes first, where no earlier verdict can be taken for its own.
    firsts = typical.forged or (typical.forward,)
    for number, (pattern, (side, streams)) in enumerate(product(_patterns(), sides.items())):
        operations = (firsts[number // len(sides) % len(firsts)], *genuine)
        stalls = {stream.name: Stall(pattern=pattern) for stream in streams}
        yield brief(Case(f"stall-{side}-pattern-{pattern}", "stall", operations, stalls), duration)


def _patterns() -> Iterator[str]:
    for period in range(2, _LONGEST_PERIOD + 1):
        for pattern in map("".join, product("01", repeat=period)):
            if pattern not in (pattern * 2)[1:-1]:  # or it repeats a shorter one
                yield pattern
