"""--max-time ends each kind of wait. Every wait here is longer than the test may take."""
import json

import pytest

import bad_server
import hpt

LONGEST = 50


@pytest.mark.parametrize("path, options, awaited", [
    ("pause", [], "a Retry-After"),
    ("fine", ["--rate", 0.01], "--rate"),
])
def test_a_pause_between_requests_is_cut_short_and_is_no_finding(tmp_path, path, options, awaited):
    spec = tmp_path / "spec.json"
    spec.write_text(json.dumps({"openapi": "3.0.0", "paths": {
        "/" + path: {"get": {"responses": {"200": {"description": "fine"}}}}}}))
    with bad_server.start() as server:
        result = hpt.run("stateless", "--spec", spec, "--url", server.url, "--max-time", 2,
                         *options, timeout=LONGEST)
    assert len(server.paths) == 1 and not result.findings
    assert f"--max-time ended the wait for {awaited}" in result.stdout
    assert "Shrinking any findings may add 30 s" in result.stderr


def test_waiting_for_the_stack_takes_none_of_the_time():
    with bad_server.start() as server:
        result = hpt.run("campaign", "--url", server.url, "--wait", 1.2, "--max-time", 0.01,
                         env={"HIPPOTHESIS_STATUS_URL": server.url + "/fine"})
    assert result.status == 3 and "gave up waiting" in result.stderr
    assert len(server.paths) > 2 and "--max-time" not in result.stderr


def test_loading_is_cut_short_and_is_no_pass():
    with bad_server.start() as server:
        result = hpt.run("campaign", "--spec", server.url + "/hang", "--url", server.url,
                         "--max-time", 0.1, "--timeout", 100, timeout=LONGEST)
    assert result.status == 3 and "while the documents were being loaded" in result.stderr
