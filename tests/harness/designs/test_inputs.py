"""Which edits change what a build reads, and which do not."""

import shutil

import pytest

from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.designs.inputs import inputs_of
from cipherbench.harness.designs.model_files import model_digests
from support import TOY_CORES, edit

FILES = {
    "model.py": "import json\nimport rounds\nfrom lib.keys import schedule\nPLAIN = 1\n",
    "rounds.py": '"""Doc."""\nTABLE = open(HERE / "sbox.txt")\nCOUNT = 3\n',
    "lib/__init__.py": "VERSION = 1\n",
    "lib/keys.py": "from . import constants\ndef schedule(): return 1\n",
    "lib/constants.py": "RCON = 1\n",
    "sbox.txt": "63 7c\n",
    "plots.py": "WIDTH = 1\n",
    "plain.txt": "# add_partial - True\nCount = 1\nKey = 00AB # the key\n",
}


@pytest.fixture
def core(tmp_path):
    folder = shutil.copytree(TOY_CORES / "mixer", tmp_path / "core")
    (folder / "lib").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def digests(folder):
    return inputs_of(Catalogue([folder]).find("mixer-plain")).digests


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("model.py", "PLAIN = 1", "PLAIN = 2", "model"),
        ("rounds.py", "3", "0", "model"),
        ("lib/__init__.py", "1", "2", "model"),
        ("lib/constants.py", "1", "(", "model"),
        ("sbox.txt", "63", "64", "model"),
        ("plain.txt", "00AB", "00AC", "vectors"),
        ("plain.txt", "True", "False", "vectors"),
        ("designs.toml", "model.py:PLAIN", "model.py:DEEP", "description"),
        ("designs.toml", '"plain.txt"', '"plain.txt"\nperiod_bytes = 4', "description"),
        ("designs.toml", '"plain.txt"', '"./plain.txt"\nsurvives_nonce_reuse = true', None),
        ("designs.toml", '"plain.txt"', '"plain.txt"\nabout = "A toy."', None),
        ("rounds.py", '"""Doc."""', "# A comment.\n", None),
        ("rounds.py", "COUNT = 3", "COUNT   =  (\r\n  0x3)", None),
        ("plots.py", "1", "2", None),
        ("plain.txt", "Key = 00AB # the key\n", "\r\nKEY=00ab\r\n# end\r\n", None),
    ],
)
def test_an_edit_changes_only_its_own_digest(core, file, old, new, changed):
    before = digests(core)
    edit(core / file, old, new)
    after = digests(core)
    assert [key for key in before if before[key] != after[key]] == ([changed] if changed else [])


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ('f"table{n}.hex"', "table8.hex"),
        ('"lib/table%d.hex" % n', "lib/table8.hex"),
        ('f"lib/{n}_bits.hex"', "lib/8_bits.hex"),
        ('Path(__file__).with_suffix(".hex")', "rounds.hex"),
        ('next((HERE / "lib").glob("*.hex"))', "lib/table8.hex"),
    ],
)
def test_a_data_file_with_a_computed_name_counts(core, name, file):
    edit(core / "rounds.py", 'HERE / "sbox.txt"', name)
    (core / file).write_text("63")
    before = digests(core)
    (core / "sbox.txt").write_text("64")
    (core.parent / "other.hex").write_text("64")
    assert digests(core) == before
    (core / file).write_text("64")
    assert digests(core)["model"] != before["model"]


def test_a_models_digest_is_the_same_in_every_version_of_python(tmp_path):
    """Python 3.11.7, 3.12.1 and 3.13.0 give this digest, though they parse the code differently."""
    model = tmp_path / "model.py"
    model.write_text(r'''def f(a, *, b=0): return f"{a:\N{EM DASH}>{b}} {b=}" "\U0001fae8", b"a"''')
    assert list(model_digests(model).values()) == ["859ead35f8200a8190c0293ee30f01d0"]


def test_the_place_the_encoding_and_the_permission_do_not_count(core, monkeypatch):
    before = digests(core)
    (core / "plain.txt").write_text(FILES["plain.txt"], encoding="utf-16", newline="\r\n")
    monkeypatch.delenv("CIPHERBENCH_ALLOW_MODELS")
    assert digests(core.rename(core.with_name("moved"))) == before


def test_a_model_that_ships_rests_on_the_models_that_it_imports_and_no_others():
    files = inputs_of(Catalogue().find("llama-iter")).files
    code = {f"{file.parent.name}/{file.name}" for file in files if file.stem != "__init__"}
    assert {name for name in code if name.endswith(".py")} == {
        *("llama/model.py", "aradi/model.py", "common/byte_strings.py")
    }
