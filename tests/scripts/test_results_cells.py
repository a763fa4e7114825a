"""The results page's section on standard cells follows the figures."""

import re
import sys
from pathlib import Path

import pytest

from cipherbench.db.records import ModuleArea
from cipherbench.db.storage.archive import Archive
from made_up import result

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))

import results_cells
from results_evidence import Evidence

ARX = ("blake512", "skein512", "hc128", "salsa20", "chacha20")


def on_cells(design, line_pj=100, **changes):
    """A line takes 100 cycles at 100 MHz, so 1,000 pJ are 1 mW."""
    spent = {"operation": "encrypt", "new_key": False, "bits": 512, "cycles": 100}
    spent |= {"clock_pj": line_pj / 4, "logic_pj": 3 * line_pj / 4}
    power = {"mhz": 100, "leakage_mw": 0, "energies": [spent | {"size": s} for s in (64, None)]}
    return result(design, target="nangate45", power=power, **changes)


def with_modules(design, **areas):
    made = on_cells(design, luts=sum(areas.values()))
    modules = tuple(ModuleArea(module=name, area=area, ffs=0) for name, area in areas.items())
    return made.model_copy(update={"area": made.area.model_copy(update={"by_module": modules})})


def section_of(*results):
    evidence = Evidence(Archive(given=results).candidates(lambda _: None))
    return "\n".join(results_cells.section(evidence))


def verdict(section, claim):
    (found,) = re.findall(rf"^\| {re.escape(claim)}.* \| \*\*(.+)\*\* \|$", section, re.MULTILINE)
    return found


def test_the_most_frugal_design_is_named_with_its_near_ties_and_what_is_missing():
    depths = {"aradi-16d1u": 520, "aradi-8d2u": 500, "aradi-4d4u": 700}
    section = section_of(*(on_cells(name, pj, kind="block") for name, pj in depths.items()))
    assert (
        "is `aradi-8d2u`, with 500 pJ for a line alone. Too close to call: `aradi-16d1u`. "
        "Not measured yet: `aradi-2d8u`, "
    ) in section
    assert "The most frugal line engine is not measured yet." in section
    assert "| `aradi-4d4u` | 700 | – | 25% | 1,000 |" in section


@pytest.mark.parametrize(
    ("gates", "expected"), [(800, "holds"), (980, "too close to call"), (1200, "does not hold")]
)
def test_a_verdict_on_area_allows_for_noise(gates, expected):
    # Only the engines count, so the API around one changes nothing.
    section = section_of(
        with_modules("aes-lbbb-serial", aes_serial_state=gates, lwc_pre_processor=5000),
        with_modules("remus-n2-aes-serial", aes_serial_state=900, remus_serial_engine=100),
    )
    assert verdict(section, "AES-LBBB takes fewer gates than Remus-N2") == expected
    assert re.search(
        rf"\| 3,635 \| `aes-lbbb-serial` \| {gates + 5000:,} .* {gates:,} \|\n", section
    )
    over_aes = verdict(section, "AES-LBBB takes few more gates than AES alone")
    assert over_aes == "cannot be tested here"


@pytest.mark.parametrize(("rate", "expected"), [(4, "holds"), (0.5, "does not hold")])
def test_coarx_s_efficiency_is_set_against_the_five_together(rate, expected):
    arrays = (on_cells(f"coarx-{name}", luts=2500, rate=rate) for name in ARX)
    section = section_of(*arrays, *(on_cells(f"{name}-iter") for name in ARX))
    assert verdict(section, "For each algorithm but BLAKE") == expected


@pytest.mark.parametrize(("times", "same_order"), [(4, "holds"), (20, "does not hold")])
def test_coarx_s_power_is_set_against_the_dedicated_cores(times, same_order):
    arrays = (on_cells(f"coarx-{name}", 1000 * times) for name in ARX)
    section = section_of(*arrays, *(on_cells(f"{name}-iter", 1000) for name in ARX))
    assert verdict(section, "CoARX takes more power than a dedicated") == "holds"
    assert verdict(section, "CoARX takes the same order of power") == same_order
    assert re.search(rf"\| BLAKE-512 \| 83 \| 41 \| {times}\.0+ \| \S+ \| {7 * times}\b", section)
