"""The laws of filters, sorts, pages, searches, selections and counts, and how they are learned."""
import json

import pytest
import yaml

import hpt
from tickets import run, serve

RULES = {"filter_ticket", "sort_ticket", "page_ticket", "search_ticket", "select_ticket",
         "total_ticket", "count_ticket"}
LAWS = ["filter-is-exact", "sort-is-ordered", "pages-add-up", "search-ignores-case-alike",
        "selection-is-a-projection", "counts-agree"]


def learned(result):
    return yaml.safe_load((result.out / "learned.yaml").read_text())["resources"]["ticket"]


def test_learning_finds_what_each_parameter_does(tmp_path):
    with serve() as server:
        ticket = learned(run("learn", server, tmp_path))
        assert not server.store.rows
    assert ticket["counts"] == {"total": "/total", "operation_at": "/count"}
    assert ticket["list_parameters"] == {
        "q": {"filters": ["title", "note"], "by": "part", "ignores_case": True},
        "state": {"filters": "state", "by": "equal", "several": True},
        "urgent": {"filters": "urgent", "by": "equal"},
        "min_points": {"filters": "points", "by": "at_least"},
        "hoechstens": {"filters": "points", "by": "below"},
        "tag": {"filters": "tags", "by": "equal"},
        "due_after": {"filters": "due", "by": "above"},
        "sort": {"sorts": {sign + field: sign + field
                           for field in ("title", "points", "due") for sign in ("", "-")}},
        "fields": {"selects": ["title", "note", "state", "urgent", "points", "due", "tags"]}}


@pytest.mark.parametrize("bug, law", [
    ("false ignored", "filter-is-exact of urgent"),
    ("edge left out", "filter-is-exact of min_points"),
    ("points as text", "filter-is-exact of min_points"),
    ("last state only", "filter-is-exact of state"),
    ("part of a tag", "filter-is-exact of tag"),
    ("zone ignored", "filter-is-exact of due_after"),
    ("like, q is described", "filter-is-exact of q"),
    ("filters joined by or", "filter-is-exact"),
    ("search finds deleted", "filter-is-exact"),
    ("sorted as text", "sort-is-ordered of points"),
    ("sort drops nulls", "sort-is-ordered of due"),
    ("states never descend, direction apart", "sort-is-ordered of state"),
    ("second key ignored, several keys", "sort-is-ordered"),
    ("pages rounded down", "list-agrees-with-reads"),
    ("ties shuffled", "pages-add-up"),
    ("link drops query", "pages-add-up"),
    ("each page sorted", "pages-add-up"),
    ("note keeps case", "search-ignores-case-alike of q"),
    ("selection drops empty", "selection-is-a-projection of fields"),
    ("selection drops empty, id is no choice", "selection-is-a-projection of fields"),
    ("total unfiltered", "counts-agree"),
    ("deleted counted", "counts-agree")])
def test_a_bug_is_its_laws_finding_and_its_trace_passes_once_it_is_fixed(tmp_path, bug, law):
    bug, *rest = bug.split(", ")
    with serve(bug, *rest) as server:
        result = run("campaign", server, tmp_path, "--races", 0, "--fail-fast",
                     settings={"laws": {each: law.startswith(each) for each in LAWS}})
    (finding,) = result.findings
    assert f"[{law}" in finding["signature"] and finding["steps"] <= 5
    with serve(*rest) as server:
        assert hpt.run("replay", result.traces[0], "--url", server.url).status == 0


@pytest.mark.parametrize("quirks, idle", [
    (["others at work", "pages clamped"], set()),
    (["direction apart", "nulls last", "whole words", "closed hidden"], set()),
    (["exact case", "several keys"], {"search_ticket"}),
    (["slow index"], set())])
def test_a_correct_service_passes_whatever_its_habits(tmp_path, quirks, idle):
    with serve(*quirks) as server:
        result = run("campaign", server, tmp_path, "--examples", 6)
    assert result.status == 0 and not result.report["questions"]
    ran = {each["rule"] for each in result.report["machines"][0]["rules"] if each["succeeded"]}
    assert RULES - ran == idle


def test_a_parameter_that_does_nothing_is_a_question_that_the_settings_decide(tmp_path):
    with serve("urgent ignored") as server:
        (question,) = run("learn", server, tmp_path).report["questions"]
        assert "ticket.urgent" in json.dumps(question)
        result = run("campaign", server, tmp_path, "--fail-fast", "--races", 0, settings={
            "list_parameters": {"urgent": {"filters": "urgent"}}})
    assert result.findings[0]["law"] == "filter-is-exact" and not result.report["questions"]


def test_wildcards_that_the_document_does_not_rule_out_are_a_question(tmp_path):
    with serve("like") as server:
        (question,) = run("learn", server, tmp_path).report["questions"]
        assert question["question"] == "wildcards"
        result = run("campaign", server, tmp_path, "--fail-fast", "--races", 0,
                     settings=yaml.safe_load(question["reject"])["resources"]["ticket"])
    assert result.findings[0]["path"] == "/wildcard"


@pytest.mark.parametrize("entry, complaint", [
    ({"filters": "points", "by": "near"}, "by must be one of: equal other"),
    ({"filters": [1]}, "filters must be a field"),
    ({"sorts": {"a": 1}}, "sorts and selects must name fields"),
    ({"sorts": {"a": "a"}, "direction": "order"}, "direction goes with two directions")])
def test_an_ill_formed_parameter_is_refused(tmp_path, entry, complaint):
    with serve() as server:
        result = run("campaign", server, tmp_path, settings={"list_parameters": {"p": entry}})
    assert result.status == 2 and "ticket: list_parameters: p: " + complaint in result.stderr
