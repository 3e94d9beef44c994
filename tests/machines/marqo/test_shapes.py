"""With no settings, against a sandbox whose shapes and timing differ from the catalog's."""
import json
import signal
import subprocess
import time

import pytest

import hpt

SHAPES = "envelope=data,spelling=flipped,fork-words=other,fork-phases=several"
TIMING = "index-phases=several,after-create=missing-at-first,after-modify=stale-at-first"
EVERYTHING = f"{SHAPES},{TIMING},routes=moved,lists=renamed,statuses=plain"


def leftovers(env):
    return hpt.request("GET", env["HIPPOTHESIS_STATUS_URL"] + "/_sandbox/leftovers").json


@pytest.mark.parametrize("command", ["stateless", "audit"])
def test_every_operation_passes_and_each_kind_of_difference_is_said_once(command):
    result = hpt.run(command, "--sandbox", "--dialect", EVERYTHING, "--lag", 10, "--examples", 2)
    assert (result.status, result.report["leaks"]) == (0, [])
    assert {each["status"] for each in result.report["operations"]} == {"passed"}
    topics = [each["message"].split(":")[0] for each in result.report["warnings"]]
    assert len(topics) == len(set(topics)) and sum("rebound" in each for each in topics) == 2


@pytest.mark.parametrize("command", ["stateless", "audit"])
def test_a_live_document_need_not_know_what_a_proxy_changes(command, tmp_path):
    services = {name: {"spec": str(hpt.SOURCE / f"catalog/{name}.yaml")}
                for name in ("controller", "admin_lambda")}
    settings = {"services": services, "deadlines": {"default": 0.5}}
    (tmp_path / "hippothesis.yaml").write_text(json.dumps(settings))
    with hpt.sandbox("--dialect", f"{SHAPES},lists=bare") as env:
        result = hpt.run(command, "--examples", 2, env=env, cwd=tmp_path)
        assert leftovers(env) == []
    assert result.status == 0 and hpt.named(result, "unreached") == {}


@pytest.mark.parametrize("bug", [
    "fork-drops-quote-mode", "abort-accepted-after-cutover", "import-skips-search-config",
    "next-page-skips-a-config", "view-save-keeps-old-exclusions", "write-key-is-stored-as-admin",
    "stats-count-is-text", "batch-omits-last-result", "last-page-repeats-its-cursor"])
def test_a_trace_diverges_with_its_bug_and_only_then_whatever_the_shapes(bug):
    dialect = f"{SHAPES},{TIMING},routes=moved,lists=bare"
    args = "replay", "--sandbox", "--dialect", dialect, hpt.SOURCE / f"traces/{bug}.json"
    assert hpt.run(*args).report["verdict"] == "passed"
    assert hpt.run(*args, "--bug", bug).status == 1


def test_what_a_killed_run_made_through_rebound_routes_is_swept(tmp_path):
    with hpt.sandbox("--dialect", f"{SHAPES},routes=moved,lists=bare") as env:
        command = [hpt.PROGRAM, "stateless", "--include", "^list_api_keys$", "--rate", 5,
                   "--out", tmp_path]
        with hpt.child(command, env=hpt.environment(env), stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                time.sleep(0.01)
                process.send_signal(signal.SIGSTOP)
                process.send_signal(signal.SIGKILL if leftovers(env) else signal.SIGCONT)
        assert leftovers(env) != []
        assert hpt.run("sweep", "--out", tmp_path, env=env).status == 0
        assert leftovers(env) == []
