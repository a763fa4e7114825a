from xml.etree import ElementTree

import pytest

from cipherbench.web.app import create_app
from made_up import result


def client(*results):
    return create_app(lambda: results, lambda: lambda _: None).test_client()


def test_the_page_and_its_json_have_the_same_order():
    site = client(result("small"), result("quick", luts=9000, rate=16))
    for by, expected in (("tpa", ["small", "quick"]), ("throughput", ["quick", "small"])):
        page = site.get(f"/?by={by}").text
        assert sorted(expected, key=page.index) == expected
        assert [row["design"] for row in site.get(f"/rankings.json?by={by}").json] == expected


def test_names_stay_text():
    name = "<script>alert(1)</script> $\\frac$ &"
    site = client(result(name), result("b", status="failed", reason=name))
    assert "<script>" not in site.get("/").text
    plot = ElementTree.fromstring(site.get("/plot.svg").data)
    assert name in [element.text for element in plot.iter()]


def test_an_empty_database_says_what_to_run():
    page = client().get("/")
    assert page.status_code == 200
    assert "cipherbench run" in page.text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_an_area_only_target_is_ranked_by_area_with_no_plot():
    page = client(result("a", target="xc7", clocks=())).get("/?target=xc7").text
    assert "by area" in page
    assert "plot.svg" not in page


@pytest.mark.parametrize("field", ["target", "by", "size", "kind", "each"])
def test_a_bad_filter_is_named(field):
    page = client(result("a")).get(f"/?{field}=nonsense")
    assert page.status_code == 400
    assert f"{field}: " in page.text
