"""Plans the Yosys steps: synthesis, and the plain gate netlists that the simulator reads."""

from collections.abc import Collection, Mapping, Sequence

from cipherbench.flows.families import HardBlock
from cipherbench.flows.netlist import Netlist
from cipherbench.flows.sources import Sources
from cipherbench.flows.step import LOG, Step
from cipherbench.flows.target import Recipe, Target
from cipherbench.flows.tools import YOSYS

NETLIST = "netlist.json"
GATES = "gates.blif"

_UNMARK = ["setattr -mod -unset keep_hierarchy", "setattr -unset keep_hierarchy"]
_TO_GATES = [
    "proc",
    *_UNMARK,
    "flatten -wb -noscopeinfo",
    "delete t:$print t:$check t:$specify*",
    "opt_expr",
    "opt_clean",
    "memory_collect",
    "memory_map",
    "async2sync",
    "dffunmap",
    "techmap",
    "opt_clean",
    f"write_blif {GATES}",
]


def rtl_gates_step(sources: Sources) -> Step:
    """The RTL as gates, with next to no optimisation."""
    return _step("elaborate", [_read(sources), *_TO_GATES], sources.contents, GATES)


def synthesis_script(
    sources: Sources, target: Target, recipe: Recipe, needs: Collection[HardBlock]
) -> tuple[str, ...]:
    return (
        *_synthesis(sources, target, recipe, needs),
        *_UNMARK,
        # Cells of modules that stayed whole are known afterwards by the slash in their names.
        "flatten -separator /",
        "opt_clean",
        "check -assert",
        f"write_json {NETLIST}",
    )


def synthesis_step(
    sources: Sources, target: Target, recipe: Recipe, needs: Collection[HardBlock]
) -> Step:
    script = synthesis_script(sources, target, recipe, needs)
    return _step("synthesise", script, sources.contents, NETLIST)


def mapped_gates_step(netlist: Netlist, target: Target) -> Step:
    """The mapped netlist as gates, by way of the models that Yosys has of the family's cells."""
    script = [
        f"read_json {NETLIST}",
        *target.traits.models,
        f"hierarchy -check -top {netlist.top}",
        *_TO_GATES,
    ]
    files = {NETLIST: netlist.with_generic_luts(target.traits.luts).to_json()}
    return _step("unmap", script, files, GATES)


def premap_gates_step(
    sources: Sources, target: Target, recipe: Recipe, needs: Collection[HardBlock]
) -> Step:
    """The last netlist before hard blocks are mapped, as gates."""
    label = target.traits.before_mapping["dsp" if "dsp" in needs else "bram"]
    *script, synth = _synthesis(sources, target, recipe, needs)
    script += [f"{synth} -run :{label}", f"hierarchy -top {sources.top}", *_TO_GATES]
    return _step("unmap", script, sources.contents, GATES)


def _read(sources: Sources, *options: str) -> str:
    return " ".join(
        [
            "read_slang -j 1 --ignore-assertions",
            *options,
            f"--top {sources.top}",
            *(f"-G {name}={value}" for name, value in sources.parameters.items()),
            *(f"-D {name}={value}" for name, value in sources.defines.items()),
            *(f"-I {folder}" for folder in sources.include_folders),
            *(file.name for file in sources.files if not file.is_include),
        ]
    )


def _synthesis(
    sources: Sources, target: Target, recipe: Recipe, needs: Collection[HardBlock]
) -> list[str]:
    family = target.traits
    choices = [
        "keep" if recipe.hierarchy == "kept" else "flatten",
        *(block if block in needs else f"no-{block}" for block in ("bram", "dsp")),
    ]
    flags = [family.flags[choice] for choice in choices if choice in family.flags]
    return [
        _read(sources, "--best-effort-hierarchy"),
        *(_UNMARK if recipe.hierarchy == "flat" else []),
        " ".join([family.synth, *flags, *recipe.synth, "-top", sources.top]),
    ]


def _step(name: str, script: Sequence[str], files: Mapping[str, bytes], output: str) -> Step:
    return Step(
        name=name,
        tool=YOSYS,
        args=("-q", "-l", LOG, "-s", f"{name}.ys"),
        files={**files, f"{name}.ys": "\n".join([*script, ""]).encode()},
        outputs=(output,),
    )
