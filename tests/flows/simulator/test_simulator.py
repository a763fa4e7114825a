"""Holds our simulator against Verilator, cycle by cycle."""

import asyncio
import subprocess
from random import Random

import pytest

from cipherbench.flows import yosys
from cipherbench.flows.devices.target import Recipe
from cipherbench.flows.errors import FlowError
from cipherbench.flows.hdl.sources import SourceFile, Sources
from cipherbench.flows.port_replay import read_waveform
from cipherbench.flows.simulator import simulation
from cipherbench.flows.simulator.simulation import Job, Stream, Word
from cipherbench.harness.config import packaged_targets
from cipherbench.harness.measuring.verify import WaveRequest
from cipherbench.harness.running.labels import Label
from support import new_runner, require, verdict_on

INPUTS = ["rst", "pdi_valid", "pdi_data", "sdi_valid", "sdi_data", "do_ready"]
HANDSHAKES = ["pdi_ready", "sdi_ready", "do_valid"]
OUTPUT_WORD = ["do_last", "do_data"]

BENCH = """
#include <iostream>
#include "Vcore.h"
int main() {
  Vcore core;
  for (unsigned long %s; std::cin >> %s;) {
    %s
    core.clk = 0;
    core.eval();
    std::cout << %s << '\\n';
    core.clk = 1;
    core.eval();
  }
}
"""


def build_with_verilator(sources, folder):
    """Gives a function from each cycle's inputs to each cycle's outputs."""
    (folder / "bench.cpp").write_text(
        BENCH
        % (
            ", ".join(INPUTS),
            " >> ".join(INPUTS),
            " ".join(f"core.{name} = {name};" for name in INPUTS),
            " << ' ' << ".join(f"+core.{name}" for name in HANDSHAKES + OUTPUT_WORD),
        )
    )
    build = ["verilator", "--cc", "--exe", "--build", "--prefix", "Vcore"]
    build += ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"]
    for file in sources.files:
        (folder / file.origin.name).write_bytes(file.content)
    files = [file.origin.name for file in sources.files]
    subprocess.run(
        [*build, "--top-module", sources.top, *files, "bench.cpp"], cwd=folder, check=True
    )

    def run(cycles):
        stimulus = "\n".join(" ".join(str(cycle[name]) for name in INPUTS) for cycle in cycles)
        text = subprocess.check_output([folder / "obj_dir" / "Vcore"], input=stimulus, text=True)
        return [
            dict(zip(HANDSHAKES + OUTPUT_WORD, map(int, line.split()), strict=True))
            for line in text.splitlines()
        ]

    return run


def test_verilator_agrees_on_a_real_core_under_stalls(catalogue, shared_workspace, tmp_path):
    require("verilator")
    design, wave = catalogue.designs["llama-iter"], tmp_path / "ours.vcd"
    verdict_on(design, shared_workspace, replay=WaveRequest("stall-all-0", wave))
    cycles = read_waveform(wave.read_text(), {*INPUTS, *HANDSHAKES, *OUTPUT_WORD})
    ours = [{name: int(bits, 2) for name, bits in cycle.items()} for cycle in cycles]
    theirs = build_with_verilator(design.sources(), tmp_path)(ours)

    assert sum(cycle["do_valid"] for cycle in ours) > 50
    for cycle, seen in zip(ours, theirs, strict=True):
        if not cycle["rst"]:
            compared = HANDSHAKES + OUTPUT_WORD * cycle["do_valid"]
            assert [seen[name] for name in compared] == [cycle[name] for name in compared]


# Each word in is an access to three memories, and the word out holds what they read.
MEMORIES = """
module memories (
    input logic clk, rst, pdi_valid, sdi_valid, do_ready,
    input logic [31:0] pdi_data, sdi_data,
    output logic pdi_ready, sdi_ready, do_valid, do_last,
    output logic [31:0] do_data
);
  logic [7:0] a, b, data, plain[256], first_q, second_q, chased[4:203], pointer_q;
  logic [15:0] bytewise[128], bytewise_q;
  logic [7:0] enable;
  logic unused;

  assign {enable, data, b, a} = pdi_data;
  assign {pdi_ready, sdi_ready, do_last} = '1;
  assign unused = ^{sdi_valid, sdi_data, do_ready};
  assign do_data = {first_q, second_q, bytewise_q ^ {pointer_q, 8'h00}};

  initial begin
    for (int i = 0; i < 256; i++) plain[i] = 8'(i * 37);
    for (int i = 0; i < 128; i++) bytewise[i] = 16'(i * 1021);
    for (int i = 4; i < 204; i++) chased[i] = 8'(i * 11);
  end

  always @(posedge clk) begin
    do_valid <= pdi_valid && !rst;
    if (pdi_valid) begin
      // Two write ports, of which the second wins; a read of the old word, and one of the new.
      if (enable[0]) plain[a] <= data;
      if (enable[1]) plain[b] <= ~data;
      first_q <= plain[a];
      second_q <= enable[1] ? ~data : enable[0] && a == b ? data : plain[b];
      // An enable for each byte, and a read with an enable.
      if (enable[2]) bytewise[a[6:0]][7:0] <= data;
      if (enable[3]) bytewise[a[6:0]][15:8] <= b;
      if (enable[4]) bytewise_q <= bytewise[b[6:0]];
      // Addresses that start above zero, and a read that gives the address of another.
      if (enable[5]) chased[8'(b[6:0]) + 8'd4] <= data;
      pointer_q <= chased[8'(chased[8'(a[6:0]) + 8'd4][6:0]) + 8'd76];
    end
    if (rst) bytewise_q <= '0;
  end
endmodule
"""
STREAMS = (
    Stream("pdi", True, (("data", 32),)),
    Stream("sdi", True, (("data", 32),)),
    Stream("do", False, (("data", 32), ("last", 1))),
)


def memory_sources(tmp_path, text=MEMORIES):
    file = SourceFile("memories.sv", text.encode(), False, tmp_path / "memories.sv")
    return Sources("memories", (file,), {}, {})


def words_out(workspace, gates_step, jobs):
    """What the netlist answers to each list of words, and the netlist."""

    async def simulate():
        runner = new_runner(workspace)
        gates = (await runner.run(gates_step, Label("gates")))[yosys.GATES]
        planned = [Job({"pdi": list(map(Word, job))}, len(job), len(job)) for job in jobs]
        step = simulation.simulation_step(gates, simulation.write_script(STREAMS, planned))
        return gates, (await runner.run(step, Label("simulate")))[simulation.TRANSFERS]

    gates, log = asyncio.run(simulate())
    traces = simulation.read_traces(log, STREAMS)
    return [[word.value % 2**32 for word in trace.transfers["do"]] for trace in traces], gates


def test_verilator_agrees_on_large_memories_in_every_lane(shared_workspace, tmp_path):
    require("verilator")
    sources, random = memory_sources(tmp_path), Random(0)
    # More jobs than lanes, so that some start in a used one. Masks make addresses meet.
    masks = [random.choice([0xFFFFFFFF, 0xFFFF8383]) for _ in range(80)]
    jobs = [[random.getrandbits(32) & m for _ in range(random.randint(100, 400))] for m in masks]
    run, idle = build_with_verilator(sources, tmp_path), dict.fromkeys(INPUTS, 0)
    expected = []
    for job in jobs:
        offers = [idle | {"pdi_valid": 1, "pdi_data": word} for word in job]
        expected.append([seen["do_data"] for seen in run([idle | {"rst": 1}, *offers, idle])[2:]])

    premap = yosys.Synthesis(sources, packaged_targets()["ecp5"], Recipe(), ["bram"])
    for step in (yosys.rtl_gates_step(sources), premap.premap_gates_step()):
        ours, gates = words_out(shared_workspace, step, jobs)
        assert gates.count(b".subckt $mem_v2") == 3
        assert ours == expected


def test_a_large_memory_with_no_initial_value_powers_up_at_random(shared_workspace, tmp_path):
    blank = MEMORIES.replace("for (int i = 0; i < 256; i++) plain[i] = 8'(i * 37);", "")
    step = yosys.rtl_gates_step(memory_sources(tmp_path, blank))
    answers, _ = words_out(shared_workspace, step, [[0]] * 128)
    assert len({word >> 24 for (word,) in answers}) > 64


def test_a_large_memory_on_another_clock_is_refused(shared_workspace, tmp_path):
    write = "if (enable[5]) chased[8'(b[6:0]) + 8'd4] <= data;"
    text = MEMORIES.replace(write, "").replace(
        "endmodule", f"always @(negedge clk) {write} endmodule"
    )
    with pytest.raises(FlowError, match="is not written on the rising edge of clk"):
        words_out(shared_workspace, yosys.rtl_gates_step(memory_sources(tmp_path, text)), [[0]])
