"""What `add` asks the core itself, and what it must leave as a guess."""

import importlib.util
import shutil

import pytest

from cipherbench.harness.vectors.nist import KnownAnswer, format_known_answers
from in_process import command
from mini import added_design, copy_mini
from support import ROOT, edit, write
from tests.harness.adding.small_cores import write_vectors

# Three words make a block, and the width is beyond what can be read from the text.
IN_BLOCKS = [
    ("if (moves) idle <= PAUSE;", "if (moves) idle <= phase == WORDS && bytes % 12 == 0 ? 3 : 0;"),
    ("input [31:0] pdi_data", "input [$clog2(1 << 16) * 2 - 1:0] pdi_data"),
]
FORGETS_ITS_KEY = [
    (
        "phase <= phase == STATUS ?",
        "if (phase == STATUS && forged) key <= 0;\nphase <= phase == STATUS ?",
    )
]


@pytest.fixture
def model():
    spec = importlib.util.spec_from_file_location("m", ROOT / "tests/harness/gate/mini_model.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


@pytest.fixture
def core(tmp_path):
    core = copy_mini(tmp_path / "mini")
    shutil.rmtree(core / "KAT")
    return core


@pytest.fixture
def added(core, model, workspace, shared_workspace):
    """Adds the core with NIST's kind of vectors, which show no block and no reuse of a key."""
    records = [
        KnownAnswer(0, text, model.encrypt(b"abcd", b"efgh", b"ad", text), b"abcd", b"efgh", b"ad")
        for text in (b"", b"five.", b"nine more")
    ]
    write(core / "LWC_AEAD_KAT_32_32.txt", format_known_answers(records, "aead"))
    workspace.root.mkdir(exist_ok=True)
    shared_workspace.cache.mkdir(parents=True, exist_ok=True)
    workspace.cache.symlink_to(shared_workspace.cache.absolute())

    def add(edits, status=0):
        for old, new in edits:
            edit(core / "rtl" / "lwc.v", old, new)
        done = command("add", core, workspace=workspace.root, status=status)
        return None if status else added_design(workspace), done.stdout + done.stderr

    return add


def test_the_core_shows_its_width_its_block_and_that_it_keeps_its_key(added):
    design, said = added(IN_BLOCKS)
    assert (design.table.width, design.algorithm.table.block_bytes) == (32, 12)
    assert design.table.reuses_key and "guess" not in said


def test_a_key_that_a_forgery_erases_is_not_reused_and_an_unseen_block_is_a_guess(added):
    design, said = added(FORGETS_ITS_KEY)
    assert not design.table.reuses_key and "no, as simulation shows" in said
    assert "128 bits is a guess" in said


def test_vectors_that_reuse_a_key_once_do_not_show_that_it_is_kept(added, core, model):
    write_vectors(core / "KAT", encrypt=model.encrypt)
    design, said = added(FORGETS_ITS_KEY)
    assert not design.table.reuses_key and "loses the key" in " ".join(said.split())


def test_of_several_sets_of_vectors_the_core_gets_the_one_that_it_answers(added, core, model):
    for name in ("first", "last"):
        write_vectors(core / "KAT" / name, banner=f"# aead - {name}")
    assert "vectors for several cores" in " ".join(added([], status=2)[1].split())
    write_vectors(core / "KAT" / "its", banner="# aead - its", encrypt=model.encrypt)
    design, _ = added([])
    assert (design.algorithm.name, [path.name for path in design.vector_files]) == ("its", ["its"])


def test_a_variant_with_no_vectors_gets_anothers_only_if_it_answers_them(added, core, model):
    folder = shutil.move(core / "rtl", core / "v2")
    write(folder / "source_list.txt", "mix.v\nlwc.v")
    write_vectors(core / "KAT" / "v1")
    assert "found no pdi.txt" in " ".join(added([], status=2)[1].split())
    write_vectors(core / "KAT" / "v1", encrypt=model.encrypt)
    assert [path.name for path in added([])[0].vector_files] == ["v1"]


@pytest.mark.parametrize(("stated", "bits"), [("", 0), ('lwc.hash.algorithm = "h"', 32)])
def test_a_core_that_gives_no_digest_hashes_only_if_it_is_said_to(added, core, model, stated, bits):
    write(core / "mini.toml", f'rtl.sources = ["rtl/mix.v", "rtl/lwc.v"]\n{stated}')
    write_vectors(core / "KAT" / "kats_for_verification", encrypt=model.encrypt)
    hashing = core / "KAT" / "blanket_hash_test"
    write(hashing / "pdi.txt", "INS = 80000000\nHDR = 77000000\n")
    write(hashing / "do.txt", "HDR = 93000004\nDAT = 00112233\nSTT = E0000000\n")
    assert added([])[0].table.hash_bits == bits


def test_a_core_that_cannot_be_simulated_is_added_with_guesses(added):
    design, said = added([("mixed ^ key", "absent ^ key")])
    assert not design.table.reuses_key and "no is a guess" in said
    assert "could not be simulated" in said and "absent" in said
