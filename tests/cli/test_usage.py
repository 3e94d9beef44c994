"""Wrong usage and bad files: exit 2, the place and the cause, and nothing sent."""
import json
import os
import pty
import re
import subprocess

import pytest

import hpt

STEPS = [
    {"rule": "create_index", "makes": "index1"},
    {"rule": "add_config", "uses": ["index1"], "args": {"query": "a"}},
    {"rule": "list_configs", "uses": ["index1"]},
]
TRACE = {"format": 1, "machine": "forks", "steps": STEPS}


def with_step(**changes):
    return json.dumps({**TRACE, "steps": [STEPS[0], {**STEPS[1], **changes}]})


@pytest.mark.parametrize("args, message", [
    (["campain"], "(did you mean campaign?); the choices are demo,"),
    (["run"], '"run"; the choices are demo,'),
    (["--url", "http://localhost", "campaign"], "a command must come before --url"),
    (["campaign", "--sead", "1"], "--sead (did you mean --seed?); the choices are --url"),
    (["campaign", "--dipsosabel"], "(did you mean --disposable?)"),
    (["campaign", "--token=secret"], "unknown option --token; the choices are"),
    (["campaign", "--shrink"], "unknown option --shrink for this command"),
    (["campaign", "--sandbox", "--machine", "fork"], "the choices are indexes, query-configs"),
    (["campaign", "--sandbox", "--bug", "nope"], "fork-shares-configs"),
    (["campaign", "--bug", "fork-shares-configs"], "need --sandbox"),
    (["campaign", "--profile", "fast"], "the choices are ci, thorough"),
    (["campaign", "--seed", "-1"], "give a whole number"),
    (["campaign", "--max-time", "nan"], "give a number"),
    (["campaign", "forks"], "takes only options"),
    (["campaign", "-H", "no colon"], "'Name: value'"),
    (["campaign", "-H", "A: b\r\nC: d"], "on one line"),
    (["campaign", "--config", "missing.yaml"], "missing.yaml: No such file"),
    (["sweep", "--url", "file:///etc"], "give a base URL"),
    (["replay"], "needs TRACE"),
    (["list", "things"], "machines"),
])
def test_wrong_usage_exits_2_and_says_what_would_do(args, message):
    result = hpt.run(*args)
    assert result.status == 2 and message in result.stderr


def test_there_is_no_production_environment():
    result = hpt.run("campaign", env={"HIPPOTHESIS_ENV": "prod"})
    assert result.status == 2 and "local, dev, staging" in result.stderr


def test_help_and_version():
    assert re.fullmatch(r"hippothesis \d+\.\d+\.\d+\n", hpt.run("--version").stdout)
    assert "  replay " in hpt.run("--help").stdout
    assert "--shrink" in hpt.run("replay", "--help").stdout
    assert "\nforks " in hpt.run("list", "machines").stdout


@pytest.mark.parametrize("text, message", [
    (json.dumps(TRACE, indent=1)[:-30], r"line \d+, column \d+"),
    ("", "line 1"),
    ('{"openapi": "3.0.3"}', "this is not a trace"),
    ("[]", "expected an object, found an array"),
    (json.dumps({**TRACE, "format": 2, "new": 1}), "use a newer hippothesis"),
    (json.dumps({**TRACE, "format": "1"}), '"format" must be an integer'),
    (json.dumps({**TRACE, "machine": "spoons"}), 'unknown machine "spoons"'),
    (json.dumps({**TRACE, "steps": []}), "1 to 10000 steps"),
    (with_step(rule="add"), 'step 2: machine forks has no rule "add"; it has create_index'),
    (with_step(uses=["index2"]), 'step 2: it uses "index2", which no earlier step makes'),
    (with_step(uses=[]), 'step 2: "uses" must name 1 instance'),
    (with_step(args={"query": 5}), "step 2: add_config takes query:string, and the trace has an"),
    (with_step(args={"query": "a", "qeury": "b"}), 'step 2: add_config takes no argument "qeury"'),
    (with_step(arg={}), 'step 2: unknown key "arg"'),
    (with_step(branch=99), "step 2: a race has branches 1 to"),
])
def test_a_bad_trace_stops_replay_before_anything_is_sent(tmp_path, text, message):
    (tmp_path / "a-good.json").write_text(json.dumps(TRACE))
    (tmp_path / "b-bad.json").write_text(text)
    result = hpt.run("replay", "--sandbox", "--verbose", tmp_path)
    assert result.status == 2 and result.stdout == ""
    assert re.fullmatch(f"hippothesis: .*b-bad.json: .*{message}.*\n", result.stderr)


def test_a_trace_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "trace.json"
    path.write_text(json.dumps(TRACE, indent=2), encoding="utf-8-sig", newline="\r\n")
    assert hpt.run("replay", "--sandbox", path).report["traces"][0]["status"] == "passed"
    path.write_text(json.dumps(TRACE), encoding="utf-16")
    assert "save the file as UTF-8" in hpt.run("replay", "--sandbox", path).stderr


@pytest.mark.parametrize("text, message", [
    ("deadline: 3", 'unknown key "deadline" (did you mean deadlines?); the keys are'),
    ("deadlines: {job: soon}", "deadlines: job must be a number of seconds"),
    ("services: {proxy: {}}", 'services: unknown key "proxy"'),
    ("services:\n\tcontroller: {}", "line 2"),
    ("operations: {make_fork: {path: /f}}", "make_fork: the catalog has no such id"),
    ("operations: {get_fork: {path: '/f/{id}'}}", "nothing fills {id}"),
    ("services: {controller: {headers: {A: $UNSET_HERE}}}", "$UNSET_HERE, which is not set"),
    ("format: 2", "use a newer hippothesis"),
])
def test_a_bad_settings_file_is_refused_with_the_place(tmp_path, text, message):
    (tmp_path / "hippothesis.yaml").write_text(text)
    result = hpt.run("campaign", cwd=tmp_path)
    assert result.status == 2 and message in result.stderr


def on_a_terminal(tmp_path, **env):
    ours, theirs = pty.openpty()
    command = [hpt.PROGRAM, "campaign", "--sandbox", "--machine", "indexes", "--lag", "150",
               "--examples", "1", "--steps", "2"]
    with hpt.child(command, stdout=theirs, stderr=theirs, cwd=tmp_path,
                   env=hpt.environment({"TERM": "xterm", "NO_COLOR": None, **env})) as process:
        process.wait(timeout=hpt.TIME_LIMIT)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    return shown


def test_a_terminal_gets_a_progress_line_and_colour_and_a_log_neither(tmp_path):
    shown = on_a_terminal(tmp_path)
    assert "\r\x1b[K" in shown and "\x1b[32mpassed" in shown
    assert not re.search(r"\x1b\[[\d;]*m", on_a_terminal(tmp_path, NO_COLOR="1"))
    logged = hpt.run("campaign", "--sandbox", "--machine", "indexes", "--examples", 2)
    assert "\x1b" not in logged.stdout + logged.stderr and "passed" in logged.stdout


def test_an_unwritable_out_is_an_error_and_the_story_is_still_told():
    result = hpt.run("campaign", "--sandbox", "--bug", "fork-shares-configs", "--machine", "forks",
                     "--examples", 10, "--out", "/dev/null/out")
    assert result.status == 2 and "/dev/null/out" in result.stderr
    assert "index2 = fork(index1)" in result.stdout


def test_an_endless_file_is_refused_at_the_limit():
    done = subprocess.run([hpt.PROGRAM, "replay", "--sandbox", "/dev/zero"], capture_output=True,
                          env=hpt.environment(), timeout=hpt.TIME_LIMIT)
    assert done.returncode == 2 and b"larger than the limit of 16" in done.stderr


def test_a_header_that_is_a_plain_word_changes_no_field_or_exit_status(tmp_path):
    (tmp_path / "api.json").write_text('{"openapi": "3.0.3", "paths": {"/a": {"get": {}}}}')
    result = hpt.run("stateless", "--spec", tmp_path / "api.json", "--url", hpt.CLOSED_URL,
                     "-H", "X-Stage: test", "-H", "X-Mode: skip", "-H", "X-Role: operation")
    assert result.status == 3 and "cannot be reached" in result.report["untested"]
    assert list(hpt.named(result, "skipped")) == ["GET /a"]


def test_an_unknown_machine_of_an_api_is_not_answered_with_marqos(tmp_path):
    (tmp_path / "api.json").write_text('{"openapi": "3.0.3", "paths": {"/a": {"get": {}}}}')
    result = hpt.run("campaign", "--spec", tmp_path / "api.json", "--url", hpt.CLOSED_URL,
                     "--machine", "note")
    assert result.status == 2 and "inferred-RESOURCE" in result.stderr
    assert "forks" not in result.stderr


def test_https_to_a_plain_server_says_which_scheme_to_use():
    with hpt.sandbox() as variables:
        url = variables["HIPPOTHESIS_STATUS_URL"].replace("http:", "https:")
        result = hpt.run("hello", "--url", url, "--timeout", 5)
    assert result.status == 3 and "must start with http://" in result.stdout


def test_the_summary_bills_no_creation_of_the_sandbox():
    result = hpt.run("campaign", "--sandbox", "--machine", "indexes", "--examples", 2,
                     "--label", "rehearsal")
    assert result.report["creations"] and "creation" not in result.stdout.splitlines()[-1]
