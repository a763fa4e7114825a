"""Holds our simulator against Verilator, cycle by cycle."""

import re
import subprocess

from cipherbench.harness.verify import Replay, verify_designs
from support import new_runner, require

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


def cycles_of(vcd):
    header, body = vcd.split("$enddefinitions $end\n")
    names = dict(re.findall(r"\$var wire \d+ (\S+) (\S+) \$end", header))
    values, cycles = {}, []
    for line in body.splitlines():
        if line.startswith("b"):
            bits, code = line[1:].split()
            values[names[code]] = bits
        elif line == "0!":
            cycles.append(
                {name: int(values[name], 2) for name in INPUTS + HANDSHAKES + OUTPUT_WORD}
            )
    return cycles


def test_verilator_agrees_on_a_real_core_under_stalls(catalogue, shared_workspace, tmp_path):
    require("verilator")
    design, wave = catalogue.designs["llama-iter"], tmp_path / "ours.vcd"
    verify_designs([design], new_runner(shared_workspace), replay=Replay("stall-all-0", wave))
    ours = cycles_of(wave.read_text())

    (tmp_path / "bench.cpp").write_text(
        BENCH
        % (
            ", ".join(INPUTS),
            " >> ".join(INPUTS),
            " ".join(f"core.{name} = {name};" for name in INPUTS),
            " << ' ' << ".join(f"+core.{name}" for name in HANDSHAKES + OUTPUT_WORD),
        )
    )
    sources = design.sources()
    build = ["verilator", "--cc", "--exe", "--build", "--prefix", "Vcore", "-CFLAGS", "-O0"]
    for file in sources.files:
        (tmp_path / file.origin.name).write_bytes(file.content)
    files = [file.origin.name for file in sources.files]
    subprocess.run(
        [*build, "--top-module", sources.top, *files, "bench.cpp"], cwd=tmp_path, check=True
    )
    stimulus = "\n".join(" ".join(str(cycle[name]) for name in INPUTS) for cycle in ours)
    theirs = subprocess.check_output([tmp_path / "obj_dir" / "Vcore"], input=stimulus, text=True)

    assert sum(cycle["do_valid"] for cycle in ours) > 50
    for cycle, line in zip(ours, theirs.splitlines(), strict=True):
        seen = dict(zip(HANDSHAKES + OUTPUT_WORD, map(int, line.split()), strict=True))
        if not cycle["rst"]:
            compared = HANDSHAKES + OUTPUT_WORD * cycle["do_valid"]
            assert [seen[name] for name in compared] == [cycle[name] for name in compared]
