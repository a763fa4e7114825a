import asyncio
import json

import pytest

from cipherbench.harness.errors import InputError
from cipherbench.harness.measuring.imported import import_reports
from in_process import command
from made_up import order
from support import new_runner
from tests.flows.vendor.sample_reports import fit_summary, folder_of, sta, timing, utilization

BLINKER = {"area": utilization(design="blinker"), "clock": timing(design="blinker")}


@pytest.fixture
def imported(catalogue, shared_workspace, tmp_path):
    def result(design="toy-32", target=None, top=None, **files):
        folder = folder_of(tmp_path, **{"area": utilization(), "clock": timing()} | files)
        runner = new_runner(shared_workspace)
        return asyncio.run(import_reports(folder, catalogue.find(design), target, runner, top))

    return result


def test_reports_join_the_verified_cycles(imported, verified):
    result = imported()
    assert (result.status, result.target) == ("ok", "xc7a35tcpg236-1")
    assert (result.area.value, result.area.second_value, result.fmax_mhz) == (1234, 345, 312.5)
    assert result.area.by_kind == {"logic": 1226, "ram": 8}
    assert list(result.timings) == list(verified("toy-32").timings)
    assert result.verification.level == "rtl"
    assert (result.provenance.origin, result.provenance.tools) == ("imported", {"vivado": "2023.2"})


def test_only_one_tool_version_and_part_are_ranked_together(imported):
    def ranked_with_the_first(**files):
        results = [imported(target="lab"), imported("toy-8", "lab", **files)]
        return len(order(results, target="lab", each=True)) == 2

    assert ranked_with_the_first(area=utilization(luts=700))
    assert not ranked_with_the_first(
        area=utilization().replace("2023.2", "2024.1"), clock=timing(version="2024.1")
    )
    assert not ranked_with_the_first(
        area=utilization(device="7a50tcpg236-1"), clock=timing(device="7a50t-cpg236")
    )


def test_the_top_of_a_wrapper_can_be_named(imported):
    assert imported(top="blinker", **BLINKER).fmax_mhz == 312.5


def test_quartus_reports(imported):
    result = imported(area=fit_summary(), clock=sta())
    assert (result.area.value, result.area.unit, result.area.brams) == (2345, "LEs", 0)
    assert (result.target, result.fmax_mhz) == ("EP4CE22F17C6", 148.25)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clock": timing(())}, "has no clock"),
        ({"clock": timing([("a", 4, 1, 9), ("b", 4, 1, 8)])}, r"several clocks \(2\)"),
        ({"clock": timing([("clk", 4, None, 0)])}, "times no path"),
        ({"area": fit_summary(64), "clock": sta()}, "no count of RAM blocks"),
        (BLINKER, "of the top 'blinker', not 'toy'"),
        (BLINKER | {"top": "uart"}, "of the top 'blinker', not 'uart'"),
        (
            {"area": fit_summary().replace("Entity Name : toy", "Entity Name : x"), "clock": sta()},
            "of the top 'x', not 'toy'",
        ),
        ({"target": "../lab"}, "cannot name a target"),
        ({"target": "artix7"}, "a target for measured results"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(imported, options, message):
    with pytest.raises(InputError, match=message):
        imported(**options)


def test_show_prints_json_and_stores_nothing(tmp_path):
    folder = folder_of(tmp_path / "reports", area=utilization(), clock=timing(()))
    done = command("import", folder, "--show", workspace=tmp_path / "workspace")
    shown = json.loads(done.stdout)
    assert (done.returncode, shown["luts"], shown["fmax_mhz"]) == (0, 1234, None)
    assert "has no clock" in done.stderr
    assert not (tmp_path / "workspace").exists()


def test_the_command_stores_reports_under_the_target_s_name(tmp_path, shared_workspace, verified):
    verified("toy-32")
    folder, place = folder_of(tmp_path / "reports", area=utilization(), clock=timing()), tmp_path
    (place / "cache").symlink_to(shared_workspace.cache)
    assert "give --design NAME or --show" in command("import", folder, workspace=place).stderr
    done = command("import", folder, "--design", "toy-32", "--target", "lab", workspace=place)
    assert (done.returncode, done.stdout) == (0, "Stored 1 new result of 1. Targets: lab\n")
    ranked = command("rank", "--target", "lab", "--format", "json", workspace=place)
    assert [(row["area"], row["fmax_mhz"]) for row in json.loads(ranked.stdout)] == [(1234, 312.5)]
    assert command("remove", "--import", folder, workspace=place).stdout.startswith("Took 1 result")
    assert command("rank", "--target", "lab", "--format", "json", workspace=place).stdout == "[]\n"
