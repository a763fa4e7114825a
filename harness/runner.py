"""Runs steps side by side, each at most once, with their outputs cached by content."""

import asyncio
import os
import shutil
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from cipherbench.flows.execute import execute
from cipherbench.flows.step import LOG, Step
from cipherbench.flows.tools import Tool
from cipherbench.harness.cache import Cache
from cipherbench.harness.progress import Progress
from cipherbench.harness.workspace import Workspace

Outputs = Mapping[str, bytes]


def log_name(step: Step) -> str:
    return f"{step.name}-{step.digest}.log"


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    def __init__(
        self,
        workspace: Workspace,
        progress: Progress,
        jobs: int | None,
        time_limit: float,
        cache: Path | None = None,
    ) -> None:
        workspace.create()
        self.workspace = workspace
        self.progress = progress
        self.cache = Cache(cache or workspace.cache)
        self.jobs = jobs or available_cores()
        self._time_limit = time_limit
        self._slots = asyncio.Semaphore(self.jobs)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._prepared: dict[Tool, asyncio.Task[None]] = {}

    async def run(self, step: Step, label: str) -> Outputs:
        """Raises FlowError if the step fails. A failure is never cached."""
        # A second design that needs the same step waits here, and then finds it in the cache.
        async with self._turns[step.digest]:
            return self.cache.get(step.digest, step.outputs) or await self._execute(step, label)

    async def _execute(self, step: Step, label: str) -> Outputs:
        if step.tool not in self._prepared:
            preparation = asyncio.to_thread(step.tool.prepare, self.progress.say)
            self._prepared[step.tool] = asyncio.create_task(preparation)
        await asyncio.shield(self._prepared[step.tool])
        async with self._slots:
            with self.cache.scratch() as folder, self.progress.running(label):
                try:
                    await execute(step, folder, self._time_limit)
                finally:
                    if (folder / LOG).exists():
                        shutil.copy(folder / LOG, self.workspace.logs / log_name(step))
                outputs = {name: (folder / name).read_bytes() for name in step.outputs}
        self.cache.put(step.digest, outputs)
        return outputs
