"""The examples that need no server."""
import json
import shlex

import pytest

import hpt

ROUTER = hpt.BUILD / "example-router"
HTTP_HEAD = hpt.BUILD / "example-http-head"


def only_trace(result):
    assert result.status == 1
    [trace] = result.traces
    return [(step["rule"], step["args"]) for step in json.loads(trace.read_bytes())["steps"]]


@pytest.mark.parametrize("program, runs", [(ROUTER, 100), (HTTP_HEAD, 20)], ids=["router", "head"])
def test_without_a_bug_every_rule_succeeds_and_nothing_is_found(program, runs):
    result = hpt.run("campaign", "--examples", runs, program=program)
    assert result.status == 0
    assert "unreached" not in result.stdout and "skipped" not in result.stdout


@pytest.mark.parametrize("seed", range(5))
def test_an_empty_segment_shrinks_to_one_parameter_and_the_root(seed):
    result = hpt.run("campaign", "--machine", "router", "--bug", "empty-segment", "--seed", seed,
                     program=ROUTER)
    assert only_trace(result) == [("add", {"method": "GET", "pattern": "/<p0>"}),
                                  ("look_up", {"method": "GET", "path": "/"})]
    assert result.findings[0]["shrink_runs"] <= 60


@pytest.mark.parametrize("seed", range(5))
def test_trimming_all_space_shrinks_to_zero_and_a_vertical_tab(seed):
    result = hpt.run("campaign", "--machine", "content-length", "--bug", "trim-all-space",
                     "--seed", seed, program=HTTP_HEAD)
    assert only_trace(result) == [("follows_plain_rules", {"value": "0\v"})]
    assert result.findings[0]["shrink_runs"] <= 60


def test_the_parser_alone_takes_any_byte_after_a_cr_for_an_lf():
    trace = hpt.SOURCE / "examples/http-head/traces/bare-cr.json"
    assert hpt.run("replay", "--bug", "bare-cr", trace, program=HTTP_HEAD).status == 1
    assert hpt.run("replay", trace, program=HTTP_HEAD).status == 0


def test_the_replay_line_that_a_run_script_prints_works(tmp_path):
    options = {"env": {"HPT_BUILD": hpt.BUILD, "MAKEFLAGS": None}, "cwd": tmp_path}
    found = hpt.run("--bug", "empty-segment", "--out", "o u t",
                    program=hpt.SOURCE / "examples/router/run", **options)
    assert found.status == 1 and found.traces[0].is_file()
    [line] = [line for line in found.stdout.splitlines() if line.startswith("  replay ")]
    _, script, *words = shlex.split(line)
    assert hpt.run(*words, program=script, **options).status == 1
    assert hpt.run("replay", found.traces[0], program=script, **options).status == 0


def test_a_program_names_its_bugs():
    assert hpt.run("list", "bugs", program=ROUTER).stdout.split()[0] == "empty-segment"
    result = hpt.run("campaign", "--bug", "nope", program=ROUTER)
    assert result.status == 2
    assert 'unknown bug "nope"; the choices are empty-segment' in result.stderr


def test_a_program_without_bugs_has_no_such_option():
    result = hpt.run("campaign", "--bug", "nope", program=hpt.BUILD / "example-meilisearch")
    assert result.status == 2 and "unknown option --bug" in result.stderr
