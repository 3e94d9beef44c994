"""Real findings, exported. bench/export tries every trace, and many more fresh findings."""
import json
import re
import subprocess

import pytest

import exported
import hpt
import library
from shop import COUNT, Shop, Table


@pytest.mark.parametrize("bug, language", [("fork-shares-configs", "sh"),
                                           ("cutover-leaves-reads", "pytest"),
                                           ("stats-count-is-text", "pytest")])
def test_a_trace_without_exchanges_fails_with_its_bug_and_passes_without(bug, language):
    program = exported.program_of(hpt.SOURCE / f"traces/{bug}.json", language)
    for options, status in (["--bug", bug], 1), ([], 0):
        with hpt.sandbox(*options) as variables:
            done = exported.run(program, {**variables, "HIPPOTHESIS_LAG": "0.05"})
        assert done.returncode == status, done.stderr


def test_a_campaign_prints_a_line_that_reproduces_and_saves_no_secret_or_address():
    header = {"HIPPOTHESIS_HEADER_X_KEY": "a-secret-of-ours"}
    with library.start("card-number-wraps") as url:
        result = hpt.run("campaign", "--url", url, "--spec", url + "/openapi.json", "--fail-fast",
                         "--races", 0, "--include", "/members", "-H", "X-Key: a-secret-of-ours")
        line = re.search(r"^  reproduce +(.*)", result.stdout, re.MULTILINE)[1]
        assert subprocess.run(["sh", "-c", line], env=hpt.environment(header),
                              timeout=hpt.TIME_LIMIT).returncode == 1
    assert hpt.shown(result, *header.values()) == []

    steps = json.loads(result.traces[0].read_text())["steps"]
    assert [step["exchanges"] for step in steps] == [
        step["exchanges"] for step in result.findings[0]["story"]]
    assert {"method": "PUT", "path": "/members/hpt-xxxxxxx-a", "status": 201}.items() <= (
        steps[0]["exchanges"][0].items())
    assert url not in json.dumps(steps)
    assert set(re.findall(r"hpt-([a-z0-9]{7})-", json.dumps(steps))) == {"xxxxxxx"}
    with library.start() as url:
        program = exported.program_of(result.traces[0], "pytest")
        assert exported.run(program, {"HIPPOTHESIS_URL": url, **header}).returncode == 0


def test_what_a_refused_create_made_is_deleted():
    def refuses_too_late(call, status, body):
        is_refused = status == 201 and call.sent.get("size", 0) % 2
        return (422, {"detail": "Not this one."}) if is_refused else (status, body)

    shop = Shop(Table(fields={"size": COUNT}, others=({"name": "theirs", "size": 1},),
                      answers=refuses_too_late))
    result = shop.campaign(examples=30)
    assert [each["path"] for each in result.findings] == ["/refused"], result
    for language in "sh", "pytest":
        with shop.serve() as url:
            done = exported.run(exported.program_of(result.traces[0], language),
                                {"HIPPOTHESIS_URL": url})
        assert done.returncode == 1 and shop.is_as_it_began(), done.stderr


def test_a_trace_with_no_http_is_refused_with_the_reason():
    done = exported.export(hpt.SOURCE / "examples/http-head/traces/bare-cr.json", "sh")
    assert (done.returncode, done.stdout) == (2, "") and "no HTTP exchanges" in done.stderr
