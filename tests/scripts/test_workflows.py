"""The GitHub workflows and the Kubernetes Job, as far as they can be run without either."""
import json
import re
import shlex
import subprocess
import time

import pytest
import yaml

import hpt
import tools

WORKFLOWS = hpt.SOURCE / ".github/workflows"
DISPATCH = yaml.safe_load((WORKFLOWS / "hippothesis_dispatch.yaml").read_text())
STEPS = {step.get("name"): step for job in DISPATCH["jobs"].values() for step in job["steps"]}


def test_the_workflows_are_clean_under_actionlint():
    subprocess.run([tools.need("actionlint"), *WORKFLOWS.glob("*.yaml")], check=True)


def shell(script, folder, env):
    """Runs a step as the runner would, with the program cut down to a few operations."""
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    (folder / "bin/hippothesis").write_text(
        f'#!/bin/sh\ncase $1 in merge | sweep) ;; *) set -- "$@" $EXTRA ;; esac\n'
        f'echo "$@" >>commands\nexec "{hpt.PROGRAM}" "$@"\n')
    (folder / "bin/hippothesis").chmod(0o755)
    env = hpt.environment(env)
    env["PATH"] = f"{folder}/bin:{env['PATH']}"
    return subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=env).returncode


def plan(folder, event="workflow_dispatch", **given):
    """The status and the outputs of the first job. What is not given is empty, as on GitHub."""
    output = folder / "output"
    output.write_text("")
    status = shell(STEPS["Plan"]["run"], folder, {
        **dict.fromkeys(STEPS["Plan"]["env"], ""), **given,
        "GITHUB_EVENT_NAME": event, "GITHUB_RUN_ID": 99, "GITHUB_OUTPUT": output})
    return status, dict(line.split("=", 1) for line in output.read_text().splitlines())


def planned(folder, **given):
    """The variables that the plan gives to the test step."""
    status, outputs = plan(folder, **given)
    assert status == 0 and set(outputs) == set(DISPATCH["jobs"]["plan"]["outputs"])
    variables = {**DISPATCH["jobs"]["shard"]["env"], **STEPS["Test"]["env"]}
    taken = {name: re.fullmatch(r"\${{ needs.plan.outputs.(\w+) }}", value)
             for name, value in variables.items()}
    return {name: outputs[match[1]] for name, match in taken.items() if match}


def test_no_expression_is_spliced_into_a_shell_line():
    assert not [step for job in DISPATCH["jobs"].values() for step in job["steps"]
                if "${{" in step.get("run", "")]


def test_a_night_with_nothing_configured_tests_nothing_and_passes(tmp_path):
    assert plan(tmp_path, "schedule") == (0, {})


def test_a_night_is_a_local_campaign_with_a_new_seed_once_hippodrome_can_be_started(tmp_path):
    _, outputs = plan(tmp_path, "schedule", HIPPODROME_START="true")
    assert [outputs[key] for key in ("environment", "mode", "seed", "allow_expensive")] == [
        "local", "campaign", "99", "false"]


@pytest.mark.parametrize("environment, allowed, shards", [
    ("sandbox", "true", 4), ("staging", "false", 4), ("staging", "true", 1), ("local", "false", 1)])
def test_a_run_that_creates_indexes_has_one_shard(tmp_path, environment, allowed, shards):
    _, outputs = plan(tmp_path, ENVIRONMENT=environment, ALLOW_EXPENSIVE=allowed,
                      HIPPODROME_START="true")
    assert len(json.loads(outputs["shards"])) == shards


@pytest.mark.parametrize("given", [
    {"ENVIRONMENT": "prod"}, {"ENVIRONMENT": "local"}, {"MODE": "sweep"}, {"SEED": "1\nmode=x"},
    {"MAX_TIME": "ten"}, {"ALLOW_EXPENSIVE": "yes"}], ids=str)
def test_a_wrong_input_or_variable_stops_the_workflow_at_its_plan(tmp_path, given):
    status, outputs = plan(tmp_path, **{"ENVIRONMENT": "dev", **given})
    assert status == 1 and "environment" not in outputs


@pytest.mark.parametrize("allowed, creations", [("false", None), ("true", 1)])
def test_staging_gets_indexes_only_if_the_input_allows_it(tmp_path, allowed, creations):
    env = planned(tmp_path, ENVIRONMENT="staging", MODE="stateless", ALLOW_EXPENSIVE=allowed)
    with hpt.sandbox() as stack:
        assert shell(STEPS["Test"]["run"], tmp_path, {
            **stack, **env, "SHARD": "1/1", "EXTRA": "--include ^(create_index|search)$"}) == 0
    report = json.loads((tmp_path / "hippothesis-out/report.json").read_text())
    assert report.get("creations") == creations


def test_a_package_that_has_a_url_is_fetched_and_nothing_is_built(tmp_path):
    script, package = STEPS["Get the package"]["run"], tmp_path / "released.deb"
    assert shell(script, tmp_path, {"PACKAGE_URL": package.as_uri()}) != 0
    package.write_text("a package")
    assert shell(script, tmp_path, {"PACKAGE_URL": package.as_uri()}) == 0
    assert (tmp_path / "hippothesis.deb").read_text() == "a package"


def eventually(condition):
    deadline = time.monotonic() + hpt.TIME_LIMIT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def answers(url):
    try:
        return hpt.request("GET", url).status
    except OSError:
        return None


def test_a_local_stack_is_started_awaited_tested_swept_and_stopped(tmp_path):
    """The sandbox stands in for Hippodrome, and its log has the variables of the environment."""
    start = shlex.join([str(hpt.PROGRAM), "sandbox"])
    env = planned(tmp_path, ENVIRONMENT="local", MODE="stateless", HIPPODROME_START=start)
    log = tmp_path / "hippodrome.log"
    assert shell(STEPS["Start Hippodrome"]["run"], tmp_path, {"HIPPODROME_START": start}) == 0
    try:
        eventually(lambda: log.exists() and "# ready" in log.read_text())
        env.update(shlex.split(line)[1].split("=", 1) for line in log.read_text().splitlines()
                   if line.startswith("export "))
        env.update(SHARD="1/1", EXTRA="--include ^cutover_fork$")
        assert [shell(STEPS[name]["run"], tmp_path, env) for name in ("Test", "Sweep")] == [0, 0]
    finally:
        stopped = shell(STEPS["Stop Hippodrome"]["run"], tmp_path, {"HIPPODROME_STOP": "touch s"})
    assert stopped == 0 and (tmp_path / "s").exists()
    eventually(lambda: not answers(env["HIPPOTHESIS_STATUS_URL"]))
    assert "--wait" in (tmp_path / "commands").read_text()
    assert all("always()" in STEPS[name]["if"] for name in ("Sweep", "Stop Hippodrome"))
    (tmp_path / "shards").mkdir()
    (tmp_path / "hippothesis-out").rename(tmp_path / "shards/shard-1")
    assert shell(STEPS["Merge"]["run"], tmp_path, {}) == 0


def test_the_dispatch_workflows_shards_pass_their_finding_on_to_its_merge(tmp_path):
    env = planned(tmp_path, ENVIRONMENT="sandbox", MODE="stateless", SEED=7)
    summary = tmp_path / "summary"
    (tmp_path / "shards").mkdir()
    for shard in (1, 2):
        assert shell(STEPS["Test"]["run"], tmp_path, {
            **env, "SHARD": f"{shard}/2", "GITHUB_STEP_SUMMARY": summary,
            "EXTRA": "--bug stats-count-is-text --include stats"}) == 0
        (tmp_path / "hippothesis-out").rename(tmp_path / f"shards/shard-{shard}")
    assert shell(STEPS["Merge"]["run"], tmp_path, {"GITHUB_STEP_SUMMARY": summary}) == 1
    assert summary.read_text().count("<h3>") == 1 and "seed 7" in summary.read_text()
    assert len(list(tmp_path.glob("hippothesis-out/traces/*"))) == 1
    assert json.loads((tmp_path / "history.json").read_text())["signatures"]


def test_the_example_indexed_job_turns_its_index_into_a_shard(tmp_path):
    job = yaml.safe_load((hpt.SOURCE / "examples/kubernetes-job.yaml").read_text())["spec"]
    script = job["template"]["spec"]["containers"][0]["args"][0].replace("/reports", str(tmp_path))
    assert shell(script, tmp_path, {"JOB_COMPLETION_INDEX": 0, "EXTRA": "--machine api-keys"}) == 0
    report = json.loads((tmp_path / "shard-1/report.json").read_text())
    assert report["shard"] == [1, job["completions"]]
