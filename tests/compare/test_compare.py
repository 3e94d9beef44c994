"""`compare` between two deployments of a small service, and between two sandboxes."""
import json
import signal
import subprocess

import exported
import hpt
import pytest
from deployments import QUICK, Notes, compare, serving, signatures

UNLEARNED = {**QUICK, "learn": False}


def replay(deployment, *traces):
    return hpt.run("replay", "--url", deployment.base, "--config", traces[0].parents[1] / "quick",
                   *traces)


def test_ids_urls_times_noise_and_other_peoples_rows_are_no_difference(tmp_path):
    with serving(Notes(first_id=990, others=6, prefix="/api/v2"),
                 Notes(uuids=True, others=1, prefix="/old")) as (target, reference):
        result = compare(tmp_path, target, reference)
    assert (result.status, result.findings) == (0, [])
    assert result.report["comparison"]["responses"] > 40
    assert result.report["comparison"]["left_out"]["POST /notes 201 /body/share"] == "noise"
    assert target.is_as_it_was() and reference.is_as_it_was()


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changed")
    changes = ("missing", "retyped", "new", "default", "expiry", "status", "header", "order")
    with serving(Notes(*changes, first_id=50, others=2), Notes()) as (target, reference):
        result = compare(folder, target, reference, "--out", folder / "out", "--examples", 8,
                         settings=UNLEARNED)
        (result.out / "quick").write_text(json.dumps(QUICK))
        yield folder, target, reference, result


class TestSeveralChanges:
    def test_each_change_is_one_finding_and_a_new_field_is_a_warning(self, changed):
        *_, result = changed
        assert result.status == 1
        assert signatures(result) == [
            "header location", "kind is missing", "note.colour", "note.expires",
            "order of the note list", "rank has another type", "status 404 became 410"]
        assert {each["check"] for each in result.findings} == {"regression"}
        assert max(each["steps"] for each in result.findings) <= 3
        assert sum("new field edition" in each["message"]
                   for each in result.report["warnings"]) == 1

    def test_a_finding_has_its_place_and_both_responses_relabelled(self, changed):
        *_, result = changed
        finding = next(each for each in result.findings if "colour" in each["signature"])
        assert [finding[key] for key in ("path", "expected", "observed")] == [
            "/body/colour", "red", "blue"]
        for side in finding["responses"].values():
            assert side["body"]["url"] in ("{url}/notes/<note1>", "{url}/notes/<note>")
            assert side["body"]["created_at"] == "<time>"
        assert "the reference's response" in (result.out / "report.html").read_text()
        assert any('!   "colour": "red"' in line and line.endswith('"colour": "blue"')
                   for line in result.stdout.splitlines())

    def test_its_traces_replay_with_no_reference(self, changed):
        _, target, reference, result = changed
        asked = len(reference.requests)
        again = replay(target, *result.traces)
        assert {each["status"] for each in again.report["traces"]} == {"failed"}
        assert signatures(again) == signatures(result) and len(reference.requests) == asked
        with serving(Notes(first_id=7000, others=5, prefix="/next")) as (mended,):
            after = replay(mended, *result.traces)
        assert {each["status"] for each in after.report["traces"]} == {"passed"}

    def test_its_scripts_pass_on_the_reference(self, changed):
        _, _, reference, result = changed
        scripts = {each["signature"].removeprefix("regression "): each.get("script")
                   for each in result.findings}
        subprocess.run(["sh", "-c", scripts["note.colour"]], check=True,
                       env={**hpt.environment(), "HIPPOTHESIS_URL": reference.base})

    def test_its_traces_export_as_tests_that_need_no_reference(self, changed):
        _, target, _, result = changed
        with serving(Notes(first_id=7000, others=5, prefix="/next")) as (mended,):
            for trace in result.traces:
                program = exported.program_of(trace, "pytest")
                assert [exported.run(program, {"HIPPOTHESIS_URL": each.base,
                                               "HIPPOTHESIS_LAG": "0"}).returncode
                        for each in (target, mended)] == [1, 0], trace

    def test_a_baseline_mutes_those_changes_and_no_other(self, changed):
        folder, target, reference, result = changed
        with serving(Notes(*target.quirks, "count", others=3)) as (later,):
            again = compare(folder, later, reference, "--baseline", result.out / "signatures.csv",
                            "--examples", 10, settings=UNLEARNED)
        assert signatures(again) == ["summary.note_count"]
        assert again.report["baseline"]["gone"] == []

    def test_a_trace_whose_steps_were_edited_is_refused(self, changed):
        folder, target, _, result = changed
        trace = json.loads(result.traces[0].read_bytes())
        trace["steps"].append({"rule": "list_note"})
        (folder / "edited.json").write_text(json.dumps(trace))
        refused = hpt.run("replay", "--url", target.base, folder / "edited.json")
        assert refused.status == 2 and "run `compare` again" in refused.stderr


@pytest.mark.parametrize("change, signature", [("limit", "note.stars 2xx became 422"),
                                               ("filter", "items of the note list [colour]")])
def test_limits_and_filters_are_compared(tmp_path, change, signature):
    with serving(Notes(change, others=2), Notes(first_id=30)) as (target, reference):
        result = compare(tmp_path, target, reference, "--examples", 30, "--fail-fast",
                         "--machine", "inferred-note")
    assert signatures(result) == [signature]


def test_a_fault_of_both_sides_is_no_regression_and_its_mending_is_one(tmp_path):
    with serving(Notes("forgetful"), Notes("forgetful"), Notes()) as (target, reference, mended):
        assert compare(tmp_path, target, reference, settings=UNLEARNED).status == 0
        result = compare(tmp_path, mended, reference, "--fail-fast", settings=UNLEARNED)
    assert [each["check"] for each in result.findings] == ["regression"]


def test_a_side_that_lags_is_waited_for(tmp_path):
    with serving(Notes(lag=0.03), Notes()) as (target, reference):
        result = compare(tmp_path, target, reference, "--examples", 2,
                         settings={"learn": False, "deadlines": {"compare": 0.3}})
    assert (result.status, result.findings) == (0, [])


def test_a_server_agrees_with_itself(tmp_path):
    with serving(Notes(others=3)) as (both,):
        assert compare(tmp_path, both, both, settings=UNLEARNED).status == 0
    assert both.is_as_it_was()


def test_a_reference_with_credentials_of_its_own_gets_none_of_the_targets(tmp_path):
    ours, theirs = "Bearer target-7c1d90e2", "Bearer reference-55ab03f4"
    with serving(Notes("default", token=ours), Notes(token=theirs)) as (target, reference):
        (tmp_path / "old.yaml").write_text(
            f"\ufeffurl: {reference.base}\r\nheaders: {{Authorization: $OLD}}\r\n")
        options = ("-H", f"Authorization: {ours}", "-H", "X-Key: target-only-91", "--fail-fast")
        result = compare(tmp_path, target, tmp_path / "old.yaml", *options, settings=UNLEARNED,
                         env={"OLD": theirs})
        refused = compare(tmp_path, target, tmp_path / "old.yaml", *options, "--other-user",
                          "Authorization: Bearer second-1", env={"OLD": theirs})
    assert signatures(result) == ["note.colour"]
    assert not any("target-" in str(each.headers) for each in reference.requests)
    assert not any("reference-" in str(each.headers) for each in target.requests)
    assert hpt.shown(result, ours.split()[1], theirs.split()[1]) == []
    assert refused.status == 2 and "give it an other_user too" in refused.stderr


@pytest.mark.parametrize("settings", [QUICK, UNLEARNED])
def test_a_side_that_cannot_be_used_is_exit_3_and_no_finding(tmp_path, settings):
    with serving(Notes(), Notes(token="Bearer unknown")) as (working, locked):
        results = [compare(tmp_path, working, hpt.CLOSED_URL, settings=settings),
                   compare(tmp_path, working, locked, settings=settings),
                   compare(tmp_path, locked, working, settings=settings),
                   compare(tmp_path, working, working, "--url", hpt.CLOSED_URL, settings=settings)]
    assert [(each.status, each.findings) for each in results] == [(3, [])] * 4
    assert "the reference" in results[0].stderr and "the reference" in results[1].stderr
    assert working.is_as_it_was()


def test_sweep_cleans_the_reference_after_a_kill(tmp_path):
    class Stalling(Notes):
        def answer(self, request):
            if request.method == "DELETE" and not self.lock.wait_for(lambda: self.is_free, 0):
                self.lock.notify_all()
                self.lock.wait_for(lambda: self.is_free, hpt.TIME_LIMIT)
                return 503, None
            return super().answer(request)

    with serving(Notes(), Stalling()) as (target, reference):
        reference.is_free = False
        (tmp_path / "api.json").write_text(json.dumps(target.document()))
        where = ["--url", target.base, "--reference", reference.base, "--out", tmp_path / "out"]
        with hpt.child([hpt.PROGRAM, "compare", "--spec", tmp_path / "api.json", *where],
                       env=hpt.environment(), stdout=subprocess.DEVNULL) as process, reference.lock:
            assert reference.lock.wait_for(
                lambda: any(each.method == "DELETE" for each in reference.requests), hpt.TIME_LIMIT)
            process.send_signal(signal.SIGKILL)
            process.wait()
            reference.is_free = True
            reference.lock.notify_all()
        assert reference.notes
        swept = hpt.run("sweep", *where)
    assert swept.status == 0 and "kept " not in swept.stdout.replace("kept,", "")
    assert target.is_as_it_was() and reference.is_as_it_was()


@pytest.mark.parametrize("given, message", [
    ([], "compare needs --reference"),
    (["--reference", "localhost:8081"], "give a base URL such as"),
    (["--reference", "http://127.0.0.1:1"], "give a settings file")])
def test_a_reference_that_is_not_one_is_refused(given, message):
    result = hpt.run("compare", *given)
    assert result.status == 2 and message in result.stderr


def test_the_marqo_machines_compare_two_stacks_each_with_its_own_credentials(tmp_path):
    with hpt.sandbox("--bug", "write-key-is-stored-as-admin") as ours, hpt.sandbox() as theirs:
        services = {name.lower(): {"url": theirs.pop(f"HIPPOTHESIS_{name}_URL")}
                    for name in hpt.SERVICES}
        (tmp_path / "old.json").write_text(json.dumps({"services": services}))
        (tmp_path / "both.yaml").write_text("{learn: false, deadlines: {default: 0.3}}")
        own = {name.replace("_", "_REFERENCE_", 1): value for name, value in theirs.items()}
        result = hpt.run("compare", "--reference", tmp_path / "old.json", "--config",
                         tmp_path / "both.yaml", "--machine", "api-keys", "--steps", 5,
                         "--fail-fast", env=ours | own)
        replayed = [hpt.run("replay", "--sandbox", *bug, result.traces[0]).status
                    for bug in (["--bug", "write-key-is-stored-as-admin"], [])]
    assert "api_key.scope" in signatures(result) and replayed == [1, 0]
    assert hpt.shown(result, ours["HIPPOTHESIS_API_KEY"], theirs["HIPPOTHESIS_API_KEY"]) == []
