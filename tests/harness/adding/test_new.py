"""`cipherbench new`, and the tutorial that starts from it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from cipherbench.harness.adding.scaffold import starter_files
from cipherbench.harness.vectors.nist import read_known_answers
from in_process import command
from support import ROOT, edit, fetch, serving

SHELL_BLOCK = re.compile(r"```sh\n(.*?)```", re.S)
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text()


def test_the_tutorial_shows_no_command_outside_the_blocks_that_are_run():
    assert not re.findall(r"`cipherbench .*|^    \S.*|```", SHELL_BLOCK.sub("", TUTORIAL), re.M)


def test_the_tutorial_s_commands_work(tmp_path):
    # A new user has allowed no models.
    environment = {k: v for k, v in os.environ.items() if k != "CIPHERBENCH_ALLOW_MODELS"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    said, where = {}, {"cwd": tmp_path, "env": environment}
    for line in "".join(SHELL_BLOCK.findall(TUTORIAL)).splitlines():
        if line.startswith("cipherbench serve"):
            with serving(tmp_path / ".cipherbench", *line.split()[2:], **where) as address:
                said[line] = fetch(address)
            continue
        done = subprocess.run(line, shell=True, capture_output=True, text=True, **where)
        assert done.returncode == 0, f"{line}: {done.stderr}"
        assert "warning" not in done.stderr
        said[line] = done.stdout + done.stderr

    assert "not secure" in said["cipherbench new mycipher"]
    assert re.search(r"passed \(1089 known .* random, .* forg", said["cipherbench verify mycipher"])
    assert "Rounds = 4" in (tmp_path / "mycipher" / "mycipher_cipher.sv").read_text()
    assert " do_data " in (tmp_path / "case.vcd").read_text()
    (planned,) = (text for line, text in said.items() if line.endswith("--dry-run"))
    assert re.search(r"^mycipher\+UNROLL=4 .* seed 3", planned, re.M), planned
    table = said["cipherbench rank --with-reference"]
    for design in ("mycipher", "ascon-aead128-iter"):
        assert re.search(rf"^\W*\d+\W+{design} ", table, re.M), table
        assert design in (tmp_path / "ranking.tex").read_text()
        assert design in said["cipherbench serve --with-reference"]
    assert "not comparable" not in table
    assert (tmp_path / "ranking.pdf").read_bytes().startswith(b"%PDF")


def test_the_toy_s_model_decrypts_its_known_answers(tmp_path):
    folder = tmp_path / "some where" / "toy"
    assert command("new", "My-Toy2", "--out", folder, workspace=tmp_path).returncode == 0
    assert (folder / "my_toy2_top.sv").exists()
    model = {}
    exec(starter_files("x")["model.py"], model)
    for r in read_known_answers(folder / "KAT" / "LWC_AEAD_KAT_64_64.txt", "aead")[::37]:
        assert model["decrypt"](r.key, r.nonce, r.ad, r.answer) == r.message
        assert model["decrypt"](r.key, r.nonce, r.ad + b"\0", r.answer) is None

    again = command("new", "my-toy2", "--out", tmp_path / "other", workspace=tmp_path)
    assert (again.returncode, "already named" in again.stderr) == (2, True)


def test_a_new_size_leads_to_the_new_file_of_known_answers(tmp_path):
    folder = tmp_path / "toy"
    command("new", "sized", "--out", folder, workspace=tmp_path, status=0)
    edit(folder / "designs.toml", "nonce_bits = 64", "nonce_bits = 96")
    done = command("vectors", "sized", "--out", folder / "KAT", "--force", workspace=tmp_path)
    assert "Change that name to LWC_AEAD_KAT_64_96.txt" in done.stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("../up", "cannot name a cipher"),
        ("2fish", "cannot name a cipher"),
        ("aes128-gcm", "already named aes128-gcm"),
    ],
)
def test_a_bad_name_writes_nothing(tmp_path, name, message):
    done = command("new", name, "--out", tmp_path / "out", workspace=tmp_path / "workspace")
    assert (done.returncode, message in done.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_a_folder_that_exists_is_left_alone(tmp_path):
    (tmp_path / "model.py").write_text("mine")
    done = command("new", "fresh", "--out", tmp_path, workspace=tmp_path / "workspace")
    assert (done.returncode, "exists" in done.stderr) == (2, True)
    assert (tmp_path / "model.py").read_text() == "mine"


def test_adding_a_folder_above_a_description_says_that_it_was_not_used(tmp_path, monkeypatch):
    (tmp_path / "theirs").mkdir()
    monkeypatch.chdir(tmp_path / "theirs")
    command("new", "little", workspace=tmp_path / "first", status=0)
    done = command("add", ".", "--name", "mine", workspace=tmp_path / "second", status=0)
    assert "little/designs.toml already describes a core, and was not used" in done.stderr
