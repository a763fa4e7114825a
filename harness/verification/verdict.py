"""Holds what a core did in one case against what it should have done."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from cipherbench.flows.simulator.simulation import Trace, Transfers
from cipherbench.harness.verification.operations import Case, Operation
from cipherbench.harness.verification.protocol import Expected, ExpectedWords, Placed, Protocol
from cipherbench.harness.verification.timing import Observed

Symptom = Literal["accepted forgery", "wrong answer", "not refused", "leak", "hang"]
_ANSWER = ("data", "tag", "digest")


class Fault(NamedTuple):
    symptom: Symptom
    text: str


# Words that were made up cannot show that an answer is wrong.
_UNCHECKED = Fault(
    "hang", "it cannot be checked, as the core gave no whole answer when first asked"
)


def observe(protocol: Protocol, case: Case, planned: Sequence[Placed], trace: Trace) -> Observed:
    """Gives each operation its output words, and the framing that the core chose for them."""
    trace = protocol.with_ends(trace)
    words, end_bit = trace.transfers[protocol.output.name], protocol.end_bit
    ends = iter([at + 1 for at, word in enumerate(words.values) if word >> (end_bit or 0) & 1])
    placed, outputs, start = [], [], 0
    for operation, (exchange, starts) in zip(case.operations, planned, strict=True):
        end = start + len(exchange.outputs) if end_bit is None else next(ends, len(words))
        outputs.append(words[start:end])
        placed.append(Placed(protocol.as_framed(operation, exchange, outputs[-1].values), starts))
        start = end
    return Observed(placed, outputs, trace)


def find_faults(protocol: Protocol, case: Case, observed: Observed) -> dict[int, Fault]:
    """By the index of the operation, with accepted forgeries first.

    What goes wrong after the last operation counts with that.
    """
    placed, outputs, trace = observed
    faults = dict(_accepted_forgeries(protocol, case, observed))
    for index, (operation, words) in enumerate(zip(case.operations, outputs, strict=True)):
        if trace.ending == "unsteady":
            words = words[: sum(word.moved < trace.cycle for word in words)]
        fault = _early_input(operation, placed[index], trace) or _operation_fault(
            protocol, operation, placed[index].exchange.outputs, words, trace
        )
        if fault:
            faults.setdefault(index, fault)
    for index, fault in faults.items():
        if _is_made_up(case.operations[index]) and fault.symptom == "wrong answer":
            faults[index] = _UNCHECKED
    faults = {
        index: Fault(symptom, f"operation {index + 1} ({case.operations[index]}): {text}")
        for index, (symptom, text) in faults.items()
    }
    last, extra = len(outputs) - 1, trace.transfers[protocol.output.name][sum(map(len, outputs)) :]
    if extra:
        text = f"extra output in cycle {extra[0].moved}: {protocol.show(extra[0].value)}"
        faults.setdefault(last, Fault("wrong answer", text))
    if not _is_done(protocol, placed, trace):
        faults.setdefault(last, _stoppage(protocol, trace))
    return faults


def find_leak(protocol: Protocol, trace: Trace, twin: Trace) -> Fault | None:
    """The traces are of one case under two different keys and messages."""
    for cycle, word in trace.idle_output.items():
        if (other := twin.idle_output.get(cycle, word)) != word:
            return Fault(
                "leak",
                f"in cycle {cycle} {protocol.output.name}_valid is low, and the output depends on "
                f"a secret: it is {protocol.show(word)}, and {protocol.show(other)} under another "
                "key and message",
            )
    return None


def _accepted_forgeries(
    protocol: Protocol, case: Case, observed: Observed
) -> Iterator[tuple[int, Fault]]:
    """Goes by the verdicts alone, so that no other fault hides one or passes for one."""
    operations, (placed, _, trace) = case.operations, observed
    if all(operation.outcome != "forged" for operation in operations):
        return
    words, start = trace.transfers[protocol.output.name], 0
    verdicts = [at for at, word in enumerate(words.values) if protocol.verdict(word) is not None]
    for index, at in enumerate(verdicts[: len(operations)]):
        word, owners = words[at], [index]
        if trace.ending == "unsteady" and word.moved >= trace.cycle:
            # Verdicts may have been lost, so it may be that of any later operation that has ended.
            later = range(index + 1, len(operations))
            owners += [i for i in later if _was_taken(placed[i], trace, word.shown)]
        if protocol.verdict(word.value) and all(operations[i].outcome == "forged" for i in owners):
            *_, wanted = placed[index].exchange.outputs
            text = (
                f"a forgery was not rejected: output word {at - start} ({wanted.role}) in cycle "
                f"{word.moved} is {protocol.show(word.value)}, "
                f"and should be {protocol.show(wanted.value)}"
            )
            yield index, Fault("accepted forgery", text)
        start = at + 1


def _was_taken(placed: Placed, trace: Trace, cycle: int) -> bool:
    """All of an operation's input had moved by that cycle."""
    for name, words in placed.exchange.inputs.items():
        moved, last = trace.transfers[name], placed.starts[name] + len(words) - 1
        if len(moved) <= last or moved[last].moved > cycle:
            return False
    return True


def _is_done(protocol: Protocol, placed: Sequence[Placed], trace: Trace) -> bool:
    """Where it counts words, the simulator waits in vain for words that a core may leave out."""
    if trace.ending == "hang" and protocol.end_bit != protocol.output.end_bit:
        return all(_was_taken(each, trace, trace.cycle) for each in placed)
    return trace.ending == "done"


def _early_input(operation: Operation, placed: Placed, trace: Trace) -> Fault | None:
    if not operation.key_comes_late:
        return None
    firsts = {
        name: word.moved
        for name, start in placed.starts.items()
        for word in trace.transfers[name][start : start + 1]
    }
    for name, cycle in firsts.items():
        if cycle < firsts.get("key", trace.cycle):
            return Fault(
                "not refused", f"it took a word on {name}_data in cycle {cycle}, with no key"
            )
    return None


def _operation_fault(
    protocol: Protocol,
    operation: Operation,
    expected: ExpectedWords,
    words: Transfers,
    trace: Trace,
) -> Fault | None:
    if words.values == expected.values:
        return None
    end_bit, is_refused = protocol.end_bit, operation.outcome == "refused"
    symptom: Symptom = "not refused" if is_refused else "wrong answer"
    ended = bool(words) and end_bit is not None and bool(words.values[-1] >> end_bit & 1)
    wanted_words = list(expected)
    pairs = list(enumerate(zip(wanted_words, words.values, strict=False)))
    if ended and (
        # A core may hold back the plaintext of a forgery, so only its last word counts.
        operation.outcome == "forged" or (is_refused and protocol.verdict(words.values[-1]))
    ):
        pairs = [(len(words) - 1, (wanted_words[-1], words.values[-1]))]
    elif operation.outcome == "forged":
        pairs = []
    for index, (wanted, word) in pairs:
        is_last = ended and index == len(words) - 1
        if not (wanted._replace(match="exact") if is_last else wanted).allows(word):
            if wanted.role in operation.assumed:
                return _UNCHECKED
            return Fault(
                symptom,
                f"{'it was not refused as it must be: ' * is_refused}output word {index} "
                f"({wanted.role}) in cycle {words[index].moved} is {protocol.show(word)}, "
                + _instead(protocol, operation, wanted),
            )
    # A core may hold back what it will not vouch for, so only the most words are known then.
    most = "at most " * (operation.outcome != "success")
    count = "" if "header" in operation.assumed else f" of {most}{len(expected)}"
    if len(words) > len(expected):
        text = f"extra output: {len(words)} words, where there should be {most}{len(expected)}"
        return Fault(symptom, text) if count else _UNCHECKED
    if not ended and (len(words) < len(expected) or end_bit is not None):
        stoppage = _stoppage(protocol, trace)
        text = f"after {len(words)}{count} output words, {stoppage.text}"
        return stoppage._replace(text=text)
    return None


def _is_made_up(operation: Operation) -> bool:
    return bool(operation.assumed) and operation.mode == "decrypt"


def _instead(protocol: Protocol, operation: Operation, wanted: Expected) -> str:
    """What a wrong word should have been, as far as that is known."""
    if wanted.match == "any":
        return "which ends the output too early"
    value = protocol.show(wanted.value)
    if operation.self_answered and operation.mode != "decrypt" and wanted.role in _ANSWER:
        return f"and was {value} in the core's first answer"
    digits, space, remark = value.partition(" ")
    free = f"{wanted.ignored:0{len(digits)}X}"[-len(digits) :]
    digits = "".join(
        "X" if mask == "F" else digit for digit, mask in zip(digits, free, strict=True)
    )
    return f"and should be {digits}{space}{remark}"


def _stoppage(protocol: Protocol, trace: Trace) -> Fault:
    if trace.ending == "hang":
        since = trace.cycle - trace.patience
        text = f"the core hangs: no word moved for {trace.patience:,} cycles from cycle {since}"
        return Fault("hang", text)
    text = f"extra output does not stop (cycle {trace.cycle})"
    if trace.ending == "unsteady":
        name = protocol.output.name
        text = f"a word was changed or lost in cycle {trace.cycle}, while {name}_ready was low"
    return Fault("wrong answer", text)
