"""The files beside report.json."""
import csv
import json
import re
import signal
import subprocess
from xml.etree import ElementTree

import pytest

import hpt
import library
import reports
from reports import finding, operation, report

FILES = {"report.json", "report.html", "junit.xml", "results.csv", "signatures.csv", "summary.md",
         "metrics.prom"}
FORKS = ["--sandbox", "--bug", "fork-shares-configs"]
OUTCOMES = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(out):
    """{case name: its outcome's element, or None}, once the file's counts are found right."""
    subprocess.run(["xmllint", "--noout", out / "junit.xml"], check=True)
    root = ElementTree.parse(out / "junit.xml").getroot()
    for suite in [root, *root]:
        assert int(suite.get("tests")) == len(suite.findall(".//testcase"))
        for count in OUTCOMES.keys() & suite.keys():
            assert int(suite.get(count)) == len(suite.findall(".//" + OUTCOMES[count]))
    return {case.get("name"): next(iter(case), None) for case in root.iter("testcase")}


def rows(out):
    with open(out / "results.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, strict=True))


def files(out):
    return {path.name for path in out.iterdir() if path.is_file()}


@pytest.mark.parametrize("args", [
    reports.QUICK_CAMPAIGN,
    ["stateless", "--sandbox", "--bug", "stats-count-is-text", "--include", "stats"],
    ["audit", "--sandbox", "--bug", "path-parameter-undeclared", "--include", "get_fork"],
    ["replay", *FORKS, hpt.SOURCE / "tests/compat/trace.json"],
], ids=lambda args: args[0])
def test_every_mode_writes_every_file_and_each_shows_the_findings(args):
    check_every_file(hpt.run(*args))


def test_so_does_a_campaign_on_a_document():
    with library.start("card-number-wraps") as url:
        check_every_file(hpt.run("campaign", "--url", url, "--spec", url + "/openapi.json",
                                 "--examples", 10, "--races", 0, "--include", "/members"),
                         FILES | {"learned.yaml"})


def check_every_file(result, expected=FILES):
    assert (result.status, result.report["verdict"], files(result.out)) == (1, "failed", expected)
    failures = [each.text or "" for each in junit(result.out).values()
                if each is not None and each.tag == "failure"]
    for found in result.findings:
        assert any(found["message"] in text for text in failures)
        assert any(found["signature"] in row["signatures"] for row in rows(result.out))
        assert f'signature="{found["signature"]}"' in (result.out / "metrics.prom").read_text()

    manual = (hpt.SOURCE / "docs/reports.md").read_text()
    entries = [each for value in result.report.values() if isinstance(value, list)
               for each in value if isinstance(each, dict)]
    assert {key for each in [result.report, *entries] for key in each
            if f"`{key}`" not in manual} == set()


def test_an_interrupted_run_writes_every_file_and_does_not_look_green(tmp_path):
    command = [hpt.PROGRAM, "campaign", "--sandbox", "--profile", "thorough", "-v"]
    with hpt.child([*command, "--out", tmp_path], env=hpt.environment(), stdout=subprocess.DEVNULL,
                   stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=hpt.TIME_LIMIT)
    assert files(tmp_path) == FILES
    assert json.loads((tmp_path / "report.json").read_text())["verdict"] == "interrupted"
    assert junit(tmp_path)["the run finishes"].tag == "error"


def test_a_file_is_replaced_and_never_written_in_place(tmp_path):
    out = reports.publish(report()).out
    for name in FILES:
        (tmp_path / name).hardlink_to(out / name)
    before = {name: (tmp_path / name).read_bytes() for name in FILES}
    reports.publish(report(findings=[finding()]), "--out", out)
    for name in FILES:
        assert (tmp_path / name).read_bytes() == before[name] != (out / name).read_bytes()


def test_a_file_that_cannot_be_written_is_an_error_and_costs_no_other(tmp_path):
    (tmp_path / "junit.xml").mkdir()
    result = reports.publish(report(), "--out", tmp_path)
    assert (result.status, files(tmp_path)) == (2, FILES - {"junit.xml"})
    assert "junit.xml" in result.stderr and result.report["verdict"] == "error"


def test_each_operation_and_machine_is_a_case_and_skips_are_skips():
    rule = {"rule": "read", "ran": 0, "succeeded": 0, "status": "skipped", "reason": "it is down"}
    out = reports.publish(report(
        operations=[operation("GET /a", "failed"), operation("GET /b"),
                    operation("GET /c", "skipped", reason="no key"),
                    operation("GET /d", "unreached")],
        machines=[{"machine": name, "runs": 1, "steps": 0, "rules": [rule]}
                  for name in ("things", "idle")],
        findings=[finding(), finding("lonely", operation="GET /z", machine="other")])).out
    cases = junit(out)
    assert {name: getattr(case, "tag", "passed") for name, case in cases.items()} == {
        "GET /a": "failure", "GET /b": "passed", "GET /c": "skipped", "GET /d": "skipped",
        "things": "failure", "idle": "skipped", "lonely": "failure"}
    assert [cases[name].get("message") for name in ("GET /c", "idle")] == ["no key", "it is down"]
    assert [(row["operation"], row["status"], row["mean_ms"]) for row in rows(out)[:4]] == [
        ("GET /a", "failed", "2.5"), ("GET /b", "passed", "2.5"), ("GET /c", "skipped", "2.5"),
        ("GET /d", "unreached", "2.5")]


def test_a_target_that_is_down_is_an_error_for_ci():
    result = hpt.run("campaign", env={"HIPPOTHESIS_FAIL_ON_UNREACHABLE": "true"})
    assert (result.status, result.report["verdict"]) == (3, "untested")
    assert junit(result.out)["the target can be tested"].tag == "error"


def test_hostile_text_stays_text_in_xml_csv_and_markdown():
    out = reports.publish(reports.hostile()).out
    assert any("]]><img" in name and "\\u001b" in name and "é😀" in name for name in junit(out))
    cells = [cell for row in rows(out) for cell in row.values()]
    assert any(cell.startswith("'=1+1") for cell in cells)
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    markdown = (out / "summary.md").read_text()
    assert "<img" not in markdown and "\x1b" not in markdown
    assert "[a](b)" not in re.sub(r"(?ms)^<pre>.*?</pre>$|^<(h3|p|details)[^\n]*", "", markdown)


def test_the_step_summary_is_appended_and_stays_within_githubs_limit(tmp_path):
    path = tmp_path / "step summary"
    path.write_text("earlier")
    story = [{"text": '"' * 600}] * 8
    many = report(findings=[finding(f"signature {i}", story=story) for i in range(40)])
    result = reports.publish(many, env={"GITHUB_STEP_SUMMARY": path})
    assert path.read_text() == "earlier\n" + (result.out / "summary.md").read_text()
    assert "**40 findings**" in path.read_text() and "20 more" in path.read_text()
    assert path.stat().st_size < 1 << 20
