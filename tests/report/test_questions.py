"""Questions and the cost of learning, in each view of a report."""
import json
from xml.etree import ElementTree

import pytest
import yaml

import hpt
import reports
from reports import finding, question, report

TRACE = {"format": 1, "machine": "things", "steps": [{"rule": "read"}]}
LEARNING = {"requests": 3, "seconds": 0.1, "file": "learned.yaml", "complete": True}


def merge(tmp_path, *parts):
    folders = [reports.save(tmp_path / str(i), each) for i, each in enumerate(parts)]
    for folder in folders:
        (folder / "traces").mkdir()
        (folder / "traces/a.json").write_text(json.dumps({**TRACE, "note": folder.name}))
        (folder / "learned.yaml").write_text(f"# {folder.name}\n")
    return hpt.run("merge", *folders)


def test_the_summary_tells_a_question_after_the_findings(tmp_path):
    asked = question(cases=[f"a.f{i}: read 1" for i in range(10)], shows="a.f0: read 1",
                     trace="traces/a.json")
    result = merge(tmp_path, report(findings=[finding()], questions=[asked], replay="hpt replay"))
    assert result.stdout.split("\n\n")[1].splitlines() == [
        "question  rounds: it rounds numbers",
        *(f"     - a.f{i}: read 1" for i in range(8)),
        "       and 2 more, in report.json",
        "  1  read()",
        "       shows     a.f0: read 1",
        f"  replay        hpt replay {result.out}/traces/a.json",
        "  to accept it, add to the settings:",
        "      a:",
        "        rounds: [price]",
        "  to make it a finding, add {a: {exact: [price]}}"]
    assert "FAILED: 1 finding, 1 question, " in result.stdout.splitlines()[-1]


def test_settings_too_long_to_print_are_named_and_never_cut():
    many = yaml.safe_dump({f"field{i}": True for i in range(50)})
    result = reports.publish(report(questions=[question(accept=many, reject=many)]))
    assert "field" not in result.stdout
    assert "`accept` in report.json" in result.stdout and "`reject` in report.json" in result.stdout


def test_every_view_shows_a_question_and_none_fails(tmp_path):
    history = tmp_path / "history.json"
    result = reports.publish(report(questions=[question()]), "--history", history)
    assert (result.status, result.report["verdict"]) == (0, "passed")
    assert "FAILED" not in result.stdout
    for view in ("summary.md", "report.html"):
        text = (result.out / view).read_text()
        for part in ("it rounds numbers", "wrote 0.125", "read()", "rounds: [price]", "exact"):
            assert part in text
    assert 'hippothesis_questions{target="staging",command="stateless"} 1\n' in (
        result.out / "metrics.prom").read_text()
    assert ElementTree.parse(result.out / "junit.xml").getroot().get("failures") == "0"
    assert "rounds" not in (result.out / "signatures.csv").read_text() + history.read_text()


@pytest.mark.parametrize("steps, kept", [((0, 3, 2), "2"), ((2, 0, 3), "0")])
def test_merge_joins_a_cause_and_keeps_its_shortest_trace(tmp_path, steps, kept):
    fields = ["b", "a", "b"]
    result = merge(tmp_path, *(
        report(questions=[question(steps=count, trace="traces/a.json" if count else None,
                                   cases=[f"{field}: read {i}"], accept=f"r: {{l: [{field}]}}",
                                   reject=f"{field}: false" if i else "")])
        for i, (count, field) in enumerate(zip(steps, fields))))
    (joined,) = result.report["questions"]
    assert (joined["cases"], joined["count"], joined["steps"]) == (["a: read 1", "b: read 0"], 3, 2)
    assert yaml.safe_load(joined["accept"]) == {"r": {"l": ["b", "a"]}}
    assert yaml.safe_load(joined["reject"]) == {"a": False, "b": False}
    assert json.loads((result.out / joined["trace"]).read_text())["note"] == kept


@pytest.mark.parametrize("complete", [True, False])
def test_merge_adds_up_the_learning_and_brings_its_file(tmp_path, complete):
    result = merge(tmp_path, report(learning=None), report(learning=LEARNING),
                   report(learning={**LEARNING, "seconds": 0.2, "complete": complete}))
    assert result.report["learning"] == {
        **LEARNING, "requests": 6, "seconds": 0.3, "complete": complete}
    assert (result.out / "learned.yaml").read_text() == "# 1\n"
    assert (f"learning   6 requests, 0.3 s{'' if complete else ', not complete'}; "
            f"saved as {result.out}/learned.yaml\n") in result.stdout


@pytest.mark.parametrize("name", ["../0/learned.yaml", "missing.yaml"])
def test_merge_names_no_learned_file_that_is_not_beside_its_report(tmp_path, name):
    result = merge(tmp_path, report(learning={**LEARNING, "file": name}))
    assert "file" not in result.report["learning"] and "saved as" not in result.stdout


@pytest.mark.parametrize("content, place", [
    (report(learning=[]), "/learning"),
    (report(learning={"requests": -1}), "/learning/requests"),
    (report(learning={"complete": "yes"}), "/learning/complete"),
    (report(questions=[question(cases=[1])]), "/questions/0/cases/0"),
    (report(questions=[question(accept="a: [")]), "/questions/0/accept"),
    (report(questions=[question(reject="[a]")]), "/questions/0/reject"),
])
def test_merge_refuses_a_field_of_the_wrong_kind(content, place):
    result = reports.publish(content)
    assert result.status == 2 and f"{place} must be " in result.stderr
