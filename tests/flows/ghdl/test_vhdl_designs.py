"""A VHDL design through the whole flow, and who is blamed when it fails."""

import asyncio
import re
import shutil

import pytest

from cipherbench.flows.devices.target import Target
from cipherbench.flows.errors import FlowError, MissingToolError
from cipherbench.flows.ghdl import gates
from cipherbench.flows.ghdl.tool import GHDL
from cipherbench.flows.hdl.source_files import gather_sources
from cipherbench.flows.vendor.vivado import vivado_step
from cipherbench.harness.config import Config
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.results.export import write_replicas
from cipherbench.harness.running.labels import VERIFY_RTL
from cipherbench.harness.verification.suite import Suite
from mini import add_mini, added_design, copy_mini
from processes import run_script
from support import TOY_CORES, cipherbench, edit, measure, request_of, shell_program, verdict_on
from tests.flows.hdl.small_tops import HERE, IEEE, require_ghdl, steps_of


@pytest.fixture
def cores(tmp_path):
    """The toy mixer's descriptions, with mixer.vhd as its source."""
    folder = shutil.copytree(TOY_CORES / "mixer", tmp_path / "my cores")
    shutil.copy(HERE / "mixer.vhd", folder)
    core = folder / "mixer.core"
    edit(core, "systemVerilogSource", "vhdlSource-2008")
    edit(core, "[mixer.sv]", "[mixer.vhd, {pins.xdc: {file_type: xdc}}]")
    edit(core, "vlogparam, default: 0}\n  BLOCK", "generic}\n  BLOCK")
    edit(core, "[ROUNDS, BLOCK_RAM]", "[ROUNDS]")
    edit(folder / "designs.toml", "parameters = { BLOCK_RAM = 1 }", "")
    return folder


def rtl_report(cores, workspace, name="mixer-plain"):
    require_ghdl()
    design = Catalogue([cores]).find(name)

    async def verify():
        steps = steps_of(workspace, design.sources())
        return await steps.verified(Suite(design), await steps.rtl_gates(), VERIFY_RTL)

    return asyncio.run(verify())


def failure(cores, workspace, name="mixer-plain"):
    with pytest.raises(FlowError, match="the RTL fails verification") as raised:
        rtl_report(cores, workspace, name)
    return str(raised.value)


def test_a_result_names_ghdl_and_its_script_builds_it_again(
    cores, catalogue, shared_workspace, tmp_path
):
    require_ghdl()
    own = Catalogue([cores])
    (result,) = measure(own, shared_workspace, designs=["mixer-deep"], targets=["ge"]).values()
    assert (result.status, result.verification.level, result.area.ffs) == ("ok", "netlist", 33)
    theirs = request_of(catalogue, "mixer-deep", "ge").provenance("default")
    assert result.provenance.tools == theirs.tools | {"ghdl": GHDL.version} != theirs.tools
    assert result.provenance.effort == theirs.effort

    assert write_replicas([result], tmp_path, own, Config()) == []
    replica = tmp_path / "ge" / "mixer-deep"
    assert (replica / "vhdl/src/mixer.vhd").read_bytes() == (HERE / "mixer.vhd").read_bytes()
    assert b"These are the stored figures" in run_script(replica / "run.sh", tmp_path).stderr


def test_a_wrong_core_is_blamed(cores, shared_workspace):
    edit(cores / "mixer.core", "files:", "logical_name: mine\n    files:")
    message = failure(cores, shared_workspace, "mixer-plain+MASKED=0")
    assert "The core is at fault: its source, simulated by GHDL, fails" in message


def with_stale_output(cores):
    """In simulation, out_data then never changes after reset."""
    process = "process (rst) begin\n out_data <= reg xor key when MASKED else reg; end process;"
    edit(cores / "mixer.vhd", "out_data  <= reg xor key when MASKED else reg;", process)


def test_a_core_is_blamed_for_an_incomplete_sensitivity_list(cores, shared_workspace):
    with_stale_output(cores)
    edit(cores / "mixer.vhd", "reg xor key when MASKED else reg", "reg or key")
    message = failure(cores, shared_workspace)
    assert "The core is at fault" in message
    assert message.endswith(f"unlike its hardware: {cores / 'mixer.vhd'}:31 lacks key, reg")


@pytest.mark.parametrize("stale", [False, True])
def test_a_wrong_conversion_is_blamed(cores, shared_workspace, monkeypatch, stale):
    if stale:
        with_stale_output(cores)
    monkeypatch.setitem(gates._EXPRESSIONS, "$xor", "{0} | {1}")
    message = failure(cores, shared_workspace)
    assert "The conversion is at fault" in message
    assert re.search(r"out_data is \w{4} in the source, and \w{4} in the gates", message)


def test_a_core_is_blamed_for_a_register_that_it_never_sets(cores, shared_workspace):
    edit(
        cores / "mixer.vhd",
        "key <= key_data",
        "key <= key_data xor key xor key(0) & key(15 downto 1)",
    )
    assert "The core is at fault: it leaves an output undefined" in failure(cores, shared_workspace)


def test_a_core_is_blamed_if_it_is_wrong_with_an_integer_that_starts_at_zero(
    cores, shared_workspace
):
    edit(cores / "mixer.vhd", "signal state ", "signal kept : integer;\n  signal state ")
    edit(cores / "mixer.vhd", "if rst = '1'", "kept <= kept;\n if rst = '1'")
    edit(cores / "mixer.vhd", "when MASKED", "when kept = integer'low")
    assert failure(cores, shared_workspace).endswith("the same way once its signals start at zero")


def test_a_core_is_blamed_for_a_state_that_only_vhdl_starts_right(cores, shared_workspace):
    edit(cores / "mixer.vhd", "if rst = '1' then state <= idle; end if;", "")
    report = rtl_report(cores, shared_workspace)
    assert report.conformance == "fragile"
    assert "The core is at fault: it relies on the power-up" in report.blame


def test_vivado_is_given_the_vhdl_itself(cores):
    target = Target(family="xc7", device="a device", vivado_part="xc7a35tcpg236-1")

    def project():
        sources = gather_sources("mixer", [cores / "mixer.vhd"], parameters={"MASKED": 0})
        return vivado_step(sources, target, (), "default", 100).files["project.tcl"].decode()

    with pytest.raises(FlowError, match="the ports of Mixer must be in lower case: CLK"):
        project()
    edit(cores / "mixer.vhd", "CLK", "clk")
    edit(cores / "mixer.vhd", "OUT_DATA", "out_data")
    assert "read_vhdl -vhdl2008 {src/mixer.vhd}" in project()
    assert "set_property generic {MASKED=false }" in project()


def stand_in(folder, version):
    shell_program(folder / "ghdl", f"echo 'GHDL {version} (a stand-in)'")
    return folder


def test_an_old_ghdl_is_refused_or_passed_over(tmp_path, monkeypatch):
    old, new = stand_in(tmp_path / "old", "4.1.0"), stand_in(tmp_path / "new", "10.0.0-dev")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(old))
    with pytest.raises(MissingToolError, match=r"is 4\.1\.0, .* wrong netlists.*get_ghdl\.sh"):
        GHDL.command()
    monkeypatch.setenv("PATH", f"{old}:{new}")
    assert (GHDL.version, GHDL.command()) == ("10.0.0-dev", [str(new / "ghdl")])


def test_doctor_needs_ghdl_only_for_vhdl(cores, tmp_path):
    path = f"{stand_in(tmp_path / 'old', '2.0.0')}:/usr/bin:/bin"
    settings = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PATH": path, "COLUMNS": "400"}
    for folder, state in ((TOY_CORES, "optional"), (cores, "PROBLEM")):
        done = cipherbench("doctor", workspace=tmp_path / "work", cores=folder, **settings)
        row = next(line for line in done.stdout.splitlines() if "GHDL" in line)
        assert state in row and "VHDL needs GHDL 5 or later" in row


ROTATING_MIX = f"""{IEEE}entity mix is
  port (x : in std_logic_vector(31 downto 0); y : out std_logic_vector(31 downto 0));
end;
architecture rtl of mix is
  signal low : unsigned(15 downto 0);
  signal turn : natural range 0 to 31;
begin
  low <= unsigned(x(15 downto 0));
  turn <= 21 when x(0) = '1' else 5;
  y <= std_logic_vector(low & (unsigned(x(31 downto 16))
    xor (low and rotate_left(low, 17)) xor rotate_left(low, turn)));
end;"""


def test_a_core_that_rotates_beyond_the_width_passes(workspace, shared_workspace, tmp_path):
    require_ghdl()
    core = copy_mini(tmp_path / "mini")
    (core / "rtl" / "mix.v").rename(core / "rtl" / "mix.vhd").write_text(ROTATING_MIX)
    add_mini(core, workspace)
    verdict_on(added_design(workspace), shared_workspace, status=0)
