"""Finds the modules of a design that are copies of one another.

The front end makes a module for each instance, and Yosys would map every one that stays whole.
"""

import json
import re
from functools import cache

from cipherbench.flows.digest import digest

# Any other name might not be one word in a script.
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w$.\[\]]*", re.ASCII)
# Merging renames cells, and so moves the placement. A few copies are not worth that.
_LEAST_COPIES = 4


def module_copies(design: bytes, only_marked: bool) -> dict[str, str]:
    """Maps each copy's name to that of the first module like it. `design` is Yosys's JSON."""
    modules = json.loads(design)["modules"]

    @cache
    def content(name: str) -> str:
        if name not in modules:
            return name
        # Yosys numbers the names of its own cells and nets across the design, so names differ.
        module = modules[name]
        cells = [cell | {"type": content(cell["type"])} for cell in module["cells"].values()]
        return digest(module | {"cells": cells, "netnames": [*module["netnames"].values()]})

    firsts: dict[str, str] = {}
    originals = {
        name: firsts.setdefault(content(name), name)
        for name, module in sorted(modules.items())
        if _PLAIN_NAME.fullmatch(name)
        and (not only_marked or "keep_hierarchy" in module["attributes"])
    }
    copies = {name: original for name, original in originals.items() if name != original}
    return copies if len(copies) >= _LEAST_COPIES else {}
