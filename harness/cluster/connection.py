"""Connects to a Dask scheduler, or starts one whose workers are Slurm jobs."""

import logging
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import dask.config
from dask_jobqueue import SLURMCluster
from distributed import Client

from cipherbench.flows.errors import MissingToolError
from cipherbench.flows.tools import Notify
from cipherbench.harness.cluster.pool import ClusterPool
from cipherbench.harness.cluster.settings import Slurm
from cipherbench.harness.errors import InputError
from cipherbench.harness.workspace import Workspace

_CONNECT_SECONDS = 10
# A step carries its netlist, and that is meant.
_DASK_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "100GB"}


@contextmanager
def connected(to: str | Slurm, workspace: Workspace, notify: Notify) -> Iterator[ClusterPool]:
    # What matters to the user is said in our own words.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(_DASK_SETTINGS))
        if isinstance(to, Slurm):
            if not shutil.which("sbatch"):
                raise MissingToolError("the config has a [slurm] table, and sbatch is not on PATH")
            workspace.create()
            cluster = stack.enter_context(slurm_cluster(to, workspace.logs.absolute()))
            _submit_jobs(cluster, to.jobs)
            notify(f"Submitted {to.jobs} Slurm jobs. Their logs go to {workspace.logs}")
            client = Client(cluster, set_as_default=False)
        else:
            client = _client(to)
        stack.enter_context(client)
        pool = ClusterPool(client, notify)
        stack.callback(pool.close)
        yield pool


def _client(address: str) -> Client:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address}: {error.__cause__ or error}"
        ) from None


def slurm_cluster(settings: Slurm, folder: Path) -> SLURMCluster:
    """Under TLS, with a key made for this run. `folder` takes that key and the jobs' logs."""
    # dask-jobqueue puts paths into the job script as they are.
    for path in (str(folder), sys.executable):
        if shlex.quote(path) != path:
            raise InputError(f"for Slurm, the path {path} may hold no spaces or special characters")
    try:
        return SLURMCluster(
            job_name="cipherbench",
            queue=settings.partition,
            account=settings.account,
            walltime=settings.walltime,
            cores=settings.cores,
            memory=f"{settings.memory_gb}GiB",
            # Steps are processes of their own, so one worker can share out the job's memory.
            processes=1,
            interface=settings.interface,
            security=True,
            shared_temp_directory=str(folder),
            log_directory=str(folder),
            scheduler_options={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        )
    except (RuntimeError, ValueError) as error:
        raise InputError(f"[slurm]: {error}") from None


def _submit_jobs(cluster: SLURMCluster, jobs: int) -> None:
    async def submit() -> None:
        # Awaiting the cluster is what shows a job that Slurm refuses.
        cluster.scale(jobs=jobs)
        await cluster

    try:
        cluster.sync(submit)
    except RuntimeError as error:
        raise InputError(f"Slurm refused the job: {error}") from None
