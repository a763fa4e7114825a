"""Fits the statements that one cluster runs in one cycle onto its units, ports and multiplexers."""

import ast
from itertools import product
from typing import TypeVar

from cipherbench.cores.coarx import isa
from cipherbench.cores.coarx.isa import REGISTERS, Access, ClusterConfig, Mode, Source, Update
from cipherbench.cores.coarx.source import Line, StatementError, choose, number

_ON_P = ("subkey", "n1", "n2", "n3")
_ON_Q = ("bus", "n1", "n2", "n3")
_OPERANDS = {*REGISTERS, *_ON_P, *_ON_Q}
_ROTATIONS = ("rotr", "rotl", "shr")
_RING = isa.MEMORY_WORDS // 2

_Use = TypeVar("_Use")


class Claims:
    """The resources of one cycle. Two statements may share one if they want the same of it."""

    def __init__(self, owner: str = "") -> None:
        self._owner = owner
        self._held: dict[str, tuple[object, Line]] = {}

    def claim(self, resource: str, use: _Use, line: Line) -> _Use:
        held, holder = self._held.setdefault(resource, (use, line))
        if held != use:
            where = "twice on this line" if holder == line else f"here and at {holder.place}"
            raise StatementError(f"{resource}{self._owner} is needed {where}")
        return use


class Allocator:
    def __init__(self, cluster: int, narrow: bool) -> None:
        self.config = ClusterConfig(narrow=narrow)
        self._cluster = cluster
        self._names = {"c": cluster}
        self._claims = Claims(f" of cluster {cluster}")
        self._added: tuple[str, ...] = ()
        self._xored: tuple[str, ...] = ()
        self._rotated: tuple[str, ...] = ()
        self._passed: tuple[str, ...] = ()

    @property
    def reads_subkey(self) -> bool:
        return "subkey" in self._operands()

    def assign(self, target: ast.expr, value: ast.expr, line: Line) -> None:
        target, value = choose(target, self._names), choose(value, self._names)
        match target, value:
            case ast.Subscript(ast.Name("mem" | "ring")), _:
                self._access(value, target, line, write=True)
            case _, ast.Subscript(ast.Name("mem" | "ring")):
                self._access(target, value, line, write=False)
                self._claims.claim(ast.unparse(target), "memory", line)
            case ast.Name(name), _ if name in REGISTERS:
                source = self._claims.claim(name, self._result(value, line), line)
                self.config.updates[REGISTERS.index(name)] = Update(1, source)
                self._route()
            case _:
                raise StatementError(f"{ast.unparse(target)} is not a register of the cluster")

    def _result(self, node: ast.expr, line: Line) -> Source:
        match node:
            case ast.BinOp(left, ast.BitXor(), right):
                terms = tuple(sorted(self._xor_term(side, line) for side in (left, right)))
                if terms in (("sum", "sum"), ("rotation", "rotation")):
                    raise StatementError(f"XOR can take the {terms[0]} on one side only")
                self._xored = self._claims.claim("the XOR", terms, line)
                return Source.XOR
            case ast.BinOp(left, ast.Add(), right):
                terms = tuple(sorted(self._operand(side) for side in (left, right)))
                self._added = self._claims.claim("the adder", terms, line)
                return Source.SUM
            case ast.Call(ast.Name(kind), [operand, amount], []) if kind in _ROTATIONS:
                return self._rotate(self._operand(operand), self._amount(kind, amount), line)
        name = self._operand(node)
        if name not in _ON_Q:
            return self._rotate(name, 0, line)
        self._passed = self._claims.claim("the bypass", (name,), line)
        return Source.Q

    def _xor_term(self, node: ast.expr, line: Line) -> str:
        match node := choose(node, self._names):
            case ast.BinOp(op=ast.Add()) | ast.Call():
                return self._result(node, line).name.lower()
        return self._operand(node)

    def _operand(self, node: ast.expr) -> str:
        match node := choose(node, self._names):
            case ast.Name(name) if name in _OPERANDS:
                return name
            case ast.BinOp() | ast.Call(ast.Name("rotr" | "rotl" | "shr"), [_, _]):
                raise StatementError(
                    f"{ast.unparse(node)} cannot be an operand: only XOR follows another unit, "
                    "and only the adder or the rotator"
                )
        raise StatementError(f"{ast.unparse(node)} is not a register, a link, bus or subkey")

    def _amount(self, kind: str, node: ast.expr) -> int:
        width = 32 if self.config.narrow else 64
        bits = number(node, self._names, range(width), "the amount")
        if kind == "shr" and not self.config.narrow:
            raise StatementError("shr needs width 32")
        return {"rotr": bits, "rotl": -bits % width, "shr": bits | isa.SHIFT}[kind]

    def _rotate(self, operand: str, amount: int, line: Line) -> Source:
        self._claims.claim("the rotator", (operand, amount), line)
        self._rotated, self.config.amount = (operand,), amount
        return Source.ROTATION

    def _operands(self) -> tuple[str, ...]:
        return (*self._added, *self._rotated, *self._xored, *self._passed)

    def _route(self) -> None:
        """Finds what p and q must carry, and which way round XOR takes its operands."""
        registers = {name: code for code, name in enumerate(REGISTERS)}
        for p, q, xored in product(_ON_P, _ON_Q, (self._xored, self._xored[::-1])):
            plain = registers | {p: isa.P, q: isa.Q}
            left = registers | {p: isa.P, "sum": isa.SUM}
            right = registers | {q: isa.Q, "rotation": isa.ROTATION}
            wanted = [
                *zip(("add_left", "add_right"), self._added, (plain, plain), strict=False),
                *zip(("rotated",), self._rotated, (plain,), strict=False),
                *zip(("xor_left", "xor_right"), xored, (left, right), strict=False),
            ]
            if self._passed in ((), (q,)) and all(name in codes for _, name, codes in wanted):
                self.config.p, self.config.q = _ON_P.index(p), _ON_Q.index(q)
                for field, name, codes in wanted:
                    setattr(self.config, field, codes[name])
                return
        outside = ", ".join(sorted({*self._operands()} & {*_ON_P, *_ON_Q}))
        raise StatementError(f"p and q of cluster {self._cluster} cannot carry {outside} like this")

    def _access(self, register: ast.expr, place: ast.expr, line: Line, write: bool) -> None:
        name = ast.unparse(register)
        if name not in REGISTERS[isa.M0 :]:
            raise StatementError(f"only m0 and m1 reach the memory, and not {name}")
        port = REGISTERS.index(name) - isa.M0
        access = Access(write, not write, *self._address(place))
        self.config.ports[port] = self._claims.claim(f"memory port {port}", access, line)
        other = self.config.ports[1 - port]
        same = (other.mode, other.address) == (access.mode, access.address)
        if same and (other.write or (other.read and write)):
            raise StatementError("one port writes the word that the other uses")

    def _address(self, place: ast.expr) -> tuple[Mode, int]:
        def base(node: ast.expr, multiple: int = 1) -> int:
            value = number(node, self._names, range(isa.MEMORY_WORDS), "the address")
            if value % multiple:
                raise StatementError(f"the base {value} is not a multiple of {multiple}")
            return value

        match place:
            case ast.Subscript(ast.Name("ring"), ast.Tuple([table, offset])):
                # The hardware adds the counter, so the offset must be i plus a constant.
                at = [number(offset, self._names | {"i": i}) - i for i in (0, 1, _RING - 1)]
                if len(set(at)) > 1:
                    raise StatementError("a ring's index must be i plus or minus a constant")
                return Mode.RING, base(table, _RING) + at[0] % _RING
            case ast.Subscript(
                ast.Name("mem"),
                ast.BinOp(table, ast.Add(), ast.Call(ast.Name("sigma" | "byte" as kind), [which])),
            ):
                mode, size = (Mode.SIGMA, 16) if kind == "sigma" else (Mode.LOOKUP, 256)
                return mode, base(table, size) + number(which, self._names, range(4), kind)
            case ast.Subscript(ast.Name("mem"), address):
                return Mode.DIRECT, base(address)
        raise StatementError("a ring is written ring[BASE, i + OFFSET]")
