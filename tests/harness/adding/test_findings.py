"""What `add` works out, in each layout. No tool runs."""

import re
import shutil

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cipherbench.harness.designs.sweep import sweep
from cipherbench.harness.errors import InputError
from support import ROOT, TOY_CORES, edit, write
from tests.harness.adding.small_cores import (
    VERILOG,
    VHDL,
    add,
    copy_hdl,
    file_names,
    listed_core,
    write_kat,
    write_vectors,
)

BANNER = "# aead - xor32v1\n# block_size - 64\n"
XEDA = """
name = "xor_v1"
author = ["A. N. Other <other@example.org>", 'B "Quoted" Person']
language.vhdl.version = 2002
dependencies = [{ uri = "./common.toml" }]
[rtl]
sources = ['rtl\\config.vhd', { file = "$DESIGN_ROOT/rtl/LWC.vhd" }, "rtl/bench.v"]
top = "lwc"
parameters = { salt = 3 }
[tb.generics]
G_FNAME_PDI.file = "answers/pdi.txt"
[lwc]
aead.algorithm = "xor32v2"
aead.key_reuse = true
block_bits = { AD = 32, xt = 96 }
"""


def keys(design, *names):
    return tuple(getattr(design.table, name) for name in names)


def xeda_core(root):
    copy_hdl(root / "rtl", *VHDL, "bench.v")
    write_vectors(root / "answers", banner=BANNER, reuse=False)
    write_vectors(root / "other answers")
    write(root / "rtl" / "source_list.txt", "long_gone.vhd")
    write(root / "common.toml", 'rtl.sources = ["rtl/k*.vhd"]')
    return write(root / "xor_v1.toml", XEDA)


@pytest.mark.parametrize("names", [VERILOG, VHDL, ("config.vhd", "keep.v", "LWC.vhd")])
def test_a_source_list_with_vectors_needs_no_flag(core, workspace, names):
    listed_core(core / "hardware", names, banner=BANNER)
    (design,) = add(core, workspace).designs
    assert (design.name, design.algorithm.name, design.algorithm.model) == ("mine", "xor32v1", None)
    assert keys(design, "top", "interface", "width", "key_width") == ("LWC", "lwc", 32, 32)
    assert keys(design, "reuses_key", "reset", "two_pass", "hash_bits") == (True, "high", False, 0)
    table = design.algorithm.table
    assert (table.key_bits, table.nonce_bits, table.tag_bits, table.block_bytes) == (32, 32, 32, 8)
    assert [path.resolve() for path in design.vector_files] == [core / "hardware" / "KAT" / "v1"]
    swept = sweep([design], {"SALT": [0, 5]})
    assert [point.sources().parameters for point in swept] == [{"SALT": 0}, {"SALT": 5}]


def test_an_xeda_description_is_preferred_to_a_list(core, workspace):
    xeda_core(core)
    (design,) = add(core, workspace, variant=["xor_v1"]).designs
    sources = design.sources()
    assert file_names(design) == sorted(VHDL)
    assert (sources.top, sources.vhdl_standard, sources.parameters) == ("LWC", "93", {"SALT": 3})
    assert (design.algorithm.name, design.algorithm.table.block_bytes) == ("xor32v1", 12)
    assert keys(design, "author", "reuses_key") == ('A. N. Other, B "Quoted" Person', True)
    assert [path.name for path in design.vector_files] == ["answers"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("LWC.vhd", "../top.vhd", r"xor_v1.toml:7: rtl/../top.vhd does not exist"),
        ("./common.toml", "git+https://example.org/x.git#a.toml", "cipherbench downloads nothing"),
        ("salt = 3", "salt = [3]", "rtl.parameters.salt must be a number, a boolean, text or a"),
        ('top = "lwc"', "top = 7", "xor_v1.toml: rtl.top must be text"),
        ('top = "lwc"', "top = lwc", r"xor_v1.toml: Invalid value \(at line 8"),
        ("[lwc]", "[lwc]\nports.pdi.num_shares = 2", "xor_v1.toml: this core is masked"),
    ],
)
def test_a_faulty_xeda_description_is_named(core, workspace, old, new, message):
    file = xeda_core(core)
    edit(file, old, new)
    if old == "LWC.vhd":
        (core / "rtl" / old).unlink()
    with pytest.raises(InputError, match=message):
        add(file, workspace)


def test_each_variant_gets_its_own_vectors_and_one_that_fails_stops_no_other(core, workspace):
    listed_core(core, VERILOG, "v1")
    listed_core(core, VHDL, "v2", reuse=False)
    listed_core(core, VHDL, "v3", width=8)
    shutil.rmtree(core / "KAT" / "v1")
    for name in ("kats_for_verification", "pow_0_16"):
        write_vectors(core / "KAT" / "v1" / name)
    write(core / "src_tb" / "source_list.txt", "LWC_TB.vhd")
    added = add(core, workspace)
    found = {d.name: (d.vector_files[0].name, d.table.reuses_key) for d in added.designs}
    assert found == {"mine-v1": ("kats_for_verification", True), "mine-v2": ("v2", False)}
    assert [*added.left_out] == ["v3"]
    assert "pdi.txt:1: these vectors have words of 8 bits" in added.left_out["v3"]


def test_vectors_are_matched_by_the_width_of_the_ports(core, workspace):
    write(copy_hdl(core, *VHDL) / "sources_list.txt", "\n".join(VHDL))
    edit(core / "config.vhd", ":= 4", ":= 2 ** 1")
    for width in (8, 16, 32):
        write_vectors(core / "KAT" / str(width), width)
    for flags in ({}, {"vectors": [core / "KAT"]}):
        (design,) = add(core, workspace, **flags).designs
        assert (design.table.width, [path.name for path in design.vector_files]) == (16, ["16"])
    with pytest.raises(InputError, match=r"--width 24: .* 8, 16, 32, 64, 128 or 256"):
        add(core, workspace, width=24)


def test_a_width_that_one_package_hands_on_from_another_is_read(core, workspace):
    write(copy_hdl(core, *VHDL) / "sources_list.txt", "\n".join(["sizes.vhd", *VHDL]))
    write(core / "sizes.vhd", "package sizes is constant BYTES : integer := 2; end;")
    edit(core / "config.vhd", ":= 4", ":= work.sizes.BYTES")
    write_kat(core / "LWC_AEAD_KAT_32_32.txt")
    assert add(core, workspace).designs[0].table.width == 16


def test_a_template_does_not_stand_in_for_a_file_that_is_not_listed(core, workspace):
    listing = listed_core(core, VHDL)
    (listing.parent / "keep.vhd").rename(listing.parent / "keep_template.vhd")
    edit(listing, "keep.vhd\n", "")
    with pytest.raises(InputError, match=r"keep_template\.vhd is only a template"):
        add(core, workspace)


def test_a_numbered_folder_with_no_list_is_a_variant_too(core, workspace):
    listed_core(core, VERILOG, "v1")
    listed_core(core, VHDL, "v2").unlink()
    copy_hdl(core / "src_rtl" / "attic", *VHDL)
    found = {design.name: file_names(design) for design in add(core, workspace).designs}
    assert [*found] == ["mine-v1", "mine-v2"] and found["mine-v2"] == sorted(VHDL)


def test_a_cipher_is_not_taken_for_a_hash_because_its_testbench_reads_hashes(core, workspace):
    file = xeda_core(core)
    write(core / "answers" / "pdi.txt", "INS = 80000000\nHDR = 77000000\n")
    write(core / "answers" / "sdi.txt", "")
    write(core / "answers" / "do.txt", "HDR = 93000004\nDAT = 00112233\nSTT = E0000000\n")
    (design,) = add(file, workspace).designs
    assert (design.facts.kind, design.table.hash_bits) == ("aead", 32)
    assert design.algorithm.name == "xor32v2"


def test_a_further_set_is_taken_for_the_hashing_that_it_shows(core, workspace):
    write(copy_hdl(core, *VERILOG) / "source_list.txt", "\n".join(VERILOG))
    write_vectors(core / "KAT" / "kats_for_verification")
    write_vectors(core / "KAT" / "generic_aead_sizes_reuse_key")
    hashing = core / "KAT" / "blanket_hash_test"
    write(hashing / "pdi.txt", "INS = 80000000\nHDR = 77000000\n")
    write(hashing / "do.txt", "HDR = 93000008\nDAT = 0011223344556677\nSTT = E0000000\n")
    (design,) = add(core, workspace).designs
    assert [path.name for path in design.vector_files] == ["kats_for_verification", hashing.name]
    assert (design.facts.kind, design.table.hash_bits) == ("aead", 64)


def test_vectors_of_two_algorithms_need_the_flag(core, workspace):
    write(copy_hdl(core, *VERILOG) / "source_list.txt", "\n".join(VERILOG))
    write_vectors(core / "KAT" / "v1", banner="# aead - one\n")
    write_vectors(core / "KAT" / "v2", banner="# aead - two\n")
    with pytest.raises(InputError, match=r"several cores: .* Give --vectors PATH"):
        add(core, workspace)
    chosen = add(core, workspace, vectors=[core / "KAT" / "v2" / "pdi.txt"])
    assert chosen.designs[0].algorithm.name == "two"


def test_our_algorithm_is_known_by_its_answers_and_not_by_its_name(core, workspace):
    def gcm(key, nonce, ad, message):
        return AESGCM(key).encrypt(nonce, message, ad)

    listed_core(core, encrypt=gcm, sizes=(16, 12, 16))
    (design,) = add(core, workspace).designs
    assert (design.algorithm.name, design.algorithm.has_model) == ("aes128-gcm", True)

    banner = "# aead - aes128-gcm\n"
    listed_core(core, encrypt=lambda *a: gcm(*a)[::-1], sizes=(16, 12, 16), banner=banner)
    (design,) = add(core, workspace).designs
    assert (design.facts.cipher, design.algorithm.has_model) == ("aes128-gcm-other", False)
    with pytest.raises(InputError, match="are not those of aes128-gcm"):
        add(core, workspace, algorithm="aes128-gcm")


FIFO_PORTS = (
    "fdi_data : in std_logic_vector(7 downto 0); fdi_valid, fdo_ready : in std_logic;"
    "fdo_data : out std_logic_vector(7 downto 0); fdo_valid, fdi_ready : out std_logic;"
)


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("config.vhd", ":= false", ":= True", {"reset": "low"}),
        ("LWC.v", "clk)\n    if (rst)", "clk or negedge rst)\n    if (!rst)", {"reset": "low"}),
        ("LWC.v", "module LWC", "module lwc", {"top": "lwc", "interface": "lwc"}),
        ("LWC.v", "module LWC", "module AEAD", {"top": "AEAD", "interface": "caesar"}),
        ("LWC.v", "module LWC", "module my_top", {"top": "my_top"}),
        ("LWC.vhd", "clk, rst  ", FIFO_PORTS + "clk, rst", {"two_pass": True}),
    ],
)
def test_the_top_shows_its_interface(core, workspace, file, old, new, expected):
    listed = listed_core(core, VERILOG if file in VERILOG else VHDL)
    edit(listed.parent / file, old, new)
    assert add(core, workspace).designs[0].table.model_dump(include={*expected}) == expected


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("LWC.v", "output pdi_ready, ", "output ", "LWC.v:4: LWC has no port pdi_ready"),
        ("LWC.vhd", "sdi_valid, do_ready :", "do_ready :", "LWC.vhd:7: LWC has no port sdi_valid"),
        ("LWC.v", "input clk, rst", "output clk, rst", "LWC.v:4: the port clk must be an input"),
        ("LWC.v", "input clk,", "input rdi_data, clk,", "LWC.v:4: this core is masked"),
        ("config.vhd", "constant BYTES", "constant PDI_SHARES, BYTES", "this core is masked"),
        ("xor32.vh", "32", "(2*8)", "pdi.txt:1: these vectors have words of 32 bits, and the"),
    ],
)
def test_a_top_that_cannot_be_measured_is_refused(core, workspace, file, old, new, message):
    listed = listed_core(core, VHDL if file in VHDL else VERILOG)
    edit(listed.parent / file, old, new)
    with pytest.raises(InputError, match=re.escape(message)):
        add(core, workspace)


def test_a_plain_folder_names_each_flag_that_it_needs(core, workspace, tmp_path):
    copy_hdl(core / "rtl", *VERILOG)
    copy_hdl(core / "sim", "bench.v")
    edit(core / "rtl" / "xor32.vh", "32", "$clog2(2 ** 32)")
    with pytest.raises(InputError, match="Give --vectors PATH, or --algorithm NAME"):
        add(core, workspace)
    flags = {"vectors": [write_kat(tmp_path / "answers.txt")]}
    with pytest.raises(InputError, match="Give --width BITS"):
        add(core, workspace, **flags)
    added = add(core, workspace, width=32, **flags)
    assert file_names(added.designs[0]) == ["LWC.v", "keep.v", "xor32.vh"]
    assert "give --block-bits" in added.findings["mine"].notes[0]
    assert "give --reuses-key" in added.findings["mine"].facts["key reuse"]
    assert (
        len(file_names(add(core / "rtl" / "LWC.v", workspace, width=32, **flags).designs[0])) == 3
    )
    write(core / "rtl" / "second.v", (core / "rtl/LWC.v").read_text().replace("LWC", "AEAD"))
    with pytest.raises(InputError, match=r"the top may be LWC or AEAD\. Give --top"):
        add(core, workspace, width=32, **flags)


def test_the_order_of_segments_is_found_where_the_vectors_do_not_show_it(core, workspace):
    def order(**flags):
        return add(core, workspace, **flags).designs[0].table.segment_order

    write_kat(copy_hdl(core, *VERILOG) / "KAT" / "LWC_AEAD_KAT_32_32.txt")
    assert order() == ()
    write(core / "docs" / "assumptions.txt", "c. Input to decryption:\tAD, npub, data, tag \n")
    assert order() == ("ad", "npub", "data", "tag")
    assert order(segment_order="nonce, pt, ad") == ("npub", "data", "ad", "tag")
    with pytest.raises(InputError, match="segment_order needs each of npub, ad, data and tag"):
        order(segment_order="npub,data")


@pytest.mark.parametrize("bits", [8200, 10**15])
def test_a_size_that_no_block_has_is_passed_over(core, workspace, bits):
    listed_core(core, banner=f"# block_size - {bits}\n")
    assert add(core, workspace).designs[0].algorithm.table.block_bytes == 16


def test_a_tag_in_the_ciphertexts_segment_is_measured(core, workspace):
    folder = listed_core(core).parents[2] / "KAT" / "v1"
    request = ["INS = 70000000", "INS = 20000000", "HDR = D2000004", "DAT = 01020304"]
    write(folder / "pdi.txt", "\n".join([*request, "HDR = 47000004", "DAT = 00000000"]))
    write(folder / "do.txt", f"HDR = 6300000C\nDAT = {'AB' * 12}\nSTT = E0000000")
    facts = add(core, workspace).designs[0].facts
    assert (facts.kind, facts.tag_bits) == ("aead", 64)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("pdi.txt", "HDR = d2", "HDR = 22", "no segment holds the nonce alone"),
        ("do.txt", "HDR = 83", "HDR = 53", "the ciphertext is longer than the plaintext"),
    ],
)
def test_vectors_that_hide_a_size_are_named(core, workspace, file, old, new, message):
    path = listed_core(core).parents[2] / "KAT" / "v1" / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=rf"pdi\.txt:1: {message}"):
        add(core, workspace)


def test_a_line_engine_needs_its_length(workspace):
    ours = add(ROOT / "cores/aes_gcm/line.core", workspace, algorithm="aes128-gcm", line_blocks=4)
    assert keys(ours.designs[0], "interface", "width") == ("full-block", 128)
    assert (ours.designs[0].limits.min_bytes, ours.designs[0].limits.max_bytes) == (64, 64)
    with pytest.raises(InputError, match="Give --line-blocks N"):
        add(ROOT / "cores/aes_gcm/line.core", workspace, algorithm="aes128-gcm")


def test_of_the_core_files_only_whole_cores_are_variants(core, workspace):
    for name in ("toy.core", "toy.sv", "toy_cipher.sv", "toy.txt"):
        shutil.copy(TOY_CORES / name, core)
    write(core / "part.core", "CAPI=2:\nname: me:lib:part:1\n")
    added = add(core, workspace, param={"W": 8, "SW": 16})
    assert ([design.name for design in added.designs], added.left_out) == (["mine"], {})
    assert keys(added.designs[0], "width", "key_width") == (8, 16)
    assert added.designs[0].algorithm.table.nonce_bits == 40
