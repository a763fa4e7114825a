"""The pages that `make docs` writes: they are current, and their verdicts follow the figures."""

import re

import command_reference
import pytest
import readme_table
import results_claims
import results_page

from cipherbench.harness.cli.main import app
from made_up import candidates, result

ARX = ("blake512", "skein512", "hc128", "salsa20", "chacha20")
LLAMAS = ("llama-16d1u-x2", "llama-8d2u-x2", "llama-4d4u-x2")
UNMEASURED = "not measured yet"


@pytest.fixture(scope="module")
def shipped():
    return results_page.shipped()


def page_of(*results, stale=lambda summary: None):
    wanted = [(made.design, made.target) for made in results]
    return "".join(results_page.pages(candidates(results, stale), wanted).values())


def verdicts(page, claim=""):
    return re.findall(rf"^\| .*{re.escape(claim)}.* \| \*\*(.+)\*\* \|$", page, re.MULTILINE)


def test_the_results_pages_are_current(shipped):
    pages = results_page.pages(*shipped)
    for path, text in pages.items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"
    links = re.findall(r"\]\((?!https:|#)([^)#]+)", "".join(pages.values()))
    assert "results-scatter.svg" in links
    assert [link for link in links if not (results_page.PAGE.parent / link).exists()] == []


def test_the_readmes_table_is_current(shipped):
    text = readme_table.README.read_text(encoding="utf-8")
    assert text == readme_table.with_headline(text, *shipped), "run `make docs`"
    only = candidates([result("only", luts=4321)])
    assert "| 1 | `only` | 128 | 4,321 |" in readme_table.with_headline(text, only, [])


def test_the_command_reference_is_current():
    text = command_reference.PAGE.read_text(encoding="utf-8")
    assert text == command_reference.reference(), "run `make docs`"


def test_the_command_reference_has_every_command_that_is_not_hidden():
    text = command_reference.reference()
    names = {c.name or c.callback.__name__ for c in app.registered_commands if not c.hidden}
    assert set(re.findall(r"^## (.+)", text, re.MULTILINE)) == names
    assert "reference" not in names
    assert "    cipherbench check [CONFIG] --baseline FILE [OPTIONS]\n" in text
    assert "| `--seeds N` | Placer seeds. From 1 to 100. |" in text
    assert r"| `--kind <aead\|block\|stream\|hash>` |" in text


def test_no_results_give_no_verdict():
    assert set(verdicts(page_of())) == {UNMEASURED, "cannot be tested here"}


def test_a_missing_result_changes_no_verdict_but_to_unmeasured(shipped):
    def verdicts_of(evidence):
        return [claim.verdict for ask in results_claims.QUESTIONS for claim in ask(evidence).claims]

    kept = [c for c in shipped[0] if c.result.target in ("ecp5", "xc7")]
    whole = results_page.Evidence(kept)
    before = verdicts_of(whole)
    for gone in kept:
        rest = results_page.Evidence(c for c in kept if c is not gone)
        # Without the design that sets the noise, a close call may be decided.
        if rest.noise == whole.noise:
            for old, new in zip(before, verdicts_of(rest), strict=True):
                assert new in (old, UNMEASURED), gone.result.design


@pytest.mark.parametrize(
    ("luts", "mhz", "cycles", "smaller", "quicker"),
    [
        (500, 100, 52, "holds", "holds"),
        (1500, 100, 202, "does not hold", "does not hold"),
        (500, 100, 97, "holds", "too close to call"),
        (500, 200, 102, "holds", "holds"),
        (500, 80, 22, *["cannot be tested here: no LLAMA has that throughput"] * 2),
        (500, None, 22, UNMEASURED, UNMEASURED),
    ],
)
def test_llamas_verdicts_follow_the_figures(luts, mhz, cycles, smaller, quicker):
    gcm = result("aes128-gcm-pipe", luts=1000, clocks=(95, 100, 105), cycles_64=102)
    page = page_of(gcm, *(result(n, luts=luts, clocks=(mhz,), cycles_64=cycles) for n in LLAMAS))
    assert verdicts(page, "at equal throughput") == [UNMEASURED, smaller]
    assert verdicts(page, "sooner than `aes128-gcm-pipe`") == [quicker]
    assert ("median: ±5% on `ecp5`" in page) == bool(mhz)


@pytest.mark.parametrize(
    ("clocks", "verdict"),
    [
        ((94, 95, 96), "holds"),
        ((90, 95, 96), "too close to call"),
        ((84, 85, 90), "too close to call"),
        ((84, 85, 86), "does not hold"),
        ((95,), "too close to call"),
        ((70,), "does not hold"),
    ],
)
def test_a_verdict_allows_for_the_designs_own_noise_or_else_for_the_worst(clocks, verdict):
    noisy = result("other", clocks=(80, 100, 100))
    full = result("elmd-10-10-pipe", clocks=(99, 100, 101))
    page = page_of(noisy, full, result("elmd-6-6-pipe", luts=600, clocks=clocks))
    assert verdicts(page, "keeps up with ELmD") == [verdict]
    assert f"0.60× the logic, 0.60× the LUTs, 0.{clocks[len(clocks) // 2]}× the throughput" in page


@pytest.mark.parametrize(
    ("clocks", "verdict"), [((100, 100, 130), "holds"), ((80, 100, 100), "too close to call")]
)
def test_only_a_slower_seed_puts_a_shorter_latency_in_doubt(clocks, verdict):
    gcm = result("aes256-gcm-line", clocks=(100,) * 3, cycles_64=102)
    page = page_of(gcm, result("llama-4d4u-x2-line", clocks=clocks, cycles_64=92))
    assert verdicts(page, "sooner than `aes256-gcm-line`") == [verdict]


@pytest.mark.parametrize(
    ("luts", "rate", "verdict", "gap"), [(2000, 4, "holds", 4), (6000, 0.4, "does not hold", 120)]
)
def test_coarx_is_set_against_the_dedicated_cores(luts, rate, verdict, gap):
    arrays = [result(f"coarx-{name}", luts=luts, ffs=0, rate=rate) for name in ARX]
    page = page_of(*arrays, *(result(f"{name}-iter", luts=1000, ffs=0, rate=8) for name in ARX))
    assert verdicts(page, "the five together †") == [verdict] * 2
    assert verdicts(page, "dedicated ChaCha20") == [verdict]
    assert f"{gap}× for HC-128" in page
    # The paper's text: 47% less area than the five, and 20.21 against 25.81 kbit/s per GE.
    assert "is smaller than the five together † | 0.52× |" in page
    assert "of the five together † | 0.78× |" in page


def test_flip_flops_count_in_a_verdict_on_size():
    gcm, line = result("aes256-gcm-line"), result("llama-4d4u-x2-line", luts=900, ffs=900)
    page = page_of(gcm, line)
    assert verdicts(page, "smaller than `aes256-gcm-line`") == ["does not hold"]
    aside = "is smaller than `aes256-gcm-line` (in LUTs alone it holds, at 0.90×)"
    assert f"{aside} † | 0.64× | 1.78× |" in page


def test_the_findings_name_only_the_failed_claims_that_a_paper_states():
    sizes = {"elmd-6-6-pipe": 2000, "elmd-10-10-pipe": 1000, "ocb3-pipe": 1000}
    page = page_of(*(result(name, target="xc7", luts=luts) for name, luts in sizes.items()))
    assert verdicts(page, "ELmD(6,6) is smaller than") == ["does not hold"] * 2
    assert re.findall(r"\n  - (.+)", page) == [
        "ELmD(6,6) is smaller than OCB3, on xc7 "
        "(our OCB3 shares its rounds between the directions, and theirs does not)"
    ]
    assert "and 1 of those fail" in page


def test_a_design_with_no_long_messages_meets_its_opponent_at_its_own_size():
    gcm = result("aes128-gcm-pipe", rate=100, cycles_1536=200)
    llama = result(LLAMAS[0], rate=100, cycles_1536=400, max_message_bytes=1536)
    evidence = results_page.Evidence(candidates([gcm, llama]))
    assert evidence.ratio(llama.design, gcm.design, "throughput_mbps").value == 0.5


def test_stale_and_failed_results_give_no_figures():
    failed = result("elmd-6-6-pipe", status="failed", reason="a wrong tag")
    pair = result("aes-lbbb-round", luts=4321), result("aes128-gcm-iter")
    page = page_of(failed, *pair, stale=lambda s: "new logic" if "lbbb" in s.design else None)
    assert verdicts(page, "less state") == [UNMEASURED]
    assert "4,321" not in page
    assert "`aes-lbbb-round` is not ranked on ecp5: stale: new logic" in page
    assert "`elmd-6-6-pipe` is not ranked on ecp5: failed: a wrong tag" in page


def test_a_compact_design_has_figures_or_the_reason_for_none():
    too_large = {"target": "ice40", "status": "does not fit", "reason": "needs 9,000 cells"}
    page = page_of(
        result("small", target="ice40", luts=2000, slices=2500, clocks=(50,)),
        result("small", target="ge", luts=7000, clocks=()),
        result("large", **too_large),
        result("large", target="ge", luts=90_000, clocks=()),
        result("changed", **too_large),
        result("dense", target="ice40", status="failed", reason="no seed was routed within 9 s"),
        stale=lambda summary: "new logic" if summary.design == "changed" else None,
    )
    assert "| aead | `small` | 2,000 | 2,500 | 50.0 | 1 | 400 | 0.199 | 7,000 |" in page
    assert "| aead | `large` | does not fit | – | – | – | – | – | 90,000 |" in page
    assert f"| aead | `changed` | {UNMEASURED} | – | – | – | – | – | {UNMEASURED} |" in page
    assert "| aead | `dense` | not routed in time | – |" in page
    assert "| ice40 | 1 of 4 | 0 | 0 | 1 | 1 | `changed` | 0 |" in page
    assert "`large` is not ranked on ice40: needs 9,000 cells" in page
