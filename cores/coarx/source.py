"""The assembler's first pass: includes, constants, macros and repetition become plain lines."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from cipherbench.cores.coarx.isa import CONFIG_WORDS

# Far beyond any program that fits the memory. They turn a runaway source into an error.
_DEEPEST = 16
_DEEPEST_EXPRESSION = 64
_LONGEST_LINE = 20_000
_MOST_LINES = 50_000
_WIDEST_NUMBER = 256
_NAME = r"[A-Za-z_]\w*"
_OPERATORS: Mapping[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: lambda value, bits: value << min(bits, _WIDEST_NUMBER),
    ast.BitOr: operator.or_,
}


class StatementError(Exception):
    """What is wrong, before it is known where."""


@dataclass(frozen=True)
class Line:
    text: str
    place: str
    """FILE:LINE"""
    callers: tuple[str, ...] = ()
    """The places of the macro calls and includes that led here, the innermost first."""

    def message(self, problem: object) -> str:
        return f"{self.place}: {problem}" + "".join(f" (from {at})" for at in self.callers)


class AssemblyError(Exception):
    """Each of its arguments is one error, which starts with its file and line."""

    def __str__(self) -> str:
        return "\n".join(self.args)


class _Macro(NamedTuple):
    parameters: Sequence[str]
    body: Sequence[Line]


def parse(text: str) -> ast.expr:
    try:
        expression = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise StatementError(f"cannot read '{text.strip()}'") from None
    level: list[ast.AST] = [expression]
    for _ in range(_DEEPEST_EXPRESSION):
        for node in level:
            if isinstance(node, ast.Constant) and isinstance(node.value, int):
                _check_width(node.value)
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return expression
    raise StatementError("the expression nests too deeply")


def _check_width(value: int) -> None:
    if value.bit_length() > _WIDEST_NUMBER:
        raise StatementError(f"a number has more than {_WIDEST_NUMBER} bits")


def choose(node: ast.expr, names: Mapping[str, int]) -> ast.expr:
    """Follows `[a, b, ...][index]` to the element that it picks."""
    if isinstance(node, ast.Subscript) and isinstance(table := choose(node.value, names), ast.List):
        index = number(node.slice, names, range(len(table.elts)), "the index")
        return choose(table.elts[index], names)
    return node


def number(
    node: ast.expr, names: Mapping[str, int], within: range | None = None, what: str = ""
) -> int:
    match choose(node, names):
        case ast.Constant(int(value)):
            pass
        case ast.Name(name) if name in names:
            value = names[name]
        case ast.UnaryOp(ast.USub(), operand):
            value = -number(operand, names)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            try:
                value = _OPERATORS[type(op)](number(left, names), number(right, names))
            except (ArithmeticError, ValueError) as error:
                raise StatementError(f"{ast.unparse(node)} has no value: {error}") from None
            _check_width(value)
        case other:
            raise StatementError(f"{ast.unparse(other)} is not a known number")
    if within is not None and value not in within:
        raise StatementError(f"{what} is {value}, and must be {within[0]} to {within[-1]}")
    return value


class Expander:
    """A `define` and a macro's argument are both replaced as text, in brackets if compound."""

    def __init__(self, overrides: Mapping[str, int]) -> None:
        self._overrides = {name: str(value) for name, value in overrides.items()}
        self._defines: dict[str, str] = {}
        self._macros: dict[str, _Macro] = {}
        self._lines_read = 0

    def expand(self, path: Path) -> list[Line]:
        try:
            lines = list(self._block(_read(path), path.parent))
        except StatementError as error:
            raise AssemblyError(str(error)) from None
        if unknown := sorted(self._overrides.keys() - self._defines.keys()):
            raise AssemblyError(f"{path.name}: it does not define {', '.join(unknown)}")
        return lines

    def _block(self, lines: Sequence[Line], folder: Path) -> Iterator[Line]:
        rest = iter(lines)
        for line in rest:
            self._lines_read += 1
            try:
                if self._lines_read > _MOST_LINES:
                    raise StatementError(f"the source expands to more than {_MOST_LINES:,} lines")
                if len(line.callers) > _DEEPEST:
                    raise StatementError("macros or includes nest too deeply")
                yield from self._line(line, rest, folder)
            except StatementError as error:
                raise AssemblyError(line.message(error)) from None

    def _line(self, line: Line, rest: Iterator[Line], folder: Path) -> Iterator[Line]:
        callers = (line.place, *line.callers)
        if found := re.fullmatch(rf"define ({_NAME}) *= *(.+)", line.text):
            if found[1] in self._defines:
                raise StatementError(f"{found[1]} is defined twice")
            value = _substitute(found[2], self._defines)
            self._defines[found[1]] = self._overrides.get(found[1], value)
        elif found := re.fullmatch(r'include "(.+)"', line.text):
            path = folder / found[1]
            yield from self._block([replace(x, callers=callers) for x in _read(path)], path.parent)
        elif found := re.fullmatch(rf"macro ({_NAME})\((.*)\)", line.text):
            if found[1] in self._macros:
                raise StatementError(f"{found[1]} is defined twice")
            self._macros[found[1]] = _Macro(re.findall(_NAME, found[2]), _body(rest))
        elif found := re.fullmatch(rf"for ({_NAME}) in (.+)\.\.(.+)", line.text):
            body = _body(rest)
            bounds = (parse(_substitute(found[n], self._defines)) for n in (2, 3))
            first, last = (number(bound, {}) for bound in bounds)
            if last - first >= CONFIG_WORDS:
                raise StatementError(f"more than {CONFIG_WORDS} repetitions")
            for index in range(first, last + 1):
                yield from self._block(_bind(body, {found[1]: str(index)}, line.callers), folder)
        elif line.text == "end":
            raise StatementError("end has no macro or for")
        elif (found := re.fullmatch(rf"({_NAME})\(.*\)", line.text)) and found[1] in self._macros:
            parameters, body = self._macros[found[1]]
            call = parse(line.text)
            if not isinstance(call, ast.Call) or len(call.args) != len(parameters):
                raise StatementError(f"the call must be {found[1]}({', '.join(parameters)})")
            arguments = dict(zip(parameters, map(ast.unparse, call.args), strict=True))
            yield from self._block(_bind(body, arguments, callers), folder)
        else:
            yield replace(line, text=_substitute(line.text, self._defines))


def _read(path: Path) -> list[Line]:
    try:
        texts = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except (OSError, ValueError) as error:
        raise StatementError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    lines: list[Line] = []
    unclosed = False
    for count, whole in enumerate(texts, 1):
        text = " ".join(whole.partition("#")[0].split())
        if unclosed:
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {text}".strip())
        elif text:
            lines.append(Line(text, f"{path.name}:{count}"))
        # Only a table goes on over several lines.
        last = lines[-1].text if lines else ""
        unclosed = last.startswith("define ") and last.count("[") > last.count("]")
    return lines


def _body(rest: Iterator[Line]) -> Sequence[Line]:
    body: list[Line] = []
    depth = 1
    for line in rest:
        depth += line.text.startswith(("macro ", "for ")) - (line.text == "end")
        if depth == 0:
            return body
        body.append(line)
    raise StatementError("its end is missing")


def _bind(body: Sequence[Line], values: Mapping[str, str], callers: tuple[str, ...]) -> list[Line]:
    return [Line(_substitute(line.text, values), line.place, callers) for line in body]


def _substitute(text: str, values: Mapping[str, str]) -> str:
    def value_of(found: re.Match[str]) -> str:
        value = values.get(found[0], found[0])
        return value if re.fullmatch(r"\w+", value) else f"({value})"

    replaced = re.sub(rf"\b{_NAME}", value_of, text)
    if len(replaced) > _LONGEST_LINE:
        raise StatementError(f"the line expands to more than {_LONGEST_LINE:,} characters")
    return replaced
