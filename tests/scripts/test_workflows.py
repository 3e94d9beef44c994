"""The GitHub workflows and the Kubernetes Job, as far as they can be run without either."""
import json
import re
import subprocess

import yaml

import hpt
import tools

WORKFLOWS = hpt.SOURCE / ".github/workflows"


def test_the_workflows_are_clean_under_actionlint():
    subprocess.run([tools.need("actionlint"), *WORKFLOWS.glob("*.yaml")], check=True)


def shell(script, folder, env):
    """Runs a step as the runner would, with the program cut down to a few operations."""
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    (folder / "bin/hippothesis").write_text(
        f'#!/bin/sh\n[ "$1" = merge ] || set -- "$@" $EXTRA\nexec "{hpt.PROGRAM}" "$@"\n')
    (folder / "bin/hippothesis").chmod(0o755)
    env = hpt.environment(env)
    env["PATH"] = f"{folder}/bin:{env['PATH']}"
    return subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=env).returncode


def test_the_dispatch_workflows_shards_pass_their_finding_on_to_its_merge(tmp_path):
    jobs = yaml.safe_load((WORKFLOWS / "hippothesis_dispatch.yaml").read_text())["jobs"]
    steps = {step.get("name"): step for job in jobs.values() for step in job["steps"]}
    assert {job["timeout-minutes"] for job in jobs.values()} == {15}
    summary = tmp_path / "summary"
    (tmp_path / "shards").mkdir()
    for shard in (1, 2):
        assert shell(steps["Test"]["run"], tmp_path, {
            "HIPPOTHESIS_ENV": "sandbox", "MODE": "stateless", "PROFILE": "ci", "SEED": 7,
            "SHARD": f"{shard}/2", "GITHUB_STEP_SUMMARY": summary,
            "EXTRA": "--bug stats-count-is-text --include stats"}) == 0
        (tmp_path / "hippothesis-out").rename(tmp_path / f"shards/shard-{shard}")
    assert shell(steps["Merge"]["run"], tmp_path, {"GITHUB_STEP_SUMMARY": summary}) == 1
    assert summary.read_text().count("<h3>") == 1 and "seed 7" in summary.read_text()
    assert len(list(tmp_path.glob("hippothesis-out/traces/*"))) == 1
    assert json.loads((tmp_path / "history.json").read_text())["signatures"]


def test_the_manuals_indexed_job_turns_its_index_into_a_shard(tmp_path):
    manual = (hpt.SOURCE / "docs/ci.md").read_text()
    (text,) = re.findall(r"(?s)```yaml\n(apiVersion.*?)```", manual)
    job = yaml.safe_load(text)["spec"]
    script = job["template"]["spec"]["containers"][0]["args"][0].replace("/reports", str(tmp_path))
    assert shell(script, tmp_path, {"JOB_COMPLETION_INDEX": 0, "EXTRA": "--machine api-keys"}) == 0
    report = json.loads((tmp_path / "shard-1/report.json").read_text())
    assert report["shard"] == [1, job["completions"]]
