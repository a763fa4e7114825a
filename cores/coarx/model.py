"""A cycle-accurate model of CoARX, whose input is always there and whose output is always taken.

It runs instructions, and knows no algorithm. The models of those are in their own folders.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import xor
from typing import Literal, NamedTuple

from cipherbench.cores.coarx import isa
from cipherbench.cores.coarx.isa import (
    Access,
    Bus,
    ClusterConfig,
    Counter,
    Instruction,
    Io,
    Mode,
    Qualifier,
    Source,
)

_WORD, _HALF = 2**64 - 1, 2**32 - 1
_KEY_PARITY = 0x1BD11BDAA9FC1A22
_SIGMA = (
    *("0123456789ABCDEF", "EA489FD61C02B753", "B8C052FDAE367194", "7931DCBE265A40F8"),
    *("905724AFE1BC683D", "2C6A0B834D75FE19", "C51FED4A0763928B", "DB7EC13950F4862A"),
    *("6FE9B308C2D714A5", "A2847615FB9E3CD0"),
)
_CIPHERTEXT_HEADER, _DIGEST_HEADER = 0x53000000, 0x93000000
_SUCCESS, _FAILURE = 0xE0000000, 0xF0000000


class ProgramError(Exception):
    """The program did something whose result the hardware leaves open, or did not stop."""


class Item(NamedTuple):
    """One segment of input."""

    kind: Literal["key", "nonce", "message"]
    data: bytes


class Output(NamedTuple):
    cycle: int
    word: int
    is_status: bool


def add(left: int, right: int, narrow: int) -> int:
    if not narrow:
        return left + right & _WORD
    return ((left >> 32) + (right >> 32) & _HALF) << 32 | left + right & _HALF


def rotate(word: int, amount: int, narrow: int) -> int:
    if not narrow:
        return (word << 64 | word) >> amount & _WORD
    spread = 1 if amount & isa.SHIFT else 2**32 + 1
    high, low = (half * spread >> amount % 32 & _HALF for half in divmod(word, 2**32))
    return high << 32 | low


@dataclass
class Cluster:
    number: int
    registers: list[int] = field(default_factory=lambda: [0] * len(isa.REGISTERS))
    memory: list[int] = field(default_factory=lambda: [0] * isa.MEMORY_WORDS)

    def run(self, config: ClusterConfig, p: int, q: int, counter: int) -> None:
        old = self.registers
        operands = [*old, p, q]
        total = add(operands[config.add_left], operands[config.add_right], config.narrow)
        rotation = rotate(operands[config.rotated], config.amount, config.narrow)
        xored = [*old, p, total][config.xor_left] ^ [*old, rotation, q][config.xor_right]
        results = (total, rotation, xored, q)
        self.registers = [
            results[update.source] if update.enable else value
            for update, value in zip(config.updates, old, strict=True)
        ]
        used = {
            isa.M0 + port: (access.write, self._address(access, counter, old[3]))
            for port, access in enumerate(config.ports)
            if access.write or access.read
        }
        addresses = {address for _, address in used.values()}
        if len(addresses) < len(used) and any(write for write, _ in used.values()):
            raise ProgramError(f"the ports of cluster {self.number} collide at {addresses.pop()}")
        for register, (write, address) in used.items():
            if write:
                self.memory[address] = old[register]
            else:
                self.registers[register] = self.memory[address]

    def _address(self, access: Access, counter: int, r3: int) -> int:
        base, which = access.address, access.address % 4
        if access.mode == Mode.RING:
            return base & 512 | (base + counter) % 512
        if access.mode == Mode.SIGMA:
            column = 8 * (which // 2) + 2 * self.number + which % 2
            return base & ~15 | int(_SIGMA[counter % 16 % 10][column], 16)
        if access.mode == Mode.LOOKUP:
            return base & ~255 | r3 >> 8 * which & 255
        return base


@dataclass
class Subkeys:
    key: list[int] = field(default_factory=lambda: [0] * 8)
    tweak: tuple[int, int] = (0, 0)
    number: int = 0
    odd: bool = False

    def offered(self) -> list[int]:
        extras = (0, 0, self.tweak[0], self.number) if self.odd else (0, 0, 0, self.tweak[1])
        return [word + extra & _WORD for word, extra in zip(self.key[::2], extras, strict=True)]

    def load(self, words: Sequence[int], tweak: int) -> None:
        self.key[::2], self.key[1::2] = self.key[1::2], words
        self.tweak, self.number, self.odd = (self.tweak[1], tweak), 0, False

    def step(self) -> None:
        if self.odd:
            self.tweak, self.number = (self.tweak[1], xor(*self.tweak)), (self.number + 1) % 32
        else:
            self.key = [*self.key[1:], reduce(xor, self.key, _KEY_PARITY)]
        self.odd = not self.odd


@dataclass
class Input:
    items: deque[Item] = field(default_factory=deque)
    count: int = 0
    ended: bool = False
    padded: bool = False
    announced: bool = False

    @property
    def waiting(self) -> Item | None:
        """The item of the next word that would come."""
        return self.items[self.ended] if len(self.items) > self.ended else None

    def take(self) -> bytes:
        data = self.items[0].data[self.count : self.count + 4]
        self.count += len(data)
        self.ended, self.padded = self.count == len(self.items[0].data), len(data) < 4
        self.announced = True
        return data

    def close(self) -> int:
        """Gives the number of words that were dropped."""
        left = len(self.items.popleft().data) - self.count
        dropped = 0 if self.ended else max(1, -(-left // 4))
        self.count, self.ended, self.padded, self.announced = 0, False, False, False
        return dropped


class Machine:
    """Registers and memories start at zero here, and at any value in hardware."""

    def __init__(self, program: Sequence[Instruction]) -> None:
        self.program = program
        self.clusters = [Cluster(number) for number in range(isa.CLUSTERS)]
        self.subkeys = Subkeys()
        self.input = Input()
        self.address = self.counter = self.flag = self.bus = 0
        self.cycles = 0
        self.array_cycles = 0
        """All but those that serve the API and compute nothing."""
        self._outputs: list[Output] = []

    def run(self, items: Iterable[Item], most_cycles: int = 10**6) -> list[Output]:
        """Runs until the program waits for more input. A message is one to encrypt or hash."""
        self.input.items.extend(items)
        self._outputs = []
        for _ in range(most_cycles):
            if self.address >= len(self.program):
                raise ProgramError(f"there is no instruction at address {self.address}")
            instruction = self.program[self.address]
            reads = instruction.io in (Io.TAKE, Io.MASK, Io.NEXT) and not self.input.ended
            if (reads or Qualifier(instruction.qualifier).awaits_word) and not self.input.waiting:
                return self._outputs
            self._step(instruction)
        raise ProgramError(f"the program still runs after {most_cycles} cycles")

    def _step(self, instruction: Instruction) -> None:
        holds, count = self._holds(instruction), self.input.count
        word = self._transfer(instruction)
        before = [cluster.registers for cluster in self.clusters]
        subkeys = self.subkeys.offered()
        for cluster, config in zip(self.clusters, instruction.clusters, strict=True):
            links = [before[(cluster.number + k) % isa.CLUSTERS][k] for k in (1, 2, 3)]
            p, q = [subkeys[cluster.number], *links][config.p], [self.bus, *links][config.q]
            cluster.run(config, p, q, self.counter)
        if instruction.subkey_load:
            self.subkeys.load([registers[0] for registers in before], self.bus)
        elif instruction.subkey_step:
            self.subkeys.step()
        big = instruction.big_endian
        sources: dict[int, int] = {
            Bus.CONSTANT: instruction.constant,
            Bus.COUNT: count,
            Bus.CLUSTER: before[instruction.bus_cluster][0],
            Bus.WORD: word << 32 | word,
            Bus.GATHER: (self.bus << 32 | word) & _WORD if big else word << 32 | self.bus >> 32,
        }
        self.bus = sources.get(instruction.bus, self.bus)
        self._sequence(instruction, holds)
        self.cycles += 1
        self.array_cycles += instruction.io == Io.IDLE or _computes(instruction)

    def _holds(self, instruction: Instruction) -> bool:
        waiting = self.input.waiting
        kinds = [waiting is not None and waiting.kind == k for k in ("key", "nonce", "message")]
        last = self.counter == instruction.limit
        conditions = (True, last, self.flag, self.input.ended, self.input.padded, *kinds)
        return bool(conditions[instruction.qualifier])

    def _sequence(self, instruction: Instruction, holds: bool) -> None:
        self.address = instruction.if_true if holds else instruction.if_false
        wraps = instruction.counter == Counter.WRAP and self.counter == instruction.limit
        if wraps or instruction.counter == Counter.CLEAR:
            self.counter = 0
        elif instruction.counter != Counter.HOLD:
            self.counter = (self.counter + 1) % isa.COUNTER_VALUES
        if instruction.flag_write:
            self.flag = instruction.flag_value

    def _transfer(self, instruction: Instruction) -> int:
        """Does the instruction's input and output, and gives the word that the bus may take."""
        order: Literal["big", "little"] = "big" if instruction.big_endian else "little"
        half = (self.bus >> 32 * instruction.high_half & _HALF).to_bytes(4, order)
        port, data = self.input, b""
        padding = b"" if port.padded else bytes([instruction.constant & 255])
        match instruction.io:
            case Io.TAKE:
                data = port.take()
            case Io.MASK:
                if not port.announced and port.items[0].kind == "message":
                    self._send(_CIPHERTEXT_HEADER | len(port.items[0].data))
                    self.cycles += 1
                if data := port.take():
                    self._send(int.from_bytes(bytes(map(xor, data, half)).ljust(4, b"\0")))
            case Io.NEXT:
                self.cycles += max(0, port.close() - 1)
            case Io.PUT:
                self._send(int.from_bytes(half))
            case Io.DIGEST:
                self._send(_DIGEST_HEADER | instruction.constant & 0xFFFF)
            case Io.SUCCEED | Io.FAIL:
                self._send(_SUCCESS if instruction.io == Io.SUCCEED else _FAILURE, is_status=True)
        return int.from_bytes((data + padding + bytes(4))[:4], order)

    def _send(self, word: int, is_status: bool = False) -> None:
        self._outputs.append(Output(self.cycles, word, is_status))


def _computes(instruction: Instruction) -> bool:
    """Whether any register gets more than a copy."""
    return any(
        update.source in (Source.SUM, Source.XOR)
        or (update.source == Source.ROTATION and config.amount != 0)
        for config in instruction.clusters
        for update in config.updates
        if update.enable
    )
