"""The site in headless Chromium."""

import csv
import re
import shutil
import threading
import time
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from cipherbench.db.storage.bundle import write_bundle
from cipherbench.db.storage.store import Store
from cipherbench.web.plots.canvas import Plot
from in_process import command
from made_up import field, result
from support import require, serving

PATIENCE_MS = 120_000
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    Store(folder / "results.db").add(*field())
    return folder


@pytest.fixture(scope="module")
def live(workspace):
    with serving(workspace) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=OFFLINE,
            ignore_default_args=["--disable-back-forward-cache"],  # as people's browsers have it
        )


@pytest.fixture
def visit(browser):
    """visit(url, **options): a page, which must log no error and ask nothing of another host."""
    faults, contexts = [], []

    def open_page(url, width=1440, **options):
        host = re.match(r"http://[^/]+/", url)[0]
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda asked: asked.url.startswith(host) or faults.append(asked.url))
        page.on("response", lambda answer: answer.status < 400 or faults.append(answer.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def ranked(page):
    return page.locator("#ranking .design > a")


def follow_point(page, design):
    page.wait_for_load_state()
    (scatter,) = [frame for frame in page.frames if "scatter" in frame.url]
    scatter.locator(f"a:has(title:text-matches('^{design}: ')) use").click()
    expect(page.locator("h1")).to_contain_text(f"{design} on ecp5")


def test_filter_switch_and_download_with_no_javascript(visit, live):
    page = visit(live + "/", java_script_enabled=False)
    expect(ranked(page)).to_have_text(["nimble", "gcm-big", "tiny"])
    page.get_by_label("Rank by").select_option("throughput")
    page.get_by_text("More filters").click()
    page.get_by_label("Area, max").fill("5000")
    page.get_by_label("Area, max").press("Enter")
    expect(ranked(page)).to_have_text(["nimble", "gcm-small", "tiny"])
    expect(page.get_by_label("Area, max")).to_have_value("5000")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with download.value.path().open() as file:
        assert [row["design"] for row in csv.DictReader(file)] == ["nimble", "gcm-small", "tiny"]
    page.get_by_role("link", name="Memory encryption").click()
    expect(ranked(page)).to_have_text(["line"])
    expect(page.get_by_role("columnheader", name="bytes stored a line")).to_be_visible()
    page.get_by_role("link", name="All designs").click()
    page.get_by_label("Target").select_option("xc7")
    page.get_by_role("button", name="Update").first.click()
    expect(page.locator(".caption")).to_contain_text("xc7 by logic")


def test_a_point_leads_to_its_result(visit, live):
    page = visit(live + "/", color_scheme="dark")
    follow_point(page, "gcm-big")
    page.get_by_role("link", name="Its history").click()
    expect(page.locator("#history tr")).to_have_count(1)


def test_compare_by_keyboard(visit, live):
    page = visit(live + "/?size=64")
    for design in ("nimble", "tiny"):
        page.get_by_label(f"Compare {design}").press("Space")
    page.get_by_role("button", name="Compare the ticked").press("Enter")
    expect(page.locator("thead a")).to_have_text(["tiny", "nimble"])
    expect(page.locator("#comparison tr", has_text="Mbit/s").first).to_contain_text("512 ★")


def test_the_table_sorts_and_searches(visit, live):
    page = visit(live + "/table", java_script_enabled=False)
    page.get_by_label("Search", exact=True).fill("gcm")
    page.get_by_text("Choose columns").click()
    page.get_by_label("Mbit/s, 64 B").check()
    page.get_by_role("button", name="Update").last.click()
    page.get_by_role("link", name="Mbit/s, 64 B").click()
    expect(page.locator("#results th")).to_have_text(["gcm-small", "gcm-big"])
    page.get_by_role("link", name="Mbit/s, 64 B").click()
    expect(page.locator("#results th")).to_have_text(["gcm-big", "gcm-small"])


def test_no_page_is_wider_than_a_phone(visit, live):
    page = visit(live + "/method", width=390)
    paths = ["/?each=true", "/table", "/result/1", "/compare?result=1&result=3", "/published"]
    for path in (
        *paths,
        "/overview",
        "/ciphers?cipher=AES-GCM",
        "/terms",
        "/history",
        "/history?design=tiny",
    ):
        page.goto(live + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path


def test_back_shows_a_form_that_matches_its_table(visit, live):
    page = visit(live + "/")
    page.get_by_label("Rank by").select_option("area")
    page.get_by_role("button", name="Update").first.click()
    expect(ranked(page)).to_have_text(["tiny", "nimble", "gcm-small"])
    page.evaluate("history.back()")
    # Playwright's locators lose a page that comes back from memory.
    shown = "[location.search, document.querySelector('[name=by]')?.value]"
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while True:
        with suppress(Error):
            if page.evaluate(shown) == ["", ""]:
                break
        assert time.monotonic() < deadline, "the form kept its later choice"
        page.wait_for_timeout(100)


def test_on_a_phone_a_preset_and_the_table_have_a_figure_in_view(visit, live):
    page = visit(live + "/?preset=memory", width=390)
    expect(page.locator("td.decides")).to_be_in_viewport(ratio=1)
    page.goto(live + "/table")
    expect(page.locator("#results td.number").first).to_be_in_viewport(ratio=1)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marked")
    write_bundle([result("theirs")], folder / "bundle.json")
    command("import", folder / "bundle.json", workspace=folder, status=0)
    Store(folder / "results.db").add(
        result("weak", algorithm="elmd-6-6"),
        result("shaky", faults=("needs a stall",)),
        result("old", inputs={}),
    )
    with serving(folder) as address:
        yield address


@pytest.mark.parametrize("width", [390, 1440])
def test_marks_are_in_view_and_lead_to_their_meaning(marked, visit, width):
    marks = {"theirs": "imported", "weak": "BROKEN", "shaky": "fragile", "old": "stale"}
    page = visit(marked + "/method", width=width)
    for path in ("/", "/table"):
        page.goto(marked + path)
        for design, text in marks.items():
            if (path, text) == ("/", "stale"):
                expect(page.locator(".left-out")).to_contain_text(
                    re.compile("stale.*old", re.DOTALL)
                )
                continue
            row = f"tbody tr:has(th:has-text('{design}'))"
            mark = page.locator(f"{row}, {row} + .labels").locator(".mark", has_text=text)
            box = mark.bounding_box()
            assert 0 <= box["x"] < box["x"] + box["width"] <= width, (path, text)
    mark.click()
    expect(page.locator("dt:target")).to_have_text("stale")


@pytest.fixture
def static(workspace, tmp_path, monkeypatch):
    """A static copy, served from under a prefix. Its PDFs are empty, as no page shows them."""
    render = Plot.render
    monkeypatch.setattr(
        Plot,
        "render",
        lambda plot, kind, *rest: b"" if kind == "pdf" else render(plot, kind, *rest),
    )
    folder = tmp_path / "some" / "prefix"
    command("site", folder, workspace=workspace, status=0)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/some/prefix/"
        server.shutdown()


# Fixtures end in reverse order, and the page must close before its server does.
def test_the_static_copy_works_under_a_prefix(static, visit):
    folder, address = static
    for file in (*folder.glob("*.html"), *folder.glob("*.svg")):
        for link in re.findall(r'(?:href|src|data|action)="([^"#]+)', file.read_text()):
            assert link == (folder / link).name and (folder / link).is_file(), (file.name, link)

    page = visit(address)
    page.get_by_label("Rank by").get_by_role("link", name="area", exact=True).click()
    expect(ranked(page)).to_have_text(["tiny", "nimble", "gcm-small"])
    page.get_by_role("link", name="64 bytes", exact=True).click()
    expect(page.locator(".caption")).to_contain_text("by area: 64-byte")
    with page.expect_download() as download:
        page.get_by_role("link", name="LaTeX").click()
    assert "\\toprule" in download.value.path().read_text()
    follow_point(page, "tiny")
    for name in ("Table", "History", "Overview", "Ciphers", "Published", "Method", "Rankings"):
        page.get_by_label("Site").get_by_role("link", name=name).click()
        expect(page.get_by_label("Site").locator("[aria-current]")).to_have_text(name)
        page.wait_for_load_state()
