"""Runs one step in a folder of its own, on this machine."""

import asyncio
import os
import re
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from cipherbench.flows.errors import FlowError, MissingToolError
from cipherbench.flows.step import LOG, Step

_CONSOLE = "console.log"
_ERROR_LINE = re.compile(r"^(?:\S+: )?ERROR: .*", re.MULTILINE)


class TimeLimitError(FlowError):
    """A step ran out of time."""


async def execute(step: Step, folder: Path, time_limit: float) -> None:
    """Leaves the step's outputs and log in the folder, or its log and a FlowError."""
    for name, content in step.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    try:
        status = await _run_tool(step, folder, time_limit)
    except TimeoutError:
        raise TimeLimitError(
            f"{step.tool.name} was stopped after {time_limit:g} s. "
            "Raise time_limit in the config if it needs longer"
        ) from None
    finally:
        log = _gather_log(folder)
    if status < 0:
        raise FlowError(f"{step.tool.name} was killed by {signal.Signals(-status).name}")
    if status:
        cause = _ERROR_LINE.search(log)
        raise FlowError(cause[0] if cause else f"{step.tool.name} crashed with status {status}")
    for name in step.outputs:
        if not (folder / name).is_file():
            raise FlowError(f"{step.tool.name} ended without writing {name}")


async def _run_tool(step: Step, folder: Path, time_limit: float) -> int:
    # The tool sees its own folder and nothing else, so its digest covers all that it reads.
    environment = os.environ | {"TMPDIR": str(folder), "YOWASP_MOUNT": "/=."}
    with (folder / _CONSOLE).open("wb") as console:
        try:
            process = await asyncio.create_subprocess_exec(
                *step.tool.command(),
                *step.args,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=console,
                stderr=console,
                process_group=0,
            )
        except OSError as error:
            raise MissingToolError(f"{step.tool.name} does not start: {error}") from None
    try:
        return await asyncio.wait_for(process.wait(), time_limit)
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()


def _gather_log(folder: Path) -> str:
    """Joins the console to the log, since each misses some errors."""
    parts = [path for path in (folder / LOG, folder / _CONSOLE) if path.exists()]
    log = "".join(path.read_text(errors="replace") for path in parts)
    (folder / LOG).write_text(log)
    return log
