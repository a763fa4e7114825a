"""Other people's cores keep their credit on every page."""

import html
import re
import subprocess

import pytest

from cipherbench.db.records import AreaShare, Publication
from in_process import command
from made_up import result

ADDRESS = "https://example.org/lab/core"


def public(design="lab-core", **changes):
    source = Publication(repository=ADDRESS, variant="v2")
    made = result(design, author="The lab of a long-named university", luts=3000, **changes)
    provenance = made.provenance.model_copy(update={"published": source})
    return made.model_copy(update={"provenance": provenance})


@pytest.fixture
def client(site):
    earlier = public("lab-old", cipher="X v1.2")
    return site(public(cipher="X"), result("own", cipher="X"), earlier)


@pytest.mark.parametrize("path", ["/rankings.json?each=true&", "/table.json?", "/overview.json?"])
def test_a_filter_tells_public_cores_from_ours(client, path):
    def designs(cores):
        return {row["design"] for row in client.get(f"{path}cores={cores}").json}

    assert (designs("public"), designs("ours")) == ({"lab-core", "lab-old"}, {"own"})


def test_the_forms_offer_the_filter(client):
    assert all('<option value="public"' in client.get(path).text for path in ("/", "/table"))
    assert "/overview?cores=public" in client.get("/overview").text


@pytest.mark.parametrize("path", ["/result/1", "/ciphers?cipher=X"])
def test_a_page_gives_the_authors_and_the_source(client, path):
    page = client.get(path).text
    assert all(
        part in page for part in ("The lab", f'href="{ADDRESS}"', "commit abc", "variant v2")
    )


def test_a_plot_marks_them_and_can_colour_them(client):
    drawn = client.get("/plot.svg?each=true&colour=cores").text
    assert all(part in drawn for part in (">lab-core ‖<", ">own<", "cores: public", "cores: ours"))


def test_the_terminal_gives_a_long_credit_below_the_table(store, tmp_path):
    store.add(public())
    said = command("rank", workspace=tmp_path).stdout
    assert said.count("The lab") == 1 and "\nlab-core is by The lab of a long" in said


def test_the_apis_share_is_a_column_on_request_and_is_called_an_estimate(site):
    made = result("a", slices=300)
    share = {"api": AreaShare(value=321, ffs=4)}
    client = site(made.model_copy(update={"area": made.area.model_copy(update=share)}))
    for path in ("/rankings.md?column=api_area", "/compare?result=1", "/table?column=api_area"):
        assert re.search(r"API \w+ \(estimate\).*\b321\b", client.get(path).text, re.DOTALL), path
    assert "321" not in client.get("/rankings.md").text
    assert "321" not in client.get("/rankings.md?column=api_area&unit=second").text


def test_a_cipher_leads_to_its_other_versions(client):
    assert "Another version: X v1.2" in client.get("/ciphers?cipher=X").text


def test_the_pasted_commands_fetch_the_commit_that_was_measured(site, tmp_path):
    def shell(script):
        # The address leads to the folder `origin`, and cipherbench shows the folder it is given.
        start = f"""set -e
            git() {{ command git -c url.{tmp_path}/origin.insteadOf={ADDRESS} \\
                -c protocol.https.allow=never -c user.name=t -c user.email=t@example.org "$@"; }}
            cipherbench() {{ until [ "$1" = --from ]; do shift; done; git -C "$2" rev-parse HEAD; }}
        """
        done = subprocess.run(["sh", "-c", start + script], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().split()[-1]

    first = shell("""git init -q origin; cd origin
        for name in first later; do git commit -q --allow-empty -m $name; done
        git rev-parse HEAD~""")
    page = site(public(commit=first)).get("/result/1").text
    assert (
        shell(html.unescape(re.search(r"<pre>(git clone .*?)</pre>", page, re.DOTALL)[1])) == first
    )
