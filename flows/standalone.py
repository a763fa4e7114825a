"""Does for an exported script what the harness does between the tools.

    python3 -m cipherbench.flows.standalone pack|route|report

It reads stored.json. This module and those that it imports travel with the script, so they may use
only the standard library.
"""

import json
import sys
from pathlib import Path
from statistics import median
from typing import Any

from cipherbench.flows.devices.area import count_area
from cipherbench.flows.devices.families import FAMILIES, LIBERTY_FILE
from cipherbench.flows.devices.liberty import standard_cells
from cipherbench.flows.devices.netlist import Netlist
from cipherbench.flows.nextpnr.report import read_clock, read_packing

MODULES = (
    "devices/area",
    "devices/families",
    "devices/liberty",
    "devices/netlist",
    "devices/owners",
    "errors",
    "nextpnr/report",
    "standalone",
)


def _figures(netlist: Netlist, stored: dict[str, Any]) -> dict[str, object]:
    family, packing = FAMILIES[stored["family"]], None
    if family.mapping:
        family = standard_cells(Path(LIBERTY_FILE).read_bytes(), stored["unit_cell"], LIBERTY_FILE)
    if family.router and stored["seeds"]:
        report, log = Path("pack.json").read_bytes(), Path("pack.log").read_bytes()
        packing = read_packing(report, log, family.router, "the device")
    usage = count_area(netlist, family, packing)
    clocks = [read_clock(Path(f"route-{s}.json").read_bytes()).fmax_mhz for s in stored["seeds"]]
    return {
        "area": usage.value,
        "area_unit": usage.unit,
        "ffs": usage.ffs,
        "brams": usage.brams,
        "dsps": usage.dsps,
        "clocks_mhz": clocks,
        "fmax_mhz": round(median(clocks), 3) if clocks else None,
    }


def main(action: str) -> int:
    stored = json.loads(Path("stored.json").read_bytes())
    netlist = Netlist.read(Path("netlist.json").read_bytes(), stored["top"])
    router = FAMILIES[stored["family"]].router
    if router and action in ("pack", "route"):
        view = netlist.for_packing(router) if action == "pack" else netlist.for_routing(router)
        Path("input.json").write_bytes(view.to_json())
        return 0
    figures = _figures(netlist, stored)
    print(json.dumps(figures))
    if figures != stored["figures"]:
        print(
            f"These differ from the stored ones: {json.dumps(stored['figures'])}", file=sys.stderr
        )
        return 1
    print("These are the stored figures.", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
