"""Nothing is left behind and nothing of other people's is touched, however a run ends."""
import contextlib
import json
import random
import re
import signal
import subprocess
import time

import pytest

import hpt


def page(env, name):
    return hpt.request("GET", env["HIPPOTHESIS_STATUS_URL"] + "/_sandbox/" + name)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def stack():
    """A sandbox shared with another tenant, which must end as it began."""
    with hpt.sandbox("--weather", "tenant", "--lag", 10) as env:
        before = page(env, "tenant").text
        yield env
        until(lambda: page(env, "leftovers").json == [])
        assert page(env, "tenant").text == before


@contextlib.contextmanager
def campaign_under_way(env, out, *args):
    command = [hpt.PROGRAM, "campaign", "--profile", "thorough", "--workers", 4, "--out", out]
    with hpt.child([*command, *args], env=hpt.environment(env),
                   stdout=subprocess.DEVNULL) as process:
        until(lambda: page(env, "leftovers").json)
        yield process


def killed_campaign(env, out):
    """What learning makes is soon gone again, but a campaign's first indexes last."""
    (out / "settings.yaml").write_text("learn: false")
    with campaign_under_way(env, out, "--machine", "forks", "--config",
                            out / "settings.yaml") as process:
        process.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_with_a_report_and_nothing_left(stack, tmp_path, number):
    with campaign_under_way(stack, tmp_path) as process:
        process.send_signal(number)
        assert process.wait(timeout=60) == 128 + number
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["interrupted"] and report["findings"] == report["leaks"] == []
    assert list(tmp_path.glob("ledger/*")) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_sweep_finishes_after_a_kill_at_any_moment(stack, tmp_path, seed):
    with campaign_under_way(stack, tmp_path, "--seed", seed) as process:
        time.sleep(random.Random(seed).uniform(0, 0.6))
        process.kill()
    assert hpt.run("sweep", "--out", tmp_path, env=stack).status == 0
    assert list(tmp_path.glob("ledger/*")) == []


def test_a_dry_run_and_a_sweep_of_another_target_delete_nothing(stack, tmp_path):
    killed_campaign(stack, tmp_path)
    assert "found " in hpt.run("sweep", "--dry-run", "--out", tmp_path, env=stack).stdout
    assert "which is not the target" in hpt.run("sweep", "--out", tmp_path).stdout
    assert page(stack, "leftovers").json
    assert "deleted " in hpt.run("sweep", "--out", tmp_path, env=stack).stdout


def test_another_machines_leftovers_go_by_name_once_they_are_old(stack, tmp_path):
    killed_campaign(stack, tmp_path)
    assert "too new" in hpt.run("sweep", env=stack).stdout
    assert page(stack, "leftovers").json
    assert hpt.run("sweep", "--older-than", 0, env=stack).status == 0


def test_a_sweep_spares_what_a_live_run_is_using(stack, tmp_path):
    with campaign_under_way(stack, tmp_path, "--machine", "forks") as process:
        process.send_signal(signal.SIGSTOP)
        swept = hpt.run("sweep", "--older-than", 0, "--out", tmp_path, env=stack)
        process.send_signal(signal.SIGCONT)
    assert "a running process is using it" in swept.stdout and "\n0 deleted" in swept.stdout
    assert json.loads((tmp_path / "report.json").read_text())["findings"] == []


@pytest.mark.parametrize("command", [
    ["campaign", "--examples", 3, "--machine", "query-configs", "--machine", "api-keys"],
    ["stateless", "--examples", 1, "--include", "query_config|api_key"],
    ["hello"],
])
def test_no_command_sends_an_excluded_operation(command):
    result = hpt.run(*command, "--sandbox", "--verbose", "--exclude", "list_query_configs",
                     "--exclude", "delete_api_key", "--exclude", "list_indexes")
    log = result.stderr.splitlines()
    assert log and not result.findings and not result.report["leaks"]
    assert not [line for line in log
                if re.search(r"GET \S+/(query-configs|v2/indexes)[?:]|POST \S+/api.keys", line)]


def test_a_sweep_hides_an_id_that_is_a_secret(tmp_path):
    entry = {"service": "api", "url": hpt.CLOSED_URL, "run": "hpt-aaaaaaan-",
             "operation": "DELETE /tokens/{token}", "params": {"token": "tok-0123456789abcdef"}}
    (tmp_path / "ledger").mkdir()
    (tmp_path / "ledger/1.jsonl").write_text(f'{{"format": 1}}\n{json.dumps({"open": entry})}\n')
    result = hpt.run("sweep", "--url", hpt.CLOSED_URL, "--out", tmp_path, "--verbose")
    assert "LEAKED" in result.stdout and "tok-0123456789abcdef" not in repr(result)
