"""Keeps two versions of an algorithm from shipping under one name.

Each project's vectors have keys of their own, so they cannot be compared. The cores themselves
are therefore asked for their answers to one fixed input.
"""

import asyncio
from collections.abc import Sequence
from random import Random

from cipherbench.db.records import DesignFacts
from cipherbench.flows.digest import digest
from cipherbench.flows.errors import FlowError
from cipherbench.flows.simulator import simulation
from cipherbench.harness.designs.design import Design
from cipherbench.harness.errors import InputError
from cipherbench.harness.running import labels
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.vectors.nist import KnownAnswer
from cipherbench.harness.verification.batch import Batch
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.verification.operations import Case, Operations
from cipherbench.harness.verification.ports import check_ports
from cipherbench.harness.verification.suite import Suite

# Several blocks and a part of one, for most algorithms. A change would make stored digests useless.
_AD_BYTES, _MESSAGE_BYTES = 67, 69


def answer_digest(design: Design, runner: Runner) -> str | None:
    """None if our model verifies the core, or if the core gives no answer to that input."""
    table = design.algorithm.table
    ad_bytes = _AD_BYTES * (table.kind == "aead")
    if design.algorithm.has_model or not design.limits.accepts(ad_bytes, _MESSAGE_BYTES):
        return None
    sizes = _MESSAGE_BYTES, 0, table.key_bits // 8, table.nonce_bits // 8, ad_bytes
    record = KnownAnswer(0, *(bytes(at % 256 for at in range(size)) for size in sizes))
    make, suite = Operations(design, Random(0)), Suite(design)
    question = make.answered_by_core(make.from_record(record))
    case = Case("identity", "sequence", (question,), powers_up_at_zero=True)
    batch = Batch(suite.protocol, suite.wiring, [case])

    async def simulated() -> bytes:
        steps = DesignSteps(runner, design.name, design.sources())
        gates = await steps.rtl_gates()
        check_ports(design, gates, suite.protocol.streams, suite.wiring)
        step = simulation.simulation_step(gates, batch.script())
        return (await steps.run(step, labels.ASK))[simulation.TRANSFERS]

    try:
        ((observed, _),) = batch.outcomes(asyncio.run(simulated()))
    except (FlowError, InputError):
        return None  # Its build fails too, and says why.
    answer = suite.protocol.answer(observed.outputs[0].values)
    return digest(answer) if answer else None


def refuse_namesake(
    own: DesignFacts, answer: str | None, others: Sequence[tuple[DesignFacts, str | None]]
) -> None:
    """Raises if one of the others, each with its answer, has only the algorithm's name."""
    for other, its_answer in others:
        if other.algorithm != own.algorithm:
            continue
        sizes = ("kind", "key_bits", "nonce_bits", "tag_bits")
        differences = [key for key in sizes if getattr(other, key) != getattr(own, key)]
        if len({answer, its_answer} - {None}) > 1:
            differences.append("their answers to one input")
        if differences:
            raise InputError(
                f"{own.design} and {other.design} differ in {differences[0]}, so they cannot both "
                f"be {own.algorithm}. Give one of them another algorithm in cores/public.toml"
            )
