"""VHDL, alone and with Verilog, as far as gates."""

import asyncio
from random import Random

import pytest

from cipherbench.flows.errors import FlowError
from cipherbench.flows.ghdl import gates
from cipherbench.flows.ghdl.replay import SourceReplay
from cipherbench.flows.hdl.source_files import gather_sources
from cipherbench.flows.port_replay import RESPONSES
from cipherbench.flows.simulator import simulation
from cipherbench.harness.verification.conversion import convert_vhdl
from tests.flows.hdl.small_tops import (
    HERE,
    IEEE,
    answers,
    require_ghdl,
    sources_of,
    steps_of,
    streams_and_job,
    vhdl_top,
)


@pytest.fixture(autouse=True)
def _ghdl():
    require_ghdl()


def against_the_source(workspace, sources, words, width=16):
    """The netlist, how many outputs the source gives, and where its gates first differ."""

    async def compare():
        steps = steps_of(workspace, sources)
        converted = await convert_vhdl(sources, steps.run)
        script = simulation.write_script(*streams_and_job(words, width))
        step = simulation.simulation_step(await steps.rtl_gates(), script, 0)
        waveform = (await steps.run(step, ""))[simulation.WAVEFORM]
        replay = SourceReplay(sources, converted.top, waveform)
        responses = (await steps.run(replay.step(), ""))[RESPONSES]
        return converted.top, len(set(responses.split())), replay.first_difference(responses)

    return asyncio.run(compare())


def test_every_gate_does_what_ghdl_simulates_from_the_source(shared_workspace):
    sources, random = gather_sources("zoo", [HERE / "zoo.vhd"]), Random(0)
    words = [random.getrandbits(8) << 8 | operands for operands in list(range(256)) * 4]
    top, distinct, difference = against_the_source(shared_workspace, sources, words, 256)
    assert difference is None, str(difference)
    assert distinct > 1000
    plain_wires = {*gates.WIRES, "$inout", "$iinout"}
    assert set(gates._EXPRESSIONS) - {cell.kind for cell in top.cells} <= plain_wires


SHIFTS = [
    *(f"rotate_{side}(x, {amount})" for side in ("left", "right") for amount in ("n", 16, 21)),
    *(f"resize(rotate_right(x(11 downto 0), {amount}), 16)" for amount in ("n", 5, 14, 29)),
    *(f"x {operator} (n - 32)" for operator in ("sll", "srl", "sla", "sra", "rol", "ror")),
    *("x sra 3", "x rol 37", "signed(x) sra n", "signed(x) srl 3", "signed(x) sla (-3)"),
    *("x sra -3", "x sra 2 * 3", "x(14 downto 0) & '1' sra 1", "signed(x) sra (-3)"),
    "unsigned(signed(x) sra 2) xor (x sra 5) xor unsigned(signed(x) sra 7)",
    *("shift_left(x, n)", "shift_right(signed(x), 21)"),
    "ieee.std_logic_unsigned.shr(std_logic_vector(x), in_data(5 downto 0))",
    # Written by hand, this is no rotation from 17 on.
    "shift_left(x, n) or shift_right(x, (16 - n) mod 16)",
]


def test_shifts_and_rotations_by_any_amount_do_what_the_source_does(shared_workspace, tmp_path):
    choices = "".join(f"\tstd_logic_vector({text}) when {i},\n" for i, text in enumerate(SHIFTS))
    body = f"""n <= to_integer(unsigned(in_data(5 downto 0)));
        x <= x"B38D" when in_data(6) = '1' else x"4E63";
        with to_integer(unsigned(in_data(13 downto 7))) select
        out_data <= {choices} in_data when others;"""
    top = vhdl_top(body, "signal x : unsigned(15 downto 0); signal n : natural range 0 to 63;")
    sources = sources_of(tmp_path, {"top.vhd": top})
    amounts = (0, 1, 5, 12, 15, 16, 17, 21, 31, 32, 33, 48, 63)
    words = [choice << 6 | n for choice in range(2 * len(SHIFTS)) for n in amounts]
    _, distinct, difference = against_the_source(shared_workspace, sources, words)
    assert difference is None, f"{SHIFTS[words[difference.cycle] >> 7]}: {difference}"
    assert distinct > 50


def test_a_word_that_2008_reserves_and_old_packages_are_read(shared_workspace, tmp_path):
    top = vhdl_top("default <= in_data + STEP; out_data <= default;", "signal default : word;")
    uses = 'library ieee, mine; use mine.p.all, ieee.std_logic_unsigned.all, ieee.math_real."ceil";'
    package = """package p is -- Gr\xfc\xdfe \x96\r
        subtype word is std_logic_vector(15 downto 0); constant STEP : integer := 2; end;"""
    files = {"top.vhd": uses + top, "p.vhd": (IEEE + package).encode("latin-1")}
    sources = sources_of(tmp_path, files, libraries={tmp_path / "p.vhd": "Mine"})
    assert answers(shared_workspace, sources, [5]) == [7]


WIDTHS = vhdl_top(
    """wide : if W = 16 generate out_data <= not in_data; end generate;
    narrow : if W = 8 generate
      each : for i in 0 to 0 generate
        out_data <= x"00";
      end generate;
    end generate;""",
    generics="generic (W : integer := 16);",
)


def test_an_error_counts_only_in_a_branch_that_is_generated(shared_workspace, tmp_path):
    sources = sources_of(tmp_path, {"top.vhd": WIDTHS})
    assert answers(shared_workspace, sources, [1]) == [0xFFFE]
    with pytest.raises(FlowError, match=r"top\.vhd:12:\d+: error: string length"):
        answers(shared_workspace, sources.with_parameters({"W": 8}), [1])


@pytest.mark.parametrize(("bit", "word"), [(0, 0xFE01), (2, 0xFB04), (7, 0x7F80)])
def test_a_generic_may_choose_a_bit_of_an_aggregate(shared_workspace, tmp_path, bit, word):
    body = """low <= x"00" when rst = '1' else (N => '1', others => '0');
        high <= (7 - N => '0', others => '1');
        out_data <= std_logic_vector(high) & low;"""
    signals = "signal low : std_logic_vector(7 downto 0); signal high : unsigned(0 to 7);"
    top = vhdl_top(body, signals, "generic (N : natural);")
    sources = sources_of(tmp_path, {"top.vhd": top}, parameters={"N": bit})
    assert answers(shared_workspace, sources, [0]) == [word]


def test_generics_that_are_no_numbers_are_set(shared_workspace, tmp_path):
    generics = """generic (FIRST, MODE : string := "off"; FLAG : std_logic;
        MASK : std_logic_vector(3 downto 0) := x"0"; GAIN : real := 0.0);"""
    body = """out_data <= std_logic_vector(to_unsigned(integer(2.0 * GAIN), 11)) & FLAG & MASK
        when MODE = "a b" and FIRST = "off" else in_data;"""
    values = {"mode": "a b", "FLAG": "1", "MASK": "1001", "GAIN": 1.5}
    sources = sources_of(tmp_path, {"top.vhd": vhdl_top(body, "", generics)}, parameters=values)
    assert answers(shared_workspace, sources, [0]) == [0b011_1_1001]


def slicing(statements):
    """A process with `statements` from line 12 on."""
    return vhdl_top(
        f"""process (in_data)
        variable x : std_logic_vector(15 downto 0); variable y : std_logic_vector(0 to 15);
        variable n : natural; begin n := to_integer(unsigned(in_data(2 downto 0))); x := in_data;
        {statements}
        end process;"""
    )


@pytest.mark.parametrize(
    "statements",
    [
        # Padding. With n = 0 the first slice is empty.
        """x(15 downto (16 - 2*n)) := not in_data(15 downto (16-2 * N)); -- kept
        x(15 - 2*n) := '1';
        x(14 - 2*n -- cleared
          downto 0) := (others => '0'); out_data <= x;""",
        "y := x; if n < 6 then y(n + 1 to y'high) := y(n + 1 to y'high) xor (n + 1 to 15 => x(9));"
        "end if; out_data <= y;",
        "out_data <= x; case n is when 3 => null; when others => out_data(n downto 0) <= "
        "(others => x(n + 8)); end case;",
        "x(n * 2 + 1 downto 0) := not x(n * 2 + 1 downto 0); out_data <= x;",
        # The assignment changes its own bound.
        "x(to_integer(unsigned(x(2 downto 0))) downto 1) := (others => x(9)); out_data <= x;",
    ],
)
def test_a_slice_may_have_one_variable_bound(shared_workspace, tmp_path, statements):
    sources, random = sources_of(tmp_path, {"top.vhd": slicing(statements)}), Random(0)
    words = [random.getrandbits(13) << 3 | n for n in list(range(8)) * 16]
    _, distinct, difference = against_the_source(shared_workspace, sources, words)
    assert difference is None, str(difference)
    assert distinct > 50


def test_a_bound_is_compared_only_with_values_that_it_can_have(shared_workspace, tmp_path):
    top = slicing("x((15 - 4*n) downto 0) := (others => '0'); out_data <= x;")
    sources = sources_of(tmp_path, {"top.vhd": top})
    converted = asyncio.run(convert_vhdl(sources, steps_of(shared_workspace, sources).run))
    assert [cell.kind for cell in converted.top.cells].count("$eq") == 4


@pytest.mark.parametrize(
    "statement",
    [
        "x(n downto 0) := in_data(15 downto 15 - n);",
        "x := std_logic_vector(resize(unsigned(in_data(n downto 0)), 16));",
    ],
)
def test_another_slice_of_varying_width_gets_advice(shared_workspace, tmp_path, statement):
    sources = sources_of(tmp_path, {"top.vhd": slicing(f"{statement} out_data <= x;")})
    with pytest.raises(FlowError, match=r"(?s)top\.vhd:12:\d+: error: left and .*Write a `case`"):
        answers(shared_workspace, sources, [1])


def test_an_output_may_float_while_it_is_not_valid(shared_workspace, tmp_path):
    top = vhdl_top("out_data <= not in_data when in_valid = '1' else (others => 'Z');")
    sources = sources_of(tmp_path, {"top.vhd": top})
    assert answers(shared_workspace, sources, [1, 0xFF00]) == [0xFFFE, 0xFF]


def test_two_drivers_count_only_if_the_signal_is_read(shared_workspace, tmp_path):
    body = """flag <= '0';
        process (rst) begin if rst = '1' then flag <= '1'; end if; end process;
        out_data <= not in_data when READ and flag = '1' else in_data;"""
    top = vhdl_top(body, "signal flag : std_logic;", "generic (READ : boolean := false);")
    sources = sources_of(tmp_path, {"top.vhd": top})
    assert answers(shared_workspace, sources, [5]) == [5]
    with pytest.raises(FlowError, match=r"top\.vhd:7:\d+: error: multiple assignments"):
        answers(shared_workspace, sources.with_parameters({"READ": 1}), [5])


CORE = """module Core #(parameter Step = 0, parameter FLIP = 0, parameter W = 16)
  (input [W-1:0] A, output [W-1:0] y, output [1:0] spare);
  assign y = (FLIP ? ~A : A) + (Step < 0 ? 16'h100 : 16'h0) + Step;
  assign spare = 0;
endmodule"""
COMPONENT = """signal middle : std_logic_vector(15 downto 0);
component CORE generic (STEP : integer; flip : boolean := false);
  port (a : in std_logic_vector(15 downto 0); Y : out std_logic_vector(15 downto 0));
end component;"""


def test_a_verilog_core_in_vhdl_takes_its_generics(shared_workspace, tmp_path):
    body = """u : core generic map (N, true) port map (in_data, middle);
        v : core generic map (-1) port map (middle, out_data);"""
    top = vhdl_top(body, COMPONENT, "generic (N : natural := 1);")
    sources = sources_of(tmp_path, {"top.vhd": top, "core.v": CORE}, parameters={"N": 4})
    assert answers(shared_workspace, sources, [0xFFF0]) == [0x000F + 4 + 0x100 - 1]


def test_a_verilog_core_may_be_instantiated_as_an_entity(shared_workspace, tmp_path):
    body = "u : entity work.core(rtl) generic map (step => 9) port map (in_data, out_data, open);"
    sources = sources_of(tmp_path, {"top.vhd": vhdl_top(body), "core.v": CORE})
    assert answers(shared_workspace, sources, [1]) == [10]


def test_vhdl_may_be_instantiated_in_verilog(shared_workspace, tmp_path):
    top = """module top (input clk, rst, in_valid, out_ready, output in_ready, out_valid,
        input [15:0] in_data, output [15:0] out_data);
      wire [15:0] middle;
      assign {in_ready, out_valid} = {1'b1, in_valid};
      Twice first (.A(in_data), .y(middle));
      Twice second (out_data, middle);
    endmodule"""
    twice = """entity twice is port (y : out unsigned(15 downto 0); a : unsigned(15 downto 0)); end;
        architecture rtl of twice is begin y <= a + a; end;"""
    files = {"top.v": top, "twice.vhd": IEEE + twice}
    assert answers(shared_workspace, sources_of(tmp_path, files), [3]) == [12]
    files["top.v"] = top.replace("Twice second", "Twice #(2) second")
    with pytest.raises(FlowError, match=r"top\.v:6: error: Verilog cannot set the generics"):
        answers(shared_workspace, sources_of(tmp_path, files), [3])


HELD = "signal held : std_logic_vector(15 downto 0);"
PART_LATCH = """out_data <= held; process (in_data, rst) begin held(0) <= in_data(0);
    {} held(15 downto 1) <= in_data(15 downto 1); {} end process;"""
WRITES = 'process is file f : std.textio.text open write_mode is "{}"; begin wait; end process;'
OPENS_LATER = 'process is file f : std.textio.text; begin file_open(f, "/rom.txt"); end process;'


@pytest.mark.parametrize(
    ("body", "declarations", "message"),
    [
        ("out_data <= absent;", "", r':9:\d+: error: no declaration for "absent"'),
        ("out_data <= in_data when rst = '1';", "", r":\d+:\d+: error: latch"),
        (PART_LATCH.format("if rst = '1' then", "end if;"), HELD, r":10:\d+: error: a latch"),
        (
            PART_LATCH.format("case rst is when '1' =>", "when others => end case;"),
            HELD,
            ":10:.*latch",
        ),
        ("out_data <= in_data;\nout_data <= not in_data;", "", r":\d+:\d+: error: multiple"),
        (
            "u : core generic map (1) port map (in_data, out_data);",
            COMPONENT,
            r":12:.* module CORE",
        ),
        (WRITES.format("x"), "", ":9: error: a core may not call foreign code or open files"),
        ("", 'file rom : std.textio.text is "/rom.txt";', ":7: .*open files"),
        ("", 'file rom, more : std.textio.text is in "/rom.txt";', ":7: .*open files"),
        ("", r'file \a;b\ : std.textio.text open read_mode is "/rom.txt";', ":7: .*open files"),
        (OPENS_LATER, "", ":9: .*open files"),
        (
            "",
            'procedure p is begin end; attribute foreign of p : procedure is "x";',
            ":7: .*foreign",
        ),
    ],
)
def test_an_error_names_the_real_file(shared_workspace, tmp_path, body, declarations, message):
    sources = sources_of(tmp_path, {"my rtl/top.vhd": vhdl_top(body, declarations)})
    with pytest.raises(FlowError, match=rf"my rtl/top\.vhd{message}"):
        answers(shared_workspace, sources, [1])


def test_code_for_simulation_only_is_left_out(shared_workspace, tmp_path):
    hidden = f"-- pragma translate_off\n{WRITES.format(tmp_path / 'log')}\n-- pragma translate_on"
    sources = sources_of(tmp_path, {"top.vhd": vhdl_top(f"{hidden}\nout_data <= in_data;")})
    assert answers(shared_workspace, sources, [1]) == [1]
    assert not (tmp_path / "log").exists()


def test_a_mention_of_a_file_opens_none(shared_workspace, tmp_path):
    unused = "procedure p(file f : std.textio.text) is begin end;"
    body = 'out_data <= in_data; assert true report "the register file is full";'
    sources = sources_of(tmp_path, {"top.vhd": vhdl_top(body, unused)})
    assert answers(shared_workspace, sources, [1]) == [1]


def test_a_deferred_constant_keeps_the_bounds_that_its_body_gives(shared_workspace, tmp_path):
    package = """package p is constant WIDE : integer; constant MASK : std_logic_vector; end;
        package body p is
          constant WIDE : integer := 16;
          constant MASK : std_logic_vector(WIDE - 1 downto 0) := x"12" & x"35";
        end;"""
    body = "out_data <= in_data xor (MASK(7 downto 0) & MASK(15 downto 8));"
    files = {"top.vhd": "use work.p.all;" + vhdl_top(body), "p.vhd": IEEE + package}
    assert answers(shared_workspace, sources_of(tmp_path, files), [1]) == [0x3513]


def test_each_instance_gets_the_architecture_that_it_names(shared_workspace, tmp_path):
    step = """entity step is port (a : in unsigned(15 downto 0); b : out unsigned(15 downto 0));
        end entity step;
        architecture plus of step is begin b <= a + 1; end architecture plus;
        architecture twice of step is begin b <= shift_left(a, 1); end;
        architecture both of step is signal c : unsigned(15 downto 0); begin
          first : entity work.step(plus) port map (a, c);
          second : entity work.Step (Twice) port map (c, b);
        end;"""
    body = """first : entity work.step(twice) port map (unsigned(in_data), x);
        last_read : entity work.step port map (x, y);
        out_data <= std_logic_vector(y);"""
    top = vhdl_top(body, "signal x, y : unsigned(15 downto 0);")
    sources = sources_of(tmp_path, {"top.vhd": top, "step.vhd": IEEE + step})
    assert answers(shared_workspace, sources, [5]) == [(2 * 5 + 1) * 2]


def test_conditions_that_leave_out_no_case_make_no_latch(shared_workspace, tmp_path):
    body = """out_data <= x"0001" when in_data(0) = '0' else
        x"0002" when (in_data(0) /= '0') and not (low = "11") else
        x"0003" when in_data(0) = '1' and (low = "11" or low = "10");
        low <= in_data(2 downto 1);"""
    top = vhdl_top(body, "signal low : std_logic_vector(1 downto 0);")
    assert answers(shared_workspace, sources_of(tmp_path, {"top.vhd": top}), [6, 5, 7]) == [1, 2, 3]
    gap = sources_of(tmp_path, {"top.vhd": top.replace('(low = "11" or', '(low = "00" or')})
    with pytest.raises(FlowError, match=r"top\.vhd:\d+:\d+: error: latch"):
        answers(shared_workspace, gap, [0])
