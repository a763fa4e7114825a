"""A C reference as a model: a folder with api.h, and crypto_aead_encrypt or crypto_hash."""

import re
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from cipherbench.flows.digest import digest
from cipherbench.flows.steps.process_group import process_group
from cipherbench.flows.steps.tools import cxx_compiler, user_cache
from cipherbench.harness.errors import InputError

ANSWER_SECONDS = 20
_COMPILE_SECONDS = 300
_MAX_BYTES = 32 << 20
_DRIVER = Path(__file__).with_name("c_model_driver.c")
_INCLUDE = re.compile(
    rb'^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*["<]([\w./+-]{1,200})[">]', re.MULTILINE
)
_MAIN = re.compile(rb"^[ \t]*(?:int|void)\s+main\s*\(", re.MULTILINE)
_ENTRY = re.compile(rb"\bcrypto_(?:aead_encrypt|hash)\s*\([^;{}()]*\)\s*\{")
# SUPERCOP writes these for each submission, so many do not ship them.
_SUPPLIED_HEADERS = {"crypto_aead.h": "", "crypto_hash.h": ""} | {
    f"crypto_{sign}int{bits}.h": f"#include <stdint.h>\ntypedef {sign}int{bits}_t "
    f"crypto_{sign}int{bits};\n"
    for sign in ("", "u")
    for bits in (8, 16, 32, 64)
}


def c_files(folder: Path) -> dict[Path, bytes]:
    """The folder's api.h and C files, and all that they include. It compiles nothing."""
    found: dict[Path, bytes] = {}
    waiting = [folder / "api.h", *sorted(folder.glob("*.c"))]
    while waiting:
        path = waiting.pop()
        if path.resolve() in found or not path.is_file() or path.stat().st_size > _MAX_BYTES:
            continue
        content = found[path.resolve()] = path.read_bytes()
        names = [name.decode() for name in _INCLUDE.findall(content)]
        waiting += [place / name for name in names for place in (path.parent, folder)]
    return found


class CModel:
    """Each answer comes from a process of its own, so a crash or a hang is only an error."""

    def __init__(self, folder: Path, hashes: bool) -> None:
        self._program = _compiled(folder.resolve(), hashes)

    def encrypt(self, key: bytes, /, *inputs: bytes) -> bytes:
        request = b"".join(len(item).to_bytes(4) + item for item in (key, *inputs))
        done = subprocess.run(
            [self._program],
            input=request,
            capture_output=True,
            timeout=2 * ANSWER_SECONDS,
            check=False,
        )
        if done.returncode == -signal.SIGALRM:
            raise TimeoutError(f"it gave no answer within {ANSWER_SECONDS} s")
        if done.returncode < 0:
            raise RuntimeError(f"it crashed: {signal.strsignal(-done.returncode)}")
        if done.returncode:
            raise RuntimeError(done.stderr.decode(errors="replace").strip()[-300:])
        return done.stdout

    def digest(self, message: bytes, /) -> bytes:
        return self.encrypt(b"", b"", b"", message)


def _compiled(folder: Path, hashes: bool) -> Path:
    files = c_files(folder)
    units = _units(folder, files)
    flags = ["-O1", "-w", "-fcommon", "-fno-strict-aliasing", "-fwrapv", "-Dmain=unused_main"]
    command = [*cxx_compiler(), *flags]
    settings = "#undef main\n" + "#define HASH\n" * hashes + f"#define SECONDS {ANSWER_SECONDS}\n"
    driver = settings + _DRIVER.read_text(encoding="utf-8")
    key = digest(command, driver, [(path.name, text) for path, text in files.items()])
    program = user_cache() / "c-models" / key
    if program.exists():
        return program
    program.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=program.parent) as name, process_group() as group:
        scratch = Path(name)
        for file, text in (_SUPPLIED_HEADERS | {"driver.c": driver}).items():
            (scratch / file).write_text(text, encoding="utf-8")
        command += ["-I", str(folder), "-idirafter", ".", "-o", "run"]
        # For g++, a choice of language holds only for the next file.
        command += [word for unit in ("driver.c", *units) for word in ("-x", "c", str(unit))]
        try:
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=scratch,
                timeout=_COMPILE_SECONDS,
                process_group=group,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"the model {folder} takes too long to compile") from None
        if done.returncode:
            errors = done.stderr.decode(errors="replace").strip()[:800]
            raise InputError(f"the model {folder} does not compile:\n{errors}")
        (scratch / "run").replace(program)
    return program


def _is_test_program(text: bytes) -> bool:
    """The cipher's own file may have a `main` too, as for a self-test."""
    return bool(_MAIN.search(text)) and not _ENTRY.search(text)


def _units(folder: Path, files: dict[Path, bytes]) -> list[Path]:
    """The C files to compile: not a test program, nor one that another file includes."""
    included = {name.decode() for text in files.values() for name in _INCLUDE.findall(text)}
    units = [
        path
        for path in sorted(folder.glob("*.c"))
        if path.name not in included and not _is_test_program(files.get(path.resolve(), b""))
    ]
    if not (units and (folder / "api.h").is_file()):
        below = sorted(str(path.parent) for path in folder.glob("*/api.h"))
        hint = f". Give one of: {', '.join(below)}" if below else ""
        raise InputError(f"the model {folder} needs api.h and C files directly in it{hint}")
    return units
