"""The assembler's command line."""

import argparse
import sys
from pathlib import Path

from cipherbench.cores.coarx import images
from cipherbench.cores.coarx.assembler import assemble
from cipherbench.cores.coarx.isa import load_words
from cipherbench.cores.coarx.source import AssemblyError


def main() -> int:
    parser = argparse.ArgumentParser("python -m cipherbench.cores.coarx")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument(
        "source", nargs="?", type=Path, help="print the words on SDI that load this program"
    )
    action.add_argument("--images", action="store_true", help=f"write {images.PACKAGE.name} anew")
    arguments = parser.parse_args()
    try:
        if arguments.images:
            images.PACKAGE.write_text(images.package_text())
        else:
            print(*(f"{word:08X}" for word in load_words(assemble(arguments.source))), sep="\n")
    except AssemblyError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
