"""The SystemVerilog testbench, built by FuseSoC's `sim` targets under Verilator."""

import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import yaml

from cipherbench.harness.vectors.codes import Code, Type
from cipherbench.harness.vectors.writer import format_vector_files
from cipherbench.harness.verification.vector_folder import write_files
from cipherbench.harness.verification.vector_generation import vector_set
from support import ROOT, TOY_CORES, require

# No design that ships has 16 or 64 bits.
EACH_WIDTH = ["aes-lbbb-serial", "toy-16", "ascon-aead128-iter", "toy-64", "llama-4d4u-l4"]


@pytest.fixture(scope="module")
def built(catalogue, tmp_path_factory):
    """built(name): the design's simulator, which has passed its first run through FuseSoC."""
    require("verilator")
    runtime = []

    @cache
    def build(name):
        design, folder = catalogue.designs[name], tmp_path_factory.mktemp(name)
        write_files(folder / "KAT", format_vector_files(vector_set(design)))
        (folder / "fusesoc.conf").write_text("[main]\ncache_root = .\n")
        # Verilator's own library takes most of a build's time, so later builds use the first's.
        reuse = f" VM_GLOBAL_FAST= LOADLIBES={runtime[0]}/verilated*.o" if runtime else ""
        done = subprocess.run(
            [
                *(Path(sys.executable).with_name("fusesoc"), "--config", "fusesoc.conf"),
                *("--cores-root", ROOT / "cores", "--cores-root", TOY_CORES),
                *("run", "--target", "sim", "--work-root", "work", design.table.core),
                f"--make_options=OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0{reuse}",
                *(f"--{key}={value}" for key, value in design.table.parameters.items()),
                "--KAT=KAT",
            ],
            cwd=folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert "PASS: " in done.stdout
        runtime.append(folder / "work")
        return folder / "work" / f"V{design.sources().top}_tb"

    return build


def simulate(program, folder=None, **options):
    options["KAT"] = folder or program.parents[1] / "KAT"
    arguments = (f"+{name}={value}" for name, value in options.items())
    return subprocess.run([program, *arguments], cwd=program.parent, capture_output=True, text=True)


def cycles(done):
    assert done.returncode == 0, done.stdout
    return [int(count) for count in re.findall(r"^case \d+: (\d+) cycles$", done.stdout, re.M)]


@pytest.mark.parametrize("name", EACH_WIDTH)
def test_cycle_counts_are_the_harness_s(name, built, catalogue, verified):
    counted = {}
    cases = vector_set(catalogue.designs[name]).cases
    for case, count in zip(cases, cycles(simulate(built(name), MODE=4)), strict=True):
        encrypts = case.opcode == Code.ENC
        message = case.request.item(Type.PLAINTEXT if encrypts else Type.CIPHERTEXT)
        sizes = len(case.request.item(Type.AD)), len(message)
        counted.setdefault(("encrypt" if encrypts else "decrypt", case.new_key, *sizes), count)
    harness = {
        (t.operation, t.new_key, t.size * (t.content != "message"), t.size * (t.content != "ad")): (
            t.cycles
        )
        for t in verified(name).timings
    }
    shared = counted.keys() & harness.keys()
    assert len(shared) >= (3 if name.startswith("llama") else 27)
    assert {key: counted[key] for key in shared} == {key: harness[key] for key in shared}


def test_each_stall_mode_slows_a_core_and_follows_its_seed(built):
    def total(**options):
        done = simulate(built("toy-16"), **options)
        assert done.returncode == 0, done.stdout
        return int(re.search(r"PASS: \d+ cases in (\d+) cycles", done.stdout)[1])

    plain, both, inputs, output = (total(MODE=mode) for mode in range(4))
    assert plain < output < both
    assert plain < inputs < both < total(MODE=1, STALL=9)
    assert total(MODE=1, SEED=2) != both == total(MODE=1, SEED=1)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("do", "HDR = 83000010", "HDR = 83000011", r"case 1, .*do.txt:\d+ has 0011, .* sent 0010"),
        ("do", "STT = F000", "STT = E000", "has e000, and the core sent f000"),
        ("do", "HDR = 83000010", "STT = 8300", "do.txt 79 whole ones"),
        ("do", "HDR = 83000010", "HDR = 830000G0", r"do.txt:\d+: 'G' is not a hex digit"),
        ("pdi", "INS = 7000", "INS = 70000000", r"pdi.txt:\d+: 32 bits, but a word has 16"),
        ("sdi", "INS = 4000", "", "sdi.txt has no key left"),
    ],
)
def test_a_wrong_file_fails(built, tmp_path, file, old, new, message):
    program = built("toy-16")
    path = shutil.copytree(program.parents[1] / "KAT", tmp_path / "KAT") / f"{file}.txt"
    path.write_text(path.read_text().replace(old, new, 1))
    done = simulate(program, path.parent)
    assert done.returncode != 0
    assert re.search(message, done.stdout), done.stdout
    assert "PASS" not in done.stdout


# By the toy's definition: with a zero nonce and no data, byte n of the tag is n.
ENCRYPT_NOTHING = "HDR = D6000005\nDAT = 000000000000\nHDR = 12000000\nHDR = 43000000\n"
ONE_CASE = {
    "pdi.txt": f"INS = 7000\nINS = 2000\n{ENCRYPT_NOTHING}",
    "sdi.txt": "INS = 4000\nHDR = C7000008\nDAT = 0123456789ABCDEF\n",
    "do.txt": f"HDR = 52000000\nHDR = 83000010\nDAT = {bytes(range(16)).hex()}\nSTT = E000\n",
}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pdi.txt": f"{ONE_CASE['pdi.txt']}DAT = 2000\n{ENCRYPT_NOTHING}"}, "extra output 5200"),
        ({"pdi.txt": ONE_CASE["pdi.txt"].replace("HDR = 43000000\n", "")}, "case 1 hangs"),
        ({"do.txt": "HDR = 52000000\nSTT = 8300\n"}, "do_last is 0"),
    ],
)
def test_extra_output_a_hang_and_a_missing_do_last_fail(built, tmp_path, changes, message):
    write_files(tmp_path, ONE_CASE | changes)
    done = simulate(built("toy-16"), tmp_path)
    assert done.returncode != 0
    assert message in done.stdout


def test_the_reset_s_level_and_do_last_can_be_chosen(built, tmp_path):
    assert simulate(built("toy-16"), RESET_LOW=1).returncode != 0
    write_files(tmp_path, ONE_CASE | {"do.txt": "HDR = 52000000\nSTT = 8300\n"})
    assert "case 1: " in simulate(built("toy-16"), tmp_path, HAS_LAST=0).stdout


@pytest.mark.parametrize("newline", ["\r\n", "\r", " \n\n"])
def test_files_as_people_save_them_pass(built, tmp_path, newline):
    for name, text in ONE_CASE.items():
        saved = text.strip().lower().replace(" = ", "=\t").replace("\n", newline).encode()
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + saved + b" # caf\xe9")
    assert len(cycles(simulate(built("toy-16"), tmp_path))) == 1


def test_sets_that_are_joined_end_to_end_all_run(built, tmp_path):
    write_files(tmp_path, {name: f"{text}\n###EOF\n" * 2 for name, text in ONE_CASE.items()})
    assert len(cycles(simulate(built("toy-16"), tmp_path))) == 2


def test_every_core_behind_the_api_has_a_sim_target_of_its_widths(catalogue):
    cores = {}
    for path in (ROOT / "cores").rglob("*.core"):
        core = yaml.safe_load(path.read_text())
        cores[core["name"].rpartition(":")[0]] = path.parent, core
    for design in catalogue.designs.values():
        if design.table.interface == "full-block" or design.file.is_relative_to(TOY_CORES):
            continue
        folder, core = cores[design.table.core]
        default, sim = core["targets"]["default"], core["targets"]["sim"]
        (file,) = core["filesets"][sim["filesets_append"][0]]["files"]
        assert f"{sim['toplevel']}.sv" == file == f"{default['toplevel']}_tb.sv"
        top = (folder / file).read_text()
        assert all(f".{name}({name})" in top for name in default.get("parameters", []))
        assert f"SW = {design.key_width};" in top
        assert "W" in design.table.parameters or f" W = {design.table.width}," in top
