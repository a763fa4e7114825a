"""Writes docs/command-reference.md from the command line's own help."""

import re
from collections import Counter
from pathlib import Path

import typer
from markdown_blocks import code, page, table
from typer.core import TyperGroup

from cipherbench.harness.cli.main import app

PAGE = Path(__file__).parents[1] / "docs" / "command-reference.md"

Entry = tuple[str, str]
"""An argument or option as it is typed, and its help."""


def reference(application: typer.Typer = app) -> str:
    root = typer.main.get_command(application)
    assert isinstance(root, TyperGroup)
    commands = {name: command for name, command in root.commands.items() if not command.hidden}
    entries: dict[str, list[Entry]] = {}
    for name, command in {"": root, **commands}.items():
        records = (param.get_help_record(typer.Context(command)) for param in command.params)
        entries[name] = [_entry(*record) for record in records if record]
    general = entries.pop("")
    uses = Counter(entry for found in entries.values() for entry in found)
    everywhere = {entry for entry in general if uses[entry] == len(commands)}

    blocks = [
        "# Command reference",
        "[Commands and configs](commands.md) has the exit statuses, JSON keys and config files.",
        table(
            ["command", "does"],
            ([f"[`{name}`](#{name})", command.help or ""] for name, command in commands.items()),
        ),
        "These come before the command. Every command also takes "
        f"{code('--help', *(typed for typed, _ in sorted(everywhere)))}.",
        _options(general),
    ]
    listed: dict[str, list[Entry]] = {}
    for name, found in entries.items():
        own = [entry for entry in found if entry not in everywhere]
        arguments = [typed for typed, _ in own if not typed.startswith("-")]
        arguments += [t.split(", ")[-1] for t, text in own if t[0] == "-" and "Required." in text]
        blocks += [f"## {name}", "    " + " ".join(["cipherbench", name, *arguments, "[OPTIONS]"])]
        # A long run of options, such as a ranking's filters, is listed once.
        for earlier, known in listed.items():
            if len(same := [entry for entry in own if entry in known]) > 10:
                names = code(*(typed.split()[0] for typed, _ in same))
                blocks.append(f"As for [`{earlier}`](#{earlier}): {names}.")
                own = [entry for entry in own if entry not in same]
        listed[name] = own
        blocks.append(_options(own) if own else "")
    return page(blocks)


def _entry(typed: str, meaning: str) -> Entry:
    if not typed.startswith("-"):
        typed = typed.split()[0]  # what follows is its Python type
    parts = re.fullmatch(r"(?s)(.*?)\s*(?:\[([^][]*)\])?", meaning)
    assert parts
    text, notes = parts.groups("")
    return typed, " ".join([*text.split(), *map(_note, filter(None, notes.split("; ")))])


def _note(note: str) -> str:
    if bounds := re.fullmatch(r"(\S+)<=x<=(\S+)", note):
        return f"From {bounds[1]} to {bounds[2].removesuffix('.0')}."
    return f"{note[0].upper()}{note[1:]}.".replace("X>=", "At least ")


def _options(entries: list[Entry]) -> str:
    return table(["argument or option", "meaning"], ([code(t), text] for t, text in entries))


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
