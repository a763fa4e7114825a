"""The programs that a design can power up with, as the package that the RTL reads."""

from pathlib import Path

from cipherbench.cores.coarx.assembler import assemble
from cipherbench.cores.coarx.isa import INSTRUCTION_BYTES

PROGRAMS = Path(__file__).with_name("programs")
PACKAGE = Path(__file__).with_name("coarx_images_pkg.sv")
IMAGES = ("blake512", "skein512", "salsa20", "chacha20", "hc128")
"""In the order of the parameter PROGRAM."""

_TEMPLATE = """\
// The assembled programs. Do not edit: `python -m cipherbench.cores.coarx --images` writes this.
package coarx_images_pkg;

  localparam int Programs = {count};

  // Program n is the instructions from Starts[n] up to Starts[n + 1].
  localparam int Starts[Programs+1] = '{{{starts}}};

  localparam logic [{top_bit}:0] Instructions[{total}] = '{{
{rows}
  }};

endpackage
"""


def package_text() -> str:
    bits, starts, blocks = 8 * INSTRUCTION_BYTES, [0], []
    for name in IMAGES:
        program = assemble(PROGRAMS / f"{name}.arx")
        rows = (f"    {bits}'h{instruction.encode():0{bits // 4}X}" for instruction in program)
        blocks.append(f"    // {name}.arx\n" + ",\n".join(rows))
        starts.append(starts[-1] + len(program))
    return _TEMPLATE.format(
        count=len(IMAGES),
        starts=", ".join(map(str, starts)),
        top_bit=bits - 1,
        total=starts[-1],
        rows=",\n".join(blocks),
    )
