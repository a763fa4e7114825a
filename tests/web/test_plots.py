import random
from itertools import combinations
from xml.etree import ElementTree

import pytest

from cipherbench.web.plots.labels import Box, place_labels
from cipherbench.web.plots.scatter import Dot, pareto_front
from in_process import command
from made_up import field, result

SVG = "{http://www.w3.org/2000/svg}"
PLOTS = ["scatter", "bars", "sizes"]


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize("plot", PLOTS)
def test_a_plot_links_its_marks_and_keeps_names_as_text(site, plot):
    name = "_<script>&$\\frac$\x07語"
    client = site(result(name), result("b", luts=3000))
    response = client.get(f"/plot.svg?plot={plot}")
    root = ElementTree.fromstring(response.data)
    assert name.replace("\x07", " ") in texts(response.data)
    assert {link.get("href") for link in root.iter(f"{SVG}a")} == {"/result/1", "/result/2"}
    assert "script-src" not in response.headers["Content-Security-Policy"]
    assert client.get(f"/plot.pdf?plot={plot}").data.startswith(b"%PDF")


@pytest.mark.parametrize("plot", PLOTS)
def test_the_command_draws_what_the_site_does(site, tmp_path, plot):
    served = site(*field()).get(f"/plot.svg?plot={plot}&by=area").data
    file = tmp_path / "a plot.SVG"
    command("plot", "-o", file, "--plot", plot, "--by", "area", workspace=tmp_path, status=0)
    assert texts(file.read_bytes()) == texts(served)


def test_bars_are_relative_to_gcm(site):
    shown = texts(site(*field()).get("/plot.svg?plot=bars&by=throughput").data)
    assert {"Throughput relative to gcm-big", "1.00", "0.500", "0.0625"} <= set(shown)


@pytest.mark.parametrize("plot", PLOTS)
def test_a_plot_says_its_workload_and_what_is_unlike(site, plot):
    shown = texts(site(*field()).get(f"/plot.svg?plot={plot}&size=64&full_block=true").data)
    assert {"tiny †", "line ‡", "† restricted; ‡ full-block: no API"} <= set(shown)
    assert any("messages, encryption with a reused key" in (text or "") for text in shown)


def test_a_crowd_names_every_cipher_and_counts_the_names_left_out(site):
    crowd = [
        result(f"design-{n}", cipher=f"cipher {n // 5}", luts=1000 + 900 * (n // 5) + n % 5)
        for n in range(40)
    ]
    shown = texts(site(*crowd).get("/plot.svg?each=true").data)
    named = {text for text in shown if text.startswith("design-")}
    assert named >= {f"design-{n}" for n in range(0, 40, 5)}
    assert f"Logic (LUTs + FFs). No room for {40 - len(named)} of 40 names" in shown
    assert "Security unknown: all" in shown


def test_sizes_that_are_nearly_equal_share_a_tick(site):
    odd = result("odd", cycles_1536=900)
    timings = [t.model_copy(update={"size": 1530}) if t.size == 1536 else t for t in odd.timings]
    usual = [result(name, cycles_1536=800) for name in "ab"]
    client = site(odd.model_copy(update={"timings": tuple(timings)}), *usual)
    assert {"1530", "1536"} & set(texts(client.get("/plot.svg?plot=sizes").data)) == {"1536"}


def test_a_sweep_is_joined_in_the_order_of_its_values(site):
    sweep = [result(f"x+N={n}", cipher="X", luts=100 * n) for n in (10, 2, 4)]
    root = ElementTree.fromstring(site(*sweep, result("other")).get("/plot.svg").data)
    (line,) = [group for group in root.iter(f"{SVG}g") if group.get("id", "").startswith("sweep")]
    across = [float(word) for word in line.find(f"{SVG}path").get("d").split()[1::3]]
    assert len(across) == 3
    assert across == sorted(across)


def test_the_front_holds_what_nothing_beats():
    chance = random.Random(1)
    dots = list({Dot(None, chance.randrange(20), chance.randrange(20)) for _ in range(60)})
    unbeaten = [
        dot
        for dot in dots
        if not any(o != dot and o.area <= dot.area and o.speed >= dot.speed for o in dots)
    ]
    assert pareto_front(dots) == sorted(unbeaten, key=lambda dot: dot.area)


def test_a_label_lies_nearest_to_its_own_point():
    own, neighbour = (100, 100), (140, 111)
    (place,) = place_labels([own, neighbour], [(60, 9)], Box(0, 0, 340, 260))
    assert place.box.distance(own) < place.box.distance(neighbour)


@pytest.mark.parametrize("seed", range(5))
def test_labels_and_leaders_cover_no_label_and_no_point(seed):
    chance = random.Random(seed)
    points = [(chance.gauss(170, 35), chance.gauss(130, 30)) for _ in range(16)] + [(170, 130)] * 3
    places = list(filter(None, place_labels(points, [(60, 9)] * len(points), Box(0, 0, 340, 260))))
    placed = [place.box for place in places]
    # In so dense a cluster, a few labels could reach their points only across others.
    assert len(placed) >= len(points) - 4
    for _, (x, y), (end_x, end_y), _ in places:
        along = [(x + (end_x - x) * step / 50, y + (end_y - y) * step / 50) for step in range(50)]
        assert all(box.distance(point) > 0 for box in placed for point in along)
    for one, other in combinations(placed, 2):
        apart = min(one.right, other.right) <= max(one.left, other.left)
        assert apart or min(one.top, other.top) <= max(one.bottom, other.bottom)
    for left, bottom, right, top in placed:
        assert 0 <= left < right <= 340 and 0 <= bottom < top <= 260
        assert not any(left < x < right and bottom < y < top for x, y in points)
