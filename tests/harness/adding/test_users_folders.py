"""Nothing that a user wrote is passed over or lost: vectors, folders, and edits."""

import pytest

from cipherbench.harness.project_files import is_workspace
from cipherbench.harness.workspace import Workspace
from in_process import command
from mini import add_mini, added_design, copy_mini
from processes import run_script
from support import edit, verdict_on, write
from tests.harness.adding.small_cores import file_names


def test_wrong_vectors_after_the_end_mark_fail_the_core(core, workspace, shared_workspace):
    for file in (copy_mini(core) / "KAT").iterdir():
        assert file.read_text().endswith("###EOF\n")
        file.write_text(file.read_text() + file.read_text().replace("84530431", "84530430"))
    assert "(16 cases)" in add_mini(core, workspace).stdout
    verdict = verdict_on(added_design(workspace), shared_workspace)
    assert (verdict.exit_status, verdict.report.passed["known answer"]) == (1, 14)


@pytest.mark.parametrize("home", ["rtl/cache", "rtl", "rtl/cores/mix"])
def test_a_folder_with_cache_and_logs_is_searched(core, workspace, home):
    copy_mini(core)
    for folder in ("rtl/cache", "rtl/logs", home):
        (core / folder).mkdir(parents=True, exist_ok=True)
    (core / "rtl/mix.v").rename(core / home / "mix.v")
    add_mini(core, workspace)
    assert file_names(added_design(workspace)) == ["lwc.v", "mix.v"]


@pytest.mark.parametrize(
    "sign", ["results.db", f"cache/{'0' * 32}/.checksums", "cores/mine.toml", "cores/mine.link"]
)
def test_a_workspace_is_known_by_what_it_holds(tmp_path, sign):
    Workspace(tmp_path).create()
    write(tmp_path / "cores" / "designs.toml", "")
    assert not is_workspace(tmp_path)
    write(tmp_path / sign, "")
    assert is_workspace(tmp_path)


def test_the_cache_of_a_run_marks_its_workspace(core, workspace, shared_workspace):
    add_mini(copy_mini(core), workspace)
    assert verdict_on(added_design(workspace), shared_workspace).exit_status == 0
    assert any(shared_workspace.root.glob("cache/*/.checksums"))


def test_an_export_in_the_repository_is_not_taken_for_its_sources(core, workspace):
    add_mini(copy_mini(core), workspace)
    command("run", "--design", "mini", "--target", "ge", workspace=workspace.root, status=0)
    command("export", core / "bundle", "--sources", workspace=workspace.root, status=0)
    assert run_script(core / "bundle/ge/mini/run.sh", core).returncode == 0
    assert len(list(core.rglob("mix.v"))) == 3
    edit(core / "rtl/mix.v", "endmodule", "wire added;\nendmodule")
    assert b"wire added;" in b"".join(f.content for f in added_design(workspace).sources().files)


def test_adding_again_leaves_an_edit_in_force(core, workspace):
    add_mini(copy_mini(core), workspace)
    file = workspace.cores / "mini.toml"
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    add_mini(core, workspace, "--param", "PAUSE=1")
    edit(file, 'author = "unknown"', 'author = "the lab"')
    for flags in (["--param", "PAUSE=2"], ["--output", core / "designs.toml"]):
        assert "--replace" in add_mini(core, workspace, *flags, status=2).stderr
    table = added_design(workspace).table
    assert (table.author, table.parameters) == ("the lab", {"PAUSE": 1})
    assert not (core / "designs.toml").exists()


def test_no_copy_with_an_edit_is_ever_overwritten(core, workspace):
    """The first description has no checksum, like those of the first release."""
    add_mini(copy_mini(core), workspace)
    file = workspace.cores / "mini.toml"
    heading, _, tables = file.read_text().split("\n", 2)
    file.write_text(f"{heading}\n{tables}# first edit\n")
    add_mini(core, workspace)
    file.write_text(f"{file.read_text()}# second edit\n")
    for pause in (1, 2, 3):
        add_mini(core, workspace, "--replace", "--param", f"PAUSE={pause}")
    ends = {path.name: path.read_text().splitlines()[-1] for path in workspace.cores.iterdir()}
    assert ends == {
        "mini.toml": "PAUSE = 3",
        "mini.toml.old": "PAUSE = 2",
        "mini.toml.old.1": "# first edit",
        "mini.toml.old.2": "# second edit",
    }
