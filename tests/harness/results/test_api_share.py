"""The API's share of the area, apart from the cipher's."""

import pytest

from cipherbench.db.records import AreaShare, ModuleArea
from cipherbench.harness.results.reproduce import differences
from made_up import result
from support import edit

# One module serves both sides: three of its flip-flops are the API's, and five the cipher's.
WRAPPER = """
module ticks #(parameter BITS = 3) (input clk, input rst, output go);
  reg [BITS-1:0] count;
  always @(posedge clk) count <= rst ? 0 : count + 1;
  assign go = count != 1;
endmodule

module LWC (
    input clk, input rst,
    input [31:0] pdi_data, input pdi_valid, output pdi_ready,
    input [31:0] sdi_data, input sdi_valid, output sdi_ready,
    output [31:0] do_data, output do_last, output do_valid, input do_ready
);
  wire go, ready;
  ticks u_ticks (clk, rst, go);
  assign pdi_ready = ready && go;
  CryptoCore u_core (clk, rst, pdi_data, pdi_valid && go, ready, sdi_data, sdi_valid, sdi_ready,
                     do_data, do_last, do_valid, do_ready);
endmodule
"""


def test_the_api_is_all_that_is_outside_a_crypto_core(bench):
    source = bench.core / "rtl" / "lwc.v"
    edit(source, "module LWC", "module CryptoCore")
    edit(
        source,
        "assign pdi_ready =",
        "wire go;\nticks #(5) t (clk, rst, go);\nassign pdi_ready = go &&",
    )
    source.write_text(source.read_text() + WRAPPER)
    bench.add().run()
    (row,) = bench.rows()
    assert row["api_ffs"] == 3 and 0 < row["api_area"] < row["area"] / 20
    assert row["api_area"] + row["cipher_area"] == pytest.approx(row["area"])
    assert "and 3 flip-flops. Flattened logic" in " ".join(bench("show", "mini").stdout.split())


def test_a_core_with_no_known_api_has_no_share(bench):
    bench.add().run()
    assert [(row["api_area"], row["cipher_area"]) for row in bench.rows()] == [(None, None)]


def with_area(**changes):
    made = result("mine")
    return made.model_copy(update={"area": made.area.model_copy(update=changes)})


def test_our_api_is_known_by_its_modules():
    parts = [("lwc_pre_processor", 50, 7), ("lwc_countdown", 11, 2), ("aes_round", 400, 128)]
    modules = [ModuleArea(module=name, area=area, ffs=ffs) for name, area, ffs in parts]
    assert with_area(by_module=modules).area.api_share == AreaShare(value=61, ffs=9)
    assert with_area(by_module=modules[1:]).area.api_share is None


def test_a_result_from_before_the_share_is_still_reproduced():
    old, new, other = (
        with_area(api=value and AreaShare(value=value, ffs=1)) for value in (None, 5, 6)
    )
    assert differences(old, new) == [] != differences(other, new)
