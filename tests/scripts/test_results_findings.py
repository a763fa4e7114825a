"""The findings, and the comparison with public cores, follow the figures."""

import results_findings as findings
import results_public
from results_contests import FASTEST, QUICKEST
from results_evidence import Evidence

from cipherbench.db.records import CriticalPath, Publication, Security
from cipherbench.db.storage.archive import Archive
from made_up import result

STATUS = {"cracked": "broken", "usual": "standard", "new": "unbroken"}


def evidence_of(*results):
    def security(design, algorithm):
        return Security(STATUS.get(design, "unknown"), "a reason", "a source")

    return Evidence(Archive(given=results, security=security).candidates(lambda _: None))


def public(design, **changes):
    made = result(design, **changes)
    source = Publication(repository="https://example.org/a/b", variant="")
    return made.model_copy(
        update={"provenance": made.provenance.model_copy(update={"published": source})}
    )


def reloading(design, **changes):
    made = public(design, reuses_key=False, **changes)
    reloaded = {
        part: tuple(case.model_copy(update={"new_key": True}) for case in getattr(made, part))
        for part in ("timings", "rates")
    }
    return made.model_copy(update=reloaded)


def test_no_broken_or_restricted_design_is_recommended_and_a_standard_one_is_named():
    evidence = evidence_of(
        result("cracked", luts=100, ffs=0),
        result("limited", luts=200, ffs=0, restricted=True),
        result("new", luts=400, ffs=0),
        result("usual", luts=800, ffs=0),
    )
    for finding in findings.CHOICES:
        assert "cracked" not in finding(evidence)
        assert "limited" not in finding(evidence)
    assert findings.least_logic(evidence).startswith(
        "**The smallest** design is `new`, with 400 LUTs and flip-flops; "
        "of the standard ciphers it is `usual`, with 800 LUTs and flip-flops."
    )
    assert findings.broken(evidence).startswith("**Do not use** cracked,")


def test_a_lead_within_noise_is_said_to_be_so():
    pair = result("new", clocks=(90, 101, 110)), result("usual", clocks=(95, 100, 105))
    assert "within noise of `usual`" in findings.long_messages(evidence_of(*pair))


def test_a_design_with_one_seed_is_taken_to_be_as_noisy_as_the_noisiest():
    theirs = public("theirs", clocks=(96, 100, 101))
    for mhz, better in ((104, "too close to call"), (106, "ours"), (93, "too close to call")):
        evidence = evidence_of(result("usual", clocks=(mhz,)), theirs)
        pair = results_public.best_of_each(evidence, FASTEST)
        assert pair.better(evidence, "throughput") == better
        assert ("within noise" in findings.long_messages(evidence)) == (better != "ours")


def test_a_tie_is_no_win():
    tied = [result(name, target=t) for name in ("new", "usual") for t in ("ecp5", "ice40")]
    assert findings.wins_that_hold(evidence_of(*tied)).endswith(": none.")
    close = result("new", target="nangate45", luts=980), result("usual", target="nangate45")
    evidence = evidence_of(result("new", luts=500), result("usual"), *close)
    assert "least logic" not in findings.wins_that_hold(evidence)
    assert "For least logic, new ties with usual on nangate45" in findings.wins_that_fall(evidence)


def test_the_findings_say_how_many_designs_could_still_change_them():
    elsewhere = result("cracked", target="xc7"), result("digest", kind="hash", target="xc7")
    evidence = evidence_of(result("usual"), result("new", target="xc7"), *elsewhere)
    wanted = [(name, "ecp5") for name in ("usual", "cracked", "digest", "new", "never-built")]
    assert findings.scope(evidence, wanted).endswith("could change a winner**: 2 on `ecp5`.")
    assert "not measured" not in findings.scope(evidence, wanted[:3])


def test_the_findings_name_a_public_core_that_standard_cells_lack():
    results = public("absent"), public("built"), public("built", target="nangate45")
    assert "`nangate45` has no figures for `absent`." in findings.scope(evidence_of(*results), [])
    assert "has no figures" not in findings.scope(evidence_of(*results[1:]), [])


def test_a_winner_s_short_tag_is_named():
    said = findings.least_logic(evidence_of(result("new", tag_bits=64)))
    assert "`new` (64-bit tag)" in said


def test_a_win_is_lost_in_another_unit_or_where_the_winner_was_tried():
    on_ecp5 = result("new", luts=1000, ffs=0), result("usual", luts=900, ffs=900)
    rivals = [result(name, target="ice40", luts=2000) for name in ("usual", "other")]
    untried = findings.wins_that_fall(evidence_of(*on_ecp5, *rivals))
    assert "For least logic, new loses to usual on ecp5 if only LUTs are counted" in untried
    assert "ice40" not in untried
    too_large = result("new", target="ice40", status="does not fit", reason="too large")
    assert "on ice40" in findings.wins_that_fall(evidence_of(*on_ecp5, *rivals, too_large))


def test_a_win_holds_only_where_there_was_a_rival():
    results = [result("new", luts=500), result("usual"), result("new", target="ice40")]
    said = findings.wins_that_hold(evidence_of(*results))
    assert said.endswith(
        "for least logic, on ecp5 (of 2 designs). That also holds if only LUTs are counted."
    )
    more = result("third"), result("usual", target="ice40", luts=2000)
    assert findings.wins_that_hold(evidence_of(*results, *more)).endswith(
        "new is first for throughput per logic on long messages, for throughput per logic at 64 "
        "bytes and for least logic, on ecp5 (of 3 designs) and ice40 (of 2 designs). That also "
        "holds if only LUTs are counted."
    )


def test_the_public_page_shows_where_ours_lose():
    evidence = evidence_of(
        result("usual", cipher="Ascon", luts=2000, ffs=0, rate=32),
        public("theirs", cipher="Ascon v1.2", luts=1000, ffs=0, rate=8),
    )
    said = findings.ours_and_public(evidence)
    assert "question wins 2 of 5 comparisons. It loses on least logic (`theirs`) and" in said
    assert "It ties on least latency (`theirs`). " in said
    page = "\n".join(results_public.blocks(evidence))
    assert "| `usual`, 2,000 | `theirs` (security unknown), 1,000 | 2.00× | **public** |" in page
    assert "| `usual`, 1.600 | `theirs` (security unknown), 0.800 | 2.00× | ours |" in page


def test_cores_of_one_cipher_are_compared_where_the_best_of_each_side_differ():
    ascons = result("usual", cipher="Ascon", luts=2000), public("theirs", cipher="Ascon v1.2")
    assert "| Ascon: " not in "".join(results_public.blocks(evidence_of(*ascons)))
    page = "".join(results_public.blocks(evidence_of(*ascons, result("new", luts=500))))
    assert "| Ascon: least logic | `usual`, 2,010 |" in page


def test_ours_get_no_win_from_wide_ports_or_from_a_key_that_only_they_keep():
    wide = result("new", interface="caesar", width=128, rate=128)
    evidence = evidence_of(wide, result("usual"), reloading("theirs"))
    assert results_public.best_of_each(evidence, FASTEST).ours.design == "usual"
    assert results_public.best_of_each(evidence, QUICKEST) is None
    assert "theirs" in [row.design for row in findings.answers(evidence, QUICKEST)]


def test_a_public_core_counts_if_it_is_the_best_even_with_its_key_s_loading():
    evidence = evidence_of(result("usual"), public("keeps"), reloading("quick", cycles_64=64))
    assert results_public.best_of_each(evidence, QUICKEST).public.design == "quick"
    assert "620 with its key's loading | 2.03× |" in "".join(results_public.blocks(evidence))


def test_a_smaller_core_that_is_unsafe_is_named():
    for luts, is_named in ((500, True), (1500, False)):
        unsafe = public("theirs", luts=luts, faults=["accepted forgery"])
        said = findings.least_logic(evidence_of(result("usual"), unsafe))
        assert said.startswith("**The smallest** design is `usual`")
        assert ("`theirs` is smaller still, with 510 LUTs" in said) == is_named


def test_a_lost_win_says_if_the_api_set_the_loser_s_clock():
    for place in ("API", "cipher"):
        path = CriticalPath(seed=1, start="a", end="b", hops=(), place=place)
        slow = result("new", target="ice40", clocks=(50,), critical_path=path)
        results = result("new", clocks=(200,)), result("usual"), result("usual", target="ice40")
        said = findings.wins_that_fall(evidence_of(slow, *results))
        assert ("On `ice40`, the critical path of `new` lies in the API" in said) == (
            place == "API"
        )


def test_noise_is_taken_from_the_same_target():
    quiet, noisy = result("new", clocks=(99, 100, 101)), (80, 100, 101)
    evidence = evidence_of(quiet, result("new", target="ice40", clocks=noisy))
    assert [round(evidence.noise(target), 2) for target in ("ecp5", "ice40")] == [0.01, 0.2]


def test_sizes_within_a_harmless_edit_of_each_other_are_a_tie():
    for luts, tied in ((990, True), (970, False)):
        evidence = evidence_of(result("new", luts=luts, ffs=0), result("usual", ffs=0))
        assert ("within noise of `usual`" in findings.least_logic(evidence)) == tied
        verdict = evidence.ratio("new", "usual", "logic").below(1)
        assert verdict == ("too close to call" if tied else "holds")


def test_a_lead_within_noise_is_no_win_but_can_be_lost():
    on_ecp5 = result("new", clocks=(90, 101, 110)), result("usual", clocks=(95, 100, 105))
    on_ice40 = result("new", target="ice40"), result("usual", target="ice40", rate=16)
    evidence = evidence_of(*on_ecp5, *on_ice40)
    assert "For most throughput, new loses to usual on ice40." in findings.wins_that_fall(evidence)
    assert findings.wins_that_hold(evidence).endswith(": none.")
