import gc
import os
import signal
from functools import cache
from pathlib import Path

import pytest

from cipherbench.flows import verilator
from cipherbench.flows.steps.tools import NativeTool
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.workspace import Workspace
from support import TOY_CORES, require, verdict_on


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test often waits for a step that another is building."""
    return (yield) + 1


def pytest_collection_finish():
    """As in the command. Otherwise the collector takes a third of the time that Python does."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session", autouse=True)
def _no_user_settings():
    for name in ("CIPHERBENCH_CORES", "CIPHERBENCH_WORKSPACE", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    os.environ["CIPHERBENCH_ALLOW_MODELS"] = "1"  # the toy cores'
    # A script's background job ignores SIGINT, and so would every run that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _no_verilator_replay(request, monkeypatch):
    """Compiling a simulation takes seconds, and dozens of tests plant an unsafe fault."""
    if "with_verilator" not in request.fixturenames:
        monkeypatch.setattr(verilator, "_PROGRAM", NativeTool("verilator-is-switched-off"))


@pytest.fixture
def with_verilator():
    require("verilator")


@pytest.fixture(scope="session")
def shared_workspace(tmp_path_factory, worker_id):
    """Its cache serves every test of the run, in all worker processes."""
    if kept := os.environ.get("CIPHERBENCH_TEST_WORKSPACE"):
        return Workspace(Path(kept))
    base = tmp_path_factory.getbasetemp()
    return Workspace((base if worker_id == "master" else base.parent) / "shared-workspace")


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture(scope="session")
def catalogue():
    return Catalogue([TOY_CORES])


@pytest.fixture(scope="session")
def verified(catalogue, shared_workspace):
    """verified(name): the report on a design's RTL, which must pass."""

    return cache(lambda name: verdict_on(catalogue.find(name), shared_workspace, status=0).report)
