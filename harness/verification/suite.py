"""All of a design's cases as one simulation, and the report on it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from cipherbench.db.records import LongRate, Timing
from cipherbench.flows.simulator import read_traces, write_script
from cipherbench.harness.design import Design
from cipherbench.harness.errors import InputError, unknown
from cipherbench.harness.verification import cases, timing
from cipherbench.harness.verification.full_block import BlockProtocol, LineProtocol
from cipherbench.harness.verification.kat import KnownAnswer, read_known_answers
from cipherbench.harness.verification.lwc import LwcProtocol
from cipherbench.harness.verification.operations import Case, Operations
from cipherbench.harness.verification.protocol import Placed, Protocol
from cipherbench.harness.verification.verdict import find_fault, split_output


class Failure(NamedTuple):
    case: Case
    fault: str

    def __str__(self) -> str:
        return f"case {self.case.name}, {self.fault}"


@dataclass(frozen=True)
class Report:
    passed: Counter[str]
    """Cases, by group."""
    skipped: int
    failures: Sequence[Failure]
    timings: Sequence[Timing]
    """Empty if any case failed."""
    rates: Sequence[LongRate]

    @property
    def summary(self) -> str:
        groups = Counter(failure.case.group for failure in self.failures)
        counts = ", ".join(f"{count} {group}" for group, count in groups.items())
        return f"{self.failures[0]} (failed cases: {counts})"


def protocol_of(design: Design) -> Protocol:
    table, algorithm = design.table, design.algorithm.table
    if algorithm.expands and (table.interface == "full-block" or design.limits.restricts_length):
        raise InputError(
            f"{design.file}: {design.name}: an algorithm that expands needs the lwc or caesar "
            "interface, and must take messages of every length"
        )
    if (table.interface == "full-block") != (algorithm.kind == "block"):
        if algorithm.kind == "aead" and design.limits.min_blocks == design.limits.max_blocks:
            return LineProtocol(table.width, algorithm.key_bits, algorithm.nonce_bits)
        raise InputError(
            f"{design.file}: {design.name}: the full-block interface is for block ciphers, which "
            "have no other, and for line engines, whose min_blocks and max_blocks are equal"
        )
    if algorithm.kind == "block":
        return BlockProtocol(table.width, algorithm.key_bits, table.decrypts)
    own_cuts = algorithm.block_bytes if algorithm.expands else None
    return LwcProtocol(table.width, design.key_width, algorithm.kind == "aead", own_cuts)


class Suite:
    def __init__(self, design: Design, only: Path | None = None, seed: int = 0) -> None:
        """With `only`, the suite is that file's known answers and nothing else."""
        self._design = design
        self._protocol = protocol_of(design)
        make = Operations(design, Random(seed))
        path = only or design.algorithm.vectors
        records = read_known_answers(path, design.algorithm.table.kind)
        accepted = [record for record in records if cases.accepts(make, record)]
        self._skipped = len(records) - len(accepted)
        _check_records(make, path, accepted, len(records))
        planned = [cases.known_answer_case(make, record) for record in accepted]
        self._probes: list[timing.Probe] = []
        if only is None:
            _check_model(make, path, accepted)
            planned += cases.generated_cases(make, [s.name for s in self._protocol.streams])
            self._probes = list(timing.probes(make))
            planned += [case for probe in self._probes for case in (probe.alone, probe.series)]
        if not design.table.reuses_key:
            planned = [
                replace(case, operations=tuple(replace(op, new_key=True) for op in case.operations))
                for case in planned
            ]
        self._cases = planned
        self._encoded = [self._protocol.encode(case) for case in planned]
        # The longest jobs start first, so that the lanes finish together.
        self._order = sorted(range(len(planned)), key=lambda i: -self._words(i))
        self.script = write_script(
            self._protocol.streams, [self._encoded[i][0] for i in self._order]
        )

    def _words(self, index: int) -> int:
        return sum(map(len, self._encoded[index][0].inputs.values()))

    def job_of(self, case_name: str) -> int:
        jobs = {self._cases[index].name: job for job, index in enumerate(self._order)}
        if case_name not in jobs:
            raise unknown("case", case_name, jobs)
        return jobs[case_name]

    def judge(self, log: bytes) -> Report:
        traces = dict(zip(self._order, read_traces(log, self._protocol.streams), strict=True))
        passed: Counter[str] = Counter()
        failures, observed = [], {}
        for index, case in enumerate(self._cases):
            planned, trace = self._encoded[index][1], traces[index]
            outputs = split_output(self._protocol, planned, trace)[:-1]
            placed = [
                Placed(self._protocol.as_framed(op, exchange, [w.value for w in words]), starts)
                for op, (exchange, starts), words in zip(
                    case.operations, planned, outputs, strict=True
                )
            ]
            if fault := find_fault(self._protocol, case, placed, trace):
                failures.append(Failure(case, fault))
                continue
            passed[case.group] += 1
            observed[case.name] = timing.Observed(placed, outputs, trace)
        timings = [] if failures else timing.read_timings(self._design, self._probes, observed)
        rates = timing.long_rates(self._design, timings)
        return Report(passed, self._skipped, failures, timings, rates)


def _check_records(
    make: Operations, path: Path, records: Sequence[KnownAnswer], total: int
) -> None:
    if not records:
        raise InputError(
            f"none of the {total} records in {path} is within the limits of {make.design.name}"
        )
    for record in records:
        bits, tag_bits = len(record.answer) * 8, make.algorithm.tag_bits
        if make.algorithm.kind == "hash" and bits != tag_bits:
            raise InputError(f"{path}:{record.line}: MD has {bits} bits, and needs {tag_bits}")
        if len(record.answer) < make.algorithm.tag_bytes:
            raise InputError(f"{path}:{record.line}: CT is shorter than a tag")


def _check_model(make: Operations, path: Path, records: Sequence[KnownAnswer]) -> None:
    for record in records:
        if make.model_answer(record) != record.answer:
            raise InputError(f"{path}:{record.line}: the model gives another answer")
