"""The command `add`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cipherbench.harness.cli.options import open_workspace
from cipherbench.harness.errors import InputError
from cipherbench.harness.messages import say

if TYPE_CHECKING:
    from cipherbench.harness.adding.addition import Added
    from cipherbench.harness.designs.design import Design


def _flag(metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **limits)


def _paths(metavar: str, text: str) -> Any:
    return _flag(metavar, f"{text} Repeatable.", exists=True)


def add(
    context: typer.Context,
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH", help="A folder, source list, Xeda file, FuseSoC .core or description."
        ),
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Default: from PATH.")
    ] = None,
    variant: Annotated[list[str] | None, _flag("LABEL", "Only this one. Repeatable.")] = None,
    top: Annotated[str | None, _flag("NAME", "The top module or entity.")] = None,
    core_target: Annotated[str | None, _flag("NAME", "The target of a FuseSoC core.")] = None,
    vectors: Annotated[
        list[Path] | None,
        _paths("PATH", "A folder with pdi.txt, sdi.txt and do.txt, or a KAT file."),
    ] = None,
    algorithm: Annotated[str | None, _flag("NAME", "One of ours, or a name for yours.")] = None,
    model: Annotated[
        Path | None,
        _flag("PATH", "Run this as the model: a folder of C with api.h, or Python.", exists=True),
    ] = None,
    cipher: Annotated[str | None, _flag("NAME", "Its row in the rankings.")] = None,
    author: Annotated[str | None, _flag("TEXT", "Who wrote the core.")] = None,
    interface: Annotated[str | None, _flag("KIND", "lwc, caesar or full-block.")] = None,
    width: Annotated[int | None, _flag("BITS", "Of PDI and DO, or of a block.")] = None,
    key_width: Annotated[int | None, _flag("BITS", "Of SDI.")] = None,
    block_bits: Annotated[int | None, _flag("BITS", "A message block.", min=8, max=4096)] = None,
    line_blocks: Annotated[int | None, _flag("N", "A line engine's line.", min=1, max=4096)] = None,
    reuses_key: Annotated[
        bool | None, typer.Option(help="Whether a loaded key serves later operations.")
    ] = None,
    segment_order: Annotated[str | None, _flag("LIST", "Default: npub,ad,data,tag.")] = None,
    reset: Annotated[str | None, _flag("LEVEL", "high or low: when rst is active.")] = None,
    vhdl_standard: Annotated[str | None, _flag("YEAR", "93 or 2008.")] = None,
    include: Annotated[list[Path] | None, _paths("DIR", "Of included files.")] = None,
    param: Annotated[list[str] | None, _flag("NAME=VALUE", "Sets one. Repeatable.")] = None,
    allow_fragile: Annotated[
        bool, typer.Option("--allow-fragile", help="Let `verify` and `run` pass if it is fragile.")
    ] = False,
    allow_stall_failures: Annotated[
        bool,
        typer.Option(
            "--allow-stall-failures",
            help="Let them pass if it fails only under stalls.",
        ),
    ] = False,
    allow_model: Annotated[
        bool, typer.Option("--allow-model", help="Run the model that its description names.")
    ] = False,
    output: Annotated[
        Path | None, _flag("FILE", "Write the description here, not in the workspace.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a description that you edited. Keeps a copy.")
    ] = False,
) -> None:
    """Register someone's core, in place."""
    from cipherbench.harness.adding.addition import Addition
    from cipherbench.harness.adding.choices import Choices
    from cipherbench.harness.config import Config
    from cipherbench.harness.designs.sweep import parse_sweep
    from cipherbench.harness.running.runner import Runner

    values = parse_sweep(param or [])
    if any(len(given) > 1 for given in values.values()):
        raise InputError("add --param takes one value. To sweep, give the values to `run`")
    numbers = {parameter: given[0] for parameter, given in values.items()}
    choices = Choices.from_flags(context.params | {"param": numbers})
    place = open_workspace()
    addition = Addition(path, name, place, replace)
    if output is not None or (root := addition.own_description) is None:
        if allow_model and not model:
            raise InputError("--allow-model is only for a description that is registered as it is")
        added = addition.describe(choices, output, lambda: Runner(place, None, Config().time_limit))
    elif choices == Choices():
        added = addition.link(root, allow_model)
    else:
        raise InputError(
            f"{path} has its own description. Edit that, or write another with --output FILE"
        )
    _report(added)


def _report(added: "Added") -> None:
    from cipherbench.db.views.details import Section
    from cipherbench.db.views.text import printable
    from cipherbench.harness.cli.tables import print_section
    from cipherbench.harness.designs.layouts.folders import shown

    warnings = [f"the variant {label} is left out: {why}" for label, why in added.left_out.items()]
    warnings += [f"this replaces a description, which is kept as {shown(p)}" for p in added.earlier]
    warnings += [
        f"{algorithm.name} is not an algorithm of ours, and has the name {algorithm.table.cipher}"
        ": it gets a row of its own, and is never the baseline"
        for algorithm in added.in_our_rows
    ]
    warnings += [
        f"{shown(file)} already describes a core, and was not used. To use it, add its folder"
        for file in added.unused
    ]
    print(printable(f"Added {added.name}. Its description is {shown(added.description)}"))
    for design in added.designs:
        found = added.findings.get(design.name)
        facts = _facts(design) | (found.facts if found else {})
        print_section(Section(design.name, {key: text for key, text in facts.items() if text}))
        warnings += found.notes if found else []
    sys.stdout.flush()
    for warning in dict.fromkeys(warnings):
        say(f"warning: {warning}")
    say(f"\nTo measure it: cipherbench run --design {added.name}")


def _facts(design: "Design") -> dict[str, str]:
    table, algorithm = design.table, design.algorithm.table
    sizes = {
        "key": algorithm.key_bits,
        "nonce": algorithm.nonce_bits,
        "digest" if algorithm.kind == "hash" else "tag": algorithm.tag_bits,
        "block": 8 * algorithm.block_bytes,
        "hash": table.hash_bits,
    }
    key_width = f", SW = {design.key_width}" * table.traits.has_api
    return {
        "algorithm": f"{design.algorithm.name} ({algorithm.kind})",
        "sizes": ", ".join(f"{what} {bits}" for what, bits in sizes.items() if bits) + " bits",
        "interface": f"{table.interface}, W = {table.width}{key_width}"
        + ", two-pass" * table.two_pass,
        "model": _model(design),
    }


def _model(design: "Design") -> str:
    from cipherbench.harness.designs.model_permission import PACKAGED_CORES

    file = design.algorithm.model_file
    if file is None:
        return "none: verified by its vectors"
    if file.is_relative_to(PACKAGED_CORES):
        return "ours"
    return str(file) + ("" if design.algorithm.has_model else " is not run without --allow-model")
