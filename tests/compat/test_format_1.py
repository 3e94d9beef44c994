"""Files that users have kept since format 1 was released still mean the same."""
import json
import shutil

import hpt
import reports

HERE = hpt.SOURCE / "tests/compat"
REPLAY = ["replay", HERE / "trace.json", "--sandbox", "--bug", "fork-shares-configs"]


def test_the_trace_shows_its_bug_under_its_signature():
    saved = json.loads((HERE / "trace.json").read_text())["divergence"]
    (found,) = hpt.run(*REPLAY).findings
    assert found["steps"] == saved.pop("step")
    assert all(found[key] == saved[key] for key in ("signature", "expected", "observed"))


def test_each_row_of_the_baseline_counts():
    result = hpt.run(*REPLAY, "--baseline", HERE / "baseline.csv")
    baseline = result.report["baseline"]
    assert (result.status, len(baseline["muted"])) == (0, 1)
    assert baseline["gone"] == ["server_error GET /no/longer 5xx"]


def test_a_sweep_sees_what_is_open_in_the_ledger(tmp_path):
    (tmp_path / "ledger").mkdir()
    with hpt.sandbox() as env:
        (tmp_path / "ledger/old.jsonl").write_text((HERE / "ledger.jsonl").read_text().replace(
            "http://controller.invalid", env["HIPPOTHESIS_CONTROLLER_URL"]))
        listed = hpt.run("sweep", "--dry-run", "--out", tmp_path, env=env).stdout
        assert hpt.run("sweep", "--out", tmp_path, env=env).status == 0
    assert [name for name in ("index1", "index2", "key1") if name in listed] == ["index1", "key1"]
    assert list(tmp_path.glob("ledger/*")) == []


def test_the_settings_select_and_rebind():
    # The tests' own variables beat the file's URLs.
    result = hpt.run("list", "operations", "--config", HERE / "settings.yaml", env={"TENANT": "a"})
    lines = {line.split()[0]: line for line in result.stdout.splitlines()}
    assert result.status == 0 and "get_fork" in lines and "abort_fork" not in lines
    assert lines["create_fork"].endswith(" PUT /api/v2/forks/{system_account_id}/{index_name}")


def test_the_history_goes_on(tmp_path):
    history = shutil.copy(HERE / "history.json", tmp_path)
    reports.publish(reports.report(), "--history", history)
    with open(history) as file:
        assert [each["runs"] for each in json.load(file)["signatures"]] == ["xx..."]
