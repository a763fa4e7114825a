import json

from cipherbench.db.storage.archive import Archive
from cipherbench.harness.backends import registry
from cipherbench.harness.workspace import Workspace
from cipherbench.web.app import create_app
from cipherbench.web.source import Source
from in_process import command
from made_up_backend import Abacus

TARGET = '[target.abacus]\nfamily = "liberty"\ndevice = "An abacus"\nliberty = "beads.lib"\n'


def test_a_new_back_end_reaches_run_check_rank_and_the_site(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "BACKENDS", [Abacus, *registry.BACKENDS])
    (tmp_path / "beads.lib").write_text("bead " * 77)
    config, baseline = tmp_path / "run.toml", tmp_path / "baseline.json"
    config.write_text(f'designs = ["mixer-plain"]\ntargets = ["abacus"]\n{TARGET}')

    def done(*args, status=0):
        return command(*args, workspace=tmp_path / "ws", status=status).stdout

    assert "elaborate; ask the core; verify RTL; count" in done("run", config, "--dry-run")
    done("run", config)
    (row,) = json.loads(done("rank", "--target", "abacus", "--kind", "block", "--format", "json"))
    assert (row["area"], row["fmax_mhz"]) == (77, 321)
    archive = Archive(Workspace(tmp_path / "ws").store)
    site = create_app(Source(archive, lambda: lambda _: None)).test_client()
    page = site.get("/?target=abacus&kind=block").text
    assert "An abacus" in page and "321" in page
    done("check", config, "--baseline", baseline, "--update")
    done("check", config, "--baseline", baseline)
    baseline.write_text(baseline.read_text().replace('"value": 77', '"value": 7'))
    assert "area" in done("check", config, "--baseline", baseline, status=1)
