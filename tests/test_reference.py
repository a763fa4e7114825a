"""The results that ship, and `run --like-reference`."""

import pytest

from cipherbench.db.reference import read_reference
from cipherbench.flows import tools
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.config import Config
from cipherbench.harness.reference import reference_requests, requests_like_reference
from support import cipherbench


def test_every_shipped_result_is_one_that_the_configs_ask_for():
    asked = {(r.design.name, r.target_name) for r in reference_requests(Catalogue())}
    assert {(result.design, result.target) for result in read_reference()} <= asked
    assert ("aes-lbbb-serial", "ge") in asked
    assert ("aes256-pipe", "ge") not in asked


def test_a_core_gets_the_targets_and_effort_of_the_reference(catalogue, monkeypatch):
    installed = tools._installed_version
    monkeypatch.setattr(
        tools, "_installed_version", lambda n: None if "ice40" in n else installed(n)
    )
    chosen = Config(designs=["toy-32", "toy-128"], targets=["nexus"], seeds=9, search={"budget": 4})
    said = []
    requests = requests_like_reference(chosen, catalogue, said.append)
    assert sorted((r.design.name, r.target_name, r.seeds) for r in requests) == [
        ("toy-128", "ecp5", (1, 2, 3)),
        ("toy-128", "xc7", ()),
        ("toy-32", "ecp5", (1, 2, 3)),
        ("toy-32", "ge", ()),
        ("toy-32", "xc7", ()),
    ]
    (warning,) = said
    assert warning.startswith("warning: the target ice40 is left out")
    shipped = next(result for result in read_reference() if result.target == "ecp5")
    assert requests[0].provenance("default").effort == shipped.provenance.effort


@pytest.mark.parametrize(
    ("options", "status"),
    [(["--design", "toy-32"], 0), ([], 2), (["--design", "toy-32", "--seeds", "1"], 2)],
)
def test_like_reference_on_the_command_line(options, status, tmp_path):
    done = cipherbench("run", "--like-reference", "--dry-run", *options, workspace=tmp_path)
    assert (done.returncode, "route, seed 3" in done.stdout) == (status, status == 0)
