"""Works out simple constant expressions in a top, such as the widths of its ports."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Mapping

from cipherbench.flows.hdl.parameters import Parameter, constants_of, shared_constants
from cipherbench.flows.hdl.sources import SourceFile, Sources

_OPERATORS: Mapping[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Pow: lambda base, exponent: int(base**exponent) if 0 <= exponent <= 64 else _LARGEST,
    ast.LShift: lambda value, places: value << min(places, 64),
}
_LARGEST = 1 << 32
_LONGEST_EXPRESSION = 200


class Constants:
    """A name with two values, as under an `ifdef`, has none here."""

    def __init__(self, sources: Sources, top_file: SourceFile) -> None:
        shared = _grouped(found for file in sources.files for found in shared_constants(file))
        given = {**sources.parameters, **sources.defines}
        fixed = {name.lower(): {str(value)} for name, value in given.items()}
        self._expressions = shared | _grouped(constants_of(top_file, sources.top)) | fixed
        self._values: dict[str, int | None] = {"false": 0, "true": 1}

    def named(self, name: str) -> int | None:
        if name not in self._values:
            self._values[name] = None  # in case it refers to itself
            values = {self.value(text) for text in self._expressions.get(name, ())}
            self._values[name] = values.pop() if len(values) == 1 else None
        return self._values[name]

    def value(self, expression: str) -> int | None:
        text = re.sub(r"`|\b\d+'d", "", _unqualified(expression))
        if len(text) > _LONGEST_EXPRESSION or not re.fullmatch(r"[\w ()+*/<-]+", text):
            return None
        try:
            return self._evaluate(ast.parse(text, mode="eval").body)
        except (SyntaxError, ValueError, ZeroDivisionError, RecursionError):
            return None

    def width(self, bounds: tuple[str, str] | None) -> int | None:
        left, right = map(self.value, bounds) if bounds else (None, None)
        return None if left is None or right is None else abs(left - right) + 1

    def _evaluate(self, node: ast.expr) -> int | None:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.Name(id=name):
                return self.named(name)
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                a, b = self._evaluate(left), self._evaluate(right)
                result = _LARGEST if a is None or b is None else _OPERATORS[type(sign)](a, b)
                return result if abs(result) < _LARGEST else None
        return None


def _grouped(constants: Iterable[Parameter]) -> dict[str, set[str]]:
    groups: dict[str, set[str]] = {}
    for constant in constants:
        name, expression = constant.name.lower(), constant.expression.lower()
        if _unqualified(expression) != name:  # a package may hand on another's constant
            groups.setdefault(name, set()).add(expression)
    return groups


def _unqualified(expression: str) -> str:
    """With no library or package before its names."""
    return re.sub(r"\w+::|\b[a-z]\w*\.", "", " ".join(expression.split()))
