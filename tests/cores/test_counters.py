"""Every core that ships counts as far as its limit needs.

A design that takes long messages must list its counters here, and so must any register of 9 to 64
bits that can add one to itself. Designs that differ only in their rounds, key length or program are
checked once.
"""

import asyncio
from dataclasses import replace
from fnmatch import fnmatch

import pytest
from counter_checks import (
    LIMIT_REGISTER,
    Counter,
    Registers,
    counter_faults,
    enforced_limit,
    limits_ad,
)

from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.verification.cases.limits import LONGEST_LIMIT_TRIED
from cipherbench.harness.verification.design_steps import DesignSteps
from support import new_runner

OURS = Catalogue().designs
# Verification itself tries the limit of any other design. A block cipher has no messages.
LONG = [
    name
    for name, design in OURS.items()
    if design.algorithm.table.kind != "block"
    and (design.limits.max_bytes is None or design.limits.max_bytes > LONGEST_LIMIT_TRIED)
]
NO_LIMIT = 2**64 - 1
"""The bytes that a design must be able to count if it declares no limit."""

HASH_BYTES = Counter("u_counter.bytes_o", 4, from_bit=2)
ARX_BLOCKS = Counter("sent_group_q", 4 * 64, successor="loaded_group_q")
# A new design needs an entry, with each register that grows with the length of its input.
COUNTERS = {
    "aes*-gcm-iter": [
        Counter("u_keystream.counter_q", 16, beyond=1),
        Counter("u_cipher.words_q", 4, of_ad=True),
    ],
    "aes*-gcm-pipe": [
        Counter("u_counter.count_o", 16, beyond=1),
        Counter("u_blocks.count_o", 16, of_ad=True),
    ],
    "blake512-iter": [HASH_BYTES],
    "skein512-iter": [HASH_BYTES],
    "chacha20-iter": [ARX_BLOCKS],
    "salsa20-iter": [ARX_BLOCKS],
    "chacha20-poly1305-iter": [
        Counter("u_pairs.pair_o", 2 * 64),
        Counter("u_cipher.words_q", 4, of_ad=True),
    ],
    # Its programs count blocks in words of 64 bits, whose carry test_coarx.py tries.
    "coarx-*": [Counter("u_input.count_o", 1)],
    "llama-iter": [Counter("u_guard.index_o", 16)],
    "ocb3-iter": [Counter("high_q", 4 * 16, of_ad=True)],
    "ocb3-pipe": [Counter("high_q", 16 * 16, of_ad=True)],
    # These chain a state or double a mask, and HC-128's place in its tables wraps by design.
    **dict.fromkeys(["aes-lbbb-*", "aes-copa-*", "aes-otr-*", "ascon-aead128-*", "elmd-*"], ()),
    **dict.fromkeys(["hc128-iter", "remus-n2-aes-*"], ()),
}
# They start again with each segment or each set-up, so verification takes them to their ends.
BOUNDED = [
    "u_compressor.step_q",
    "u_expander.count_q",
    "u_feeder.blocks_q",
    "u_framer.words_q",
    "u_keystream.j_q",
    "u_sequencer.counter_q",
]
# The register that is loaded with the limit, and its unit in bytes, where that is not the API's.
OWN_LIMIT_REGISTERS = {"llama-iter": ("u_guard.limit_q", 16)}
# CoARX's limit is no whole number of blocks, so only its README declares it.
UNDECLARED_LIMITS = {"coarx-*": 2**61 - 1}


def entry(table, name, default=None):
    return next((value for pattern, value in table.items() if fnmatch(name, pattern)), default)


@pytest.fixture
def faults_of(shared_workspace):
    def faults(name, *edits, counters=None):
        """An edit is (file, old, new)."""
        design = OURS[name]
        sources = design.sources()
        for file, old, new in edits:
            (found,) = (each for each in sources.files if each.name.endswith(file))
            assert old.encode() in found.content
            edited = replace(found, content=found.content.replace(old.encode(), new.encode()))
            sources = replace(
                sources, files=tuple(edited if f is found else f for f in sources.files)
            )
        gates = asyncio.run(DesignSteps(new_runner(shared_workspace), name, sources).rtl_gates())
        counters = entry(COUNTERS, name) if counters is None else counters
        return list(find_faults(design, Registers(gates), counters))

    return faults


def find_faults(design, registers, counters):
    limit = design.limits.max_bytes or entry(UNDECLARED_LIMITS, design.name)
    if limit:
        register, unit = entry(OWN_LIMIT_REGISTERS, design.name, (LIMIT_REGISTER, 1))
        yield from enforced_limit(registers, register, limit // unit)
        if any(counter.of_ad for counter in counters) and not limits_ad(registers):
            yield "AD is counted, and has no limit"
    for counter in counters:
        yield from counter_faults(registers, counter, limit or NO_LIMIT)
    names = [*(counter.register for counter in counters), *BOUNDED]
    listed = {
        flop for name in names for bits in registers.all_named(name) for flop in bits.values()
    }
    for name, flops in sorted(registers.upward_counters().items()):
        if flops[-1] not in listed:
            yield f"{name} counts, and is not listed"


def test_every_design_has_its_counters_listed():
    assert [name for name in LONG if entry(COUNTERS, name) is None] == []


def one_for_each_build():
    """Designs that differ only in their rounds, key or program have the same counters."""

    def build(name):
        table, limit = OURS[name].table, OURS[name].limits.max_bytes
        return table.core, table.width, limit, tuple(entry(COUNTERS, name, ()))

    return sorted({build(name): name for name in reversed(LONG)}.values())


@pytest.mark.parametrize("name", one_for_each_build())
def test_counters_are_as_wide_as_the_limit_needs(faults_of, name):
    assert faults_of(name) == []


def test_narrow_counters_in_gcm_are_found(faults_of):
    """Both are wide enough for all that verification sends."""
    assert faults_of(
        "aes128-gcm-iter",
        ("aes_gcm_cipher.sv", "WordCountBits = 34", "WordCountBits = 15"),
        ("aes_gcm_keystream.sv", "logic [31:0] counter_q", "logic [12:0] counter_q"),
        ("aes_gcm_keystream.sv", "32'(first_counter_i)", "13'(first_counter_i)"),
        ("aes_gcm_keystream.sv", "{nonce_i, counter_q}", "{nonce_i, 32'(counter_q)}"),
    ) == [
        "u_keystream.counter_q has 13 bits, and needs 32",
        "u_cipher.words_q has 15 bits, and needs 34",
    ]


def test_wide_counters_that_are_used_wrongly_are_found(faults_of):
    assert faults_of(
        "aes128-gcm-iter",
        ("aes_gcm_iter.sv", "64'hFFFF_FFFE), .LIMITS_AD(1'b1", "64'hFFFF_FFFF), .LIMITS_AD(1'b0"),
        (
            "aes_gcm_keystream.sv",
            "counter_q <= counter_q +",
            "counter_q[23:0] <= counter_q[23:0] +",
        ),
        ("aes_gcm_cipher.sv", "64'({words_q,", "64'({words_q[32:0],"),
    ) == [
        f"{LIMIT_REGISTER} is never loaded with the limit",
        "AD is counted, and has no limit",
        "u_keystream.counter_q does not carry through its 32 bits",
        "u_cipher.words_q has 33 bits, and needs 34",
    ]


def test_a_counter_that_its_entry_leaves_out_is_found(faults_of):
    (fault,) = faults_of("aes128-gcm-iter", counters=COUNTERS["aes*-gcm-iter"][1:])
    assert fault.endswith("u_keystream.counter_q counts, and is not listed")
