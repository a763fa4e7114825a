"""The options that choose a ranking, which `rank` and `plot` share."""

from functools import wraps
from inspect import signature
from typing import Annotated, Any, Literal

import typer

from cipherbench.db.conformance import GradeChoice
from cipherbench.db.figures.table import metrics
from cipherbench.harness.cli.options import Command, OnlyDesignsOption, declaring


def _flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def _bound(text: str) -> Any:
    return typer.Option(metavar="N", help=text)


def _filters(
    preset: Annotated[
        Literal["high-speed", "lightweight", "memory"] | None,
        typer.Option(help="Defaults for the other options."),
    ] = None,
    target: Annotated[str | None, typer.Option(metavar="NAME", help="Default: ecp5.")] = None,
    kind: Annotated[
        Literal["aead", "block", "stream", "hash"] | None, typer.Option(help="Default: aead.")
    ] = None,
    by: Annotated[
        Literal[*metrics()] | None,  # type: ignore[valid-type]
        typer.Option(
            help="Default: tp_logic (throughput/logic), or logic where there is no clock."
        ),
    ] = None,
    size: Annotated[
        Literal["16", "64", "1536", "long"] | None, typer.Option(help="Bytes. Default: long.")
    ] = None,
    operation: Annotated[
        Literal["encrypt", "decrypt"] | None, typer.Option(help="Default: encrypt.")
    ] = None,
    content: Annotated[
        Literal["message", "ad", "both"] | None, typer.Option(help="Default: message.")
    ] = None,
    new_key: Annotated[bool, _flag("--new-key", "Count the key's loading.")] = False,
    unit: Annotated[
        Literal["first", "second"] | None,
        typer.Option(help="The target's unit of area, such as LUTs (first) or slices (second)."),
    ] = None,
    designs: OnlyDesignsOption = None,
    cipher: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this cipher, such as AES-GCM.")
    ] = None,
    ports: Annotated[
        Literal["any", "high-speed", "lightweight", "full-block"] | None,
        typer.Option(help="high-speed: 32 to 256 bits wide. lightweight: 8 to 32."),
    ] = None,
    security: Annotated[
        Literal["any", "not-broken", "standard", "unbroken", "broken", "unknown"] | None,
        typer.Option(help="The algorithm's security status. Default: any."),
    ] = None,
    conformance: Annotated[
        GradeChoice | None, typer.Option(help="The core's grade. Default: any.")
    ] = None,
    origin: Annotated[
        Literal["any", "measured", "pinned", "native", "vendor", "imported"] | None,
        typer.Option(help="Where the figures come from. Default: any."),
    ] = None,
    cores: Annotated[
        Literal["any", "ours", "public"] | None,
        typer.Option(help="public: other people's cores, as published. ours: all the rest."),
    ] = None,
    min_key_bits: Annotated[int | None, _bound("The shortest key.")] = None,
    max_key_bits: Annotated[int | None, _bound("The longest key.")] = None,
    min_area: Annotated[float | None, _bound("In the chosen unit.")] = None,
    max_area: Annotated[float | None, _bound("In the chosen unit.")] = None,
    min_logic: Annotated[float | None, _bound("In LUTs + flip-flops, or GE.")] = None,
    max_logic: Annotated[float | None, _bound("In LUTs + flip-flops, or GE.")] = None,
    min_throughput: Annotated[float | None, _bound("In Mbit/s.")] = None,
    max_throughput: Annotated[float | None, _bound("In Mbit/s.")] = None,
    min_energy: Annotated[float | None, _bound("In pJ/bit.")] = None,
    max_energy: Annotated[float | None, _bound("In pJ/bit.")] = None,
    each: Annotated[bool, _flag("--each", "Every design of each cipher.")] = False,
    full_block: Annotated[
        bool, _flag("--full-block", "Rank full-block designs among the others.")
    ] = False,
    hard_blocks: Annotated[
        bool, _flag("--hard-blocks", "Rank designs that use block RAM or DSP.")
    ] = False,
    hide_restricted: Annotated[
        bool, _flag("--hide-restricted", "Hide designs that fall short of the API.")
    ] = False,
    relative: Annotated[
        bool, _flag("--relative", "Divide by a baseline: as a rule the best AES-GCM or AES.")
    ] = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="DESIGN", help="Divide by this design's figures.")
    ] = None,
) -> None:
    """Only its signature is used."""


def with_filters(command: Command) -> Command:
    """Adds the options. The command's first argument gets those given, as criteria's fields."""
    shared = signature(_filters).parameters
    own = list(signature(command).parameters.values())[1:]

    @wraps(command)
    def filtered(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in shared}
        given = {name: v for name, v in values.items() if v is not None and v is not False}
        if given.pop("hide_restricted", False):
            given["restricted"] = False
        command(given, **arguments)

    return declaring([*own, *shared.values()], filtered)
