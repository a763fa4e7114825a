"""Modules that stay whole and are alike are mapped once, and those that differ are not merged."""

import asyncio
from dataclasses import replace

import pytest

from cipherbench.flows import yosys
from cipherbench.flows.devices.target import Recipe
from cipherbench.flows.hdl.sources import SourceFile, Sources
from cipherbench.harness.backends.open_flow import map_design
from cipherbench.harness.config import packaged_targets
from cipherbench.harness.verification.design_steps import DesignSteps
from support import new_runner

# Stages 0 to 4 are alike. The others differ in width, in power-up value, and one level down.
CHAIN = b"""
module inner #(parameter bit ANDS = 0) (input logic [3:0] a, output logic y);
  assign y = ANDS ? &a : ^a;
endmodule

(* keep_hierarchy *)
module stage #(parameter int N = 4, parameter bit INIT = 0, parameter bit ANDS = 0) (
    input logic clk, input logic [N-1:0] a, output logic y);
  logic mixed, q = INIT;
  inner #(ANDS) u_inner (.a(4'(a)), .y(mixed));
  always_ff @(posedge clk) q <= mixed;
  assign y = q;
endmodule

module chain (input logic clk, input logic [31:0] a, output logic [7:0] y);
  for (genvar i = 0; i < 8; i++) begin : each
    localparam int N = i == 5 ? 3 : 4;
    stage #(N, i == 6, i == 7) u (.clk, .a(a[4*i+:N]), .y(y[i]));
  end
endmodule
"""


@pytest.fixture
def synthesis(tmp_path):
    file = SourceFile("src/chain.sv", CHAIN, False, tmp_path / "chain.sv")
    return yosys.Synthesis(Sources("chain", (file,), {}, {}), packaged_targets()["xc7"], Recipe())


def test_only_true_copies_are_merged_and_every_instance_is_counted(synthesis, shared_workspace):
    async def build():
        steps = DesignSteps(new_runner(shared_workspace), "chain", synthesis.sources)
        return await steps.prepared(synthesis), await map_design(synthesis, steps, "default")

    prepared, mapped = asyncio.run(build())
    assert prepared.copies == {
        f"stage$chain.each[{i}].u": "stage$chain.each[0].u" for i in range(1, 5)
    }
    assert (mapped.usage.luts, mapped.usage.ffs) == (8, 8)


def test_no_copies_are_sought_where_no_module_stays_whole(synthesis):
    assert synthesis.may_have_copies
    assert not replace(synthesis, recipe=Recipe(hierarchy="flat")).may_have_copies
