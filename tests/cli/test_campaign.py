"""Campaigns and replays against the sandbox."""
import json
import re
import subprocess

import pytest

import hpt

FORKS = ("campaign", "--sandbox", "--machine", "forks")
SHARES = ("--bug", "fork-shares-configs")


@pytest.fixture(scope="module")
def found():
    return hpt.run(*FORKS, *SHARES, "--examples", 12)


def test_the_demo_finds_shrinks_and_replays_and_tells_no_monitor():
    result = hpt.run("demo", env={"HIPPOTHESIS_PUSHGATEWAY_URL": hpt.CLOSED_URL})
    assert result.status == 0 and "cannot push" not in result.stdout
    assert result.stdout.count("  4  list_configs(") == 2 and "no divergence" in result.stdout


def test_a_finding_is_short_cheap_and_in_the_report(found):
    assert found.status == 1
    [finding] = found.findings
    assert (finding["check"], finding["steps"]) == ("model", 4)
    assert 0 < finding["shrink_requests"] <= 500
    assert finding["reproduced"][0] == finding["reproduced"][1] > 0
    failed = [each for each in found.report["operations"] if each["status"] == "failed"]
    assert [each["operation"] for each in failed] == [finding["operation"]]
    assert found.report["requests"] >= sum(each["requests"] for each in found.report["operations"])


def test_a_trace_holds_no_address_or_namespace_and_replays_both_ways(found):
    [trace] = found.traces
    before = trace.read_text()
    assert not re.search(r"127\.0\.0\.1|hpt-(?!xxxxxxx)", before)
    assert hpt.run("replay", "--sandbox", *SHARES, trace, "--out", found.out.parent).status == 1
    assert hpt.run("replay", "--sandbox", found.out).status == 0
    assert trace.read_text() == before


def test_replay_shrinks_a_trace_written_by_hand(tmp_path):
    steps = [{"rule": "create_index", "makes": name} for name in ("shop", "other")] + [
        {"rule": "add_config", "uses": ["other"], "args": {"query": "boots"}},
        {"rule": "fork", "uses": ["shop"], "makes": "copy"},
        {"rule": "list_configs", "uses": ["copy"]},
        {"rule": "add_config", "uses": ["copy"], "args": {"query": "red shoes"}},
        {"rule": "list_configs", "uses": ["shop"]},
    ]
    (tmp_path / "t.json").write_text(json.dumps({"format": 1, "machine": "forks", "steps": steps}))
    result = hpt.run("replay", "--sandbox", *SHARES, "--shrink", tmp_path / "t.json")
    shrunk = json.loads(result.traces[0].read_text())["steps"]
    assert result.status == 1 and len(shrunk) == 4 and shrunk[2]["args"] == {"query": "a"}


def test_the_curl_lines_of_a_replay_run_as_printed_and_hold_no_secret(found):
    with hpt.sandbox(*SHARES) as env:
        result = hpt.run("replay", "--curl", "--verbose", found.traces[0], env=env)
        lines = [line for line in result.stdout.splitlines() if line.startswith("curl")]
        written = "".join(path.read_text() for path in result.out.rglob("*") if path.is_file())
        for name in ("HIPPOTHESIS_API_KEY", "HIPPOTHESIS_ADMIN_TOKEN"):
            assert env[name] not in result.stdout + result.stderr + written
        last_read = max(i for i, line in enumerate(lines) if "/query-configs?" in line)
        pasted = subprocess.run(["sh", "-c", "; sleep 0.02; ".join(lines[:last_read + 1])],
                                env=hpt.environment(env), capture_output=True, text=True,
                                timeout=60)
    assert [item["query"] for item in json.loads(pasted.stdout.split("\n\n")[-1])["items"]] == ["a"]


def test_a_bug_that_shows_half_the_time_is_reported_with_its_rate():
    result = hpt.run("campaign", "--sandbox", "--machine", "query-configs", "--examples", 12,
                     "--races", 0, "--bug", "config-delete-sometimes-lost")
    k, n = result.findings[0]["reproduced"]
    assert result.status == 1 and 0 < k < n and result.findings[0]["steps"] == 4
    assert f"reproduced {k} of {n}: it is flaky" in result.stdout


def test_one_seed_gives_one_campaign_and_thorough_prints_its_own():
    first = hpt.run(*FORKS, "--profile", "thorough", "--examples", 2, "--races", 0)
    seed = first.report["seed"]
    again = hpt.run(*FORKS, "--steps", 50, "--examples", 2, "--races", 0, "--seed", seed)
    assert first.stdout.startswith(f"seed {seed}\n")
    assert first.report["machines"] == again.report["machines"]


def test_weather_and_workers_give_no_finding_but_a_lasting_5xx():
    result = hpt.run("campaign", "--sandbox", "--weather", "all", "--workers", 4, "--examples", 4)
    assert {finding["check"] for finding in result.findings} <= {"server_error"}
    assert any("when it was sent again" in each["message"] for each in result.report["warnings"])
    assert result.report["leaks"] == []


def test_the_second_dialect_passes_with_its_settings_alone():
    result = hpt.run("campaign", "--sandbox", "--dialect", "second", "--examples", 2,
                     "--config", hpt.SOURCE / "examples/second-dialect.yaml")
    assert result.status == 0
    assert set(hpt.named(result, "skipped").values()) <= {"it never ran"}


def test_a_missing_route_skips_only_its_rules_and_a_main_one_leaves_nothing_tested(tmp_path):
    (tmp_path / "hippothesis.yaml").write_text("operations: {create_fork: {path: /nowhere}}")
    result = hpt.run(*FORKS, "--examples", 3, cwd=tmp_path)
    rules = {each["rule"]: each for each in result.report["machines"][0]["rules"]}
    assert result.status == 3 and rules["create_index"]["status"] == "passed"
    assert "has no route" in rules["fork"]["reason"]


@pytest.mark.parametrize("setting, status", [(None, 0), ("TRUE", 3), ("1", 3)])
def test_services_that_are_down_are_skipped_unless_that_must_fail(setting, status):
    result = hpt.run("campaign", env={"HIPPOTHESIS_FAIL_ON_UNREACHABLE": setting,
                                      "HIPPOTHESIS_API_KEY": "any-key"})
    assert result.status == status
    assert "cannot be reached" in result.stdout and "nothing was tested" in result.stdout


def test_billed_resources_need_permission_outside_local():
    with hpt.sandbox() as env:
        args = ("campaign", "--machine", "indexes", "--examples", 1, "--wait", 5)
        refused = hpt.run(*args, env={**env, "HIPPOTHESIS_ENV": "staging"})
        allowed = hpt.run(*args, "--allow-expensive", env={**env, "HIPPOTHESIS_ENV": "staging"})
    assert refused.report["requests"] == 0 and "--allow-expensive" in refused.stdout
    assert allowed.report["machines"][0]["steps"] > 0


def test_the_replay_line_has_each_header_and_no_secret():
    result = hpt.run(*FORKS, "--examples", 1, "--steps", 1, "-H", "Accept: application/json; v=2",
                     "-H", "X-Team: a-private-value")
    assert result.report["replay"].endswith(
        """ -H 'Accept: application/json; v=2' -H "X-Team: $HIPPOTHESIS_HEADER_X_TEAM\"""")


def test_waiting_for_a_stack_that_never_comes_up_exits_3():
    result = hpt.run("campaign", "--wait", 0.1, env={"HIPPOTHESIS_STATUS_URL": hpt.CLOSED_URL})
    assert result.status == 3 and "gave up waiting" in result.stderr


@pytest.mark.parametrize("word", ["step", "index", "message"])
def test_a_short_header_value_does_not_garble_the_trace(found, word):
    result = hpt.run("replay", "--sandbox", *SHARES, "-H", f"X-Stage: {word}", found.traces[0])
    assert result.findings[0]["signature"] == found.findings[0]["signature"]
    assert hpt.run("replay", "--sandbox", *SHARES, result.traces[0]).status == 1
