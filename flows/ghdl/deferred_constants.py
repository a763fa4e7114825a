"""Gets past a deferred constant whose subtype is spelt otherwise in the package's body.

The standard demands the same spelling, and the vendors' tools do not.
"""

import re

from cipherbench.flows.hdl.sources import SourceFile
from cipherbench.flows.hdl.units import code, line_at
from cipherbench.flows.steps.diagnostics import error_lines

_COMPLAINT = "doesn't conform with the deferred constant"
_COMPLETED = re.compile(r"\bconstant\s+(?P<name>\w+)\s*:[^:;]*:=[^;]*;", re.IGNORECASE)


def with_conforming_subtypes(file: SourceFile, log: str) -> bytes:
    """The body's constant gets another name, and the deferred one takes its value and bounds."""
    text, content, lines = code(file), file.content, error_lines(log, file.name, _COMPLAINT)
    for found in reversed(list(_COMPLETED.finditer(text))) if lines else ():
        name, start = found["name"], found.start("name")
        deferred = re.search(rf"(?i)\bconstant\s+{name}\s*:([^:;]*);", text[:start])
        if deferred and line_at(text, start) in lines:
            completion = (
                f" constant {name} : {' '.join(deferred[1].split())} := cipherbench_{name};"
            )
            renamed = b"cipherbench_" + content[start : found.end()] + completion.encode("latin-1")
            content = content[:start] + renamed + content[found.end() :]
    return content
