"""A C reference, or a user's Python model, given to `add --model`."""

import pytest

from cipherbench.harness.designs import c_model
from cipherbench.harness.designs.inputs import inputs_of
from cipherbench.harness.designs.model_permission import ALLOW_ALL, set_permission
from cipherbench.harness.errors import InputError
from mini import add_mini, added_design, copy_mini
from support import ROOT, edit, verdict_on, write

API = "#define CRYPTO_KEYBYTES 4\n#define CRYPTO_NPUBBYTES 4\n#define CRYPTO_ABYTES 4\n"
MIX = """#include "crypto_uint32.h"
static crypto_uint32 mix(crypto_uint32 x) {
  crypto_uint32 low = x & 0xffff;
  return low << 16 | ((x >> 16 ^ (low & (low << 1 | low >> 15)) ^ (low << 5 | low >> 11)) & 0xffff);
}
"""
ENCRYPT = """\ufeff#include "mix.c"\r
#include <stdio.h>
#include "crypto_aead.h"
typedef unsigned char byte;
typedef unsigned long long length;
static crypto_uint32 key, state;

static void absorb(const byte *in, length size, byte *out) {
  for (length at = 0; at < size; at += 4) {
    crypto_uint32 word = 0;
    for (length i = at; i < at + 4 && i < size; i++) {
      int shift = 24 - 8 * (i - at);
      if (out) out[i] = in[i] ^ state >> shift;
      word |= (crypto_uint32)(out ? out : in)[i] << shift;
    }
    state = mix(state) ^ key ^ word;
  }
}

int crypto_aead_encrypt(byte *c, length *clen, const byte *m, length mlen, const byte *ad,
                        length adlen, const byte *nsec, const byte *npub, const byte *k) {
  puts("debugging");
  state = key = (crypto_uint32)k[0] << 24 | k[1] << 16 | k[2] << 8 | k[3];
  absorb(npub, 4, 0);
  absorb(ad, adlen, 0);
  absorb(m, mlen, c);
  for (int i = 0; i < 4; i++) c[mlen + i] = state >> (24 - 8 * i);
  *clen = mlen + 4;
  return 0;
}

int main(void) { return puts("A self-test, which must not hide this file"); }
"""


@pytest.fixture
def reference(tmp_path, monkeypatch):
    monkeypatch.delenv(ALLOW_ALL)
    monkeypatch.setattr(c_model, "user_cache", lambda: tmp_path / "cache")
    files = {"api.h": API, "mix.c": MIX, "encrypt.c": ENCRYPT, "genkat.c": "int main() {}"}
    for name, text in files.items():
        write(tmp_path / "my cipher" / "ref" / name, text)
    yield tmp_path / "my cipher" / "ref"
    set_permission(tmp_path / "my cipher" / "ref", False)


@pytest.fixture
def core(tmp_path):
    return copy_mini(tmp_path / "core")


def test_a_reference_finds_what_the_vectors_miss(core, reference, workspace, shared_workspace):
    edit(core / "rtl" / "lwc.v", "mixed ^ key ^", "mixed ^ key ^ (bytes > 600) ^")
    add_mini(core, workspace, "--model", reference)
    report = verdict_on(added_design(workspace), shared_workspace).report
    assert (report.against, report.kinds) == ("model", ("wrong answer",))
    assert report.passed["known answer"] == 8
    set_permission(reference, False)
    report = verdict_on(added_design(workspace), shared_workspace, status=0).report
    assert report.against == "vectors"


def test_an_included_file_is_part_of_the_model(core, reference, workspace):
    add_mini(core, workspace, "--model", reference)
    before = added_design(workspace)
    digests = inputs_of(before).digests["model"], before.answers_digest
    edit(reference / "mix.c", "low << 5", "low << 6")
    after = added_design(workspace)
    assert inputs_of(after).digests["model"] != digests[0] and after.answers_digest != digests[1]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("mix.c", "low << 5", "low << 6", "gives other answers than"),
        ("mix.c", "return", "retur", "mix.c:4"),
        ("api.h", "KEYBYTES 4", "KEYBYTES 16", "CRYPTO_KEYBYTES"),
        ("encrypt.c", 'puts("debugging");', "__builtin_trap();", "it crashed"),
        ("encrypt.c", 'puts("debugging");', "for (;;) getchar();", "no answer within 1 s"),
    ],
)
def test_a_faulty_reference_is_named_and_nothing_is_added(
    core, reference, workspace, monkeypatch, file, old, new, message
):
    if "within" in message:
        monkeypatch.setattr(c_model, "ANSWER_SECONDS", 1)
    edit(reference / file, old, new)
    assert message in add_mini(core, workspace, "--model", reference, status=2).stderr
    assert added_design(workspace) is None


def test_the_folder_above_a_reference_names_it(reference):
    with pytest.raises(InputError, match=r"Give one of: .*ref$"):
        c_model.CModel(reference.parent, hashes=False)


def test_a_hash(reference):
    write(reference / "api.h", "#define CRYPTO_BYTES 2\n")
    write(
        reference / "encrypt.c",
        """int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long size) {
        out[0] = size; out[1] = in[1]; return 0; }""",
    )
    (reference / "mix.c").unlink()
    assert c_model.CModel(reference, hashes=True).digest(b"abc") == b"\x03b"


def test_a_model_is_not_dropped_in_silence(core, workspace):
    add_mini(core, workspace, "--model", ROOT / "tests" / "harness" / "gate" / "mini_model.py")
    assert "no longer verified by your model" in add_mini(core, workspace).stderr


def test_a_model_of_ours_does_not_replace_the_one_given(core, workspace, tmp_path):
    own = write(tmp_path / "own.py", "from cipherbench.cores.aes_gcm.model import *\n")
    vectors = ROOT / "cores" / "aes_gcm" / "aes128-gcm.txt"
    done = add_mini(core, workspace, "--model", own, "--vectors", vectors)
    assert added_design(workspace).algorithm.model_file.resolve() == own.resolve()
    assert "our model of aes128-gcm gives these answers too" in done.stderr
