"""The parts of scripts/field that need no real server."""
import json
import sys
from collections import Counter

import pytest

import hpt

sys.path.insert(0, str(hpt.SOURCE / "scripts"))

from yardstick import judgements, results, traffic  # noqa: E402
from yardstick.api import PAGE, ApiError, pages  # noqa: E402
from yardstick.inventory import Inventory, compare  # noqa: E402
from yardstick.judgements import Judgement  # noqa: E402
from yardstick.targets import TARGETS  # noqa: E402

CRASH = "server_error POST /users 5xx"
ALARM = "model GET /users/{name} 2xx /roles[0]"
VERDICTS = [Judgement("jupyterhub", "server_error * 5xx", "real", "", "it crashes"),
            Judgement("jupyterhub", ALARM, "false", "", "the server owns roles")]


def holding(**users):
    """An inventory of users, each given the ids of its tokens, or None if they cannot be listed."""
    def tokens(ids):
        if ids is None:
            raise ApiError("GET tokens: 500")
        return [{"id": each} for each in ids]

    found = Inventory()
    for user in found.add("user", lambda: [{"name": name} for name in users], "name"):
        found.add("token", lambda: tokens(users[user.id]), "id", parent=user)
    return found


def result(*signatures, status=1, verdicts=VERDICTS, successes=None, aftermath=None,
           **report):
    report = {"findings": [{"signature": each} for each in signatures], "requests": 7, **report}
    return results.Result(TARGETS["jupyterhub"], "campaign", 1, status, report, successes or {},
                          successes or {}, aftermath or compare(holding(), holding(), []),
                          verdicts)


def failures(measured, disposable=False):
    return results.check([measured], measured.judgements, disposable)


def names(instances):
    return sorted(map(str, instances))


def test_a_pattern_covers_whole_signatures_of_its_server_and_only_a_star_is_special():
    assert judgements.judge(VERDICTS, "jupyterhub", CRASH) == VERDICTS[0]
    assert judgements.judge(VERDICTS, "jupyterhub", ALARM) == VERDICTS[1]
    assert not judgements.judge(VERDICTS, "jupyterhub", ALARM + "/name")
    assert not judgements.judge(VERDICTS, "gitea", CRASH)


def test_the_first_judgement_that_covers_a_finding_decides():
    exception = Judgement("jupyterhub", CRASH, "false", "", "not this one")
    assert judgements.judge([exception, *VERDICTS], "jupyterhub", CRASH) == exception


@pytest.mark.parametrize("row", ["gitea,x,maybe,,why", "gitea,x,real,admitted,why",
                                 "gitea,x,false,required,why", "gitea,x,real,,", "gitea,x"])
def test_a_malformed_judgement_is_refused_with_its_line(tmp_path, row):
    (tmp_path / "list.csv").write_text(f"# a comment\n{row}\n")
    with pytest.raises(ValueError, match="list.csv:2: "):
        judgements.load(tmp_path / "list.csv")


def test_every_committed_judgement_and_starter_is_of_a_known_server():
    assert {each.server for each in judgements.load()} <= set(TARGETS)
    assert set(TARGETS) <= {each.stem for each in (hpt.SOURCE / "scripts/servers").iterdir()}


def test_a_listing_is_read_past_its_first_page():
    rows = [{"id": number} for number in range(2 * PAGE)]
    assert list(pages(lambda offset: rows[offset:offset + PAGE])) == rows


def test_what_is_new_is_left_and_a_leak_reports_it_with_its_children():
    aftermath = compare(holding(alice=[1]), holding(alice=[1], a=[2], b=[]),
                        ['api: delete-user {"name": "a"}: it answered 500'])
    assert names(aftermath.left) == ["token: a/2", "user: a", "user: b"]
    assert (names(aftermath.unreported), aftermath.stale) == (["user: b"], [])


def test_a_leak_of_a_child_reports_neither_its_parent_nor_a_namesake():
    aftermath = compare(holding(), holding(a=[2], b=[2]),
                        ['api: delete-user-token {"name": "b", "id": 2}: it answered 500'])
    assert names(aftermath.unreported) == ["token: a/2", "user: a", "user: b"]


@pytest.mark.parametrize("leak", ['api: delete-user {"name": "gone"}: it answered 500',
                                  'api: delete-user-token {"name": "a", "id": 3}: a 500',
                                  "api: delete-group {}: its id is not known"])
def test_a_leak_that_names_nothing_on_the_server_is_stale(leak):
    assert compare(holding(), holding(a=[500], name=[]), [leak]).stale == [leak]


def test_a_leak_without_an_id_reports_nothing_but_may_be_true():
    aftermath = compare(holding(), holding(a=[]), ["api: delete-user {}: its id is not known"])
    assert (names(aftermath.unreported), aftermath.stale) == (["user: a"], [])


def test_an_earlier_row_that_changes_or_vanishes_is_harmed():
    after = holding(alice=[])
    after.instances["user", "alice"].row["admin"] = True
    assert compare(holding(alice=[1]), after, []).harmed == [
        "user: alice changed in admin", "token: alice/1 vanished"]


def test_a_listing_that_fails_shows_neither_harm_nor_a_stale_leak():
    aftermath = compare(holding(alice=[1]), holding(alice=None), ['api: delete-token {"id": 2}: x'])
    assert (aftermath.harmed, aftermath.stale, aftermath.untouched) == ([], [], False)


def test_only_a_2xx_reaches_an_operation_and_a_literal_path_beats_a_template():
    log = """api GET http://h/v1/users/me: 200, 1.0 ms
        api GET http://h/v1/users/a%2Fb?next=/x: 204, 1.0 ms
        api GET http://h/v1/users/b: 200, 1.0 ms
        api POST http://h/v1/users: 403, 200.0 ms"""
    requests = traffic.successes(log, "http://h/v1",
                                 ["GET /users/{id}", "GET /users/me", "POST /users"])
    assert Counter(filter(None, requests)) == {"GET /users/me": 1, "GET /users/{id}": 2}
    assert traffic.first_successes([None, "a", "b", "a"]) == {"a": 2, "b": 3}


def test_the_requests_to_reach_a_share_count_only_allowed_operations():
    measured = result(successes={"GET /users": 9, "GET /info": 1, "GET /groups": 4})
    assert [measured.requests_to_reach(count / 18) for count in (1, 2, 3)] == [4, 9, None]


def test_a_kept_result_is_judged_again_by_the_list_of_the_day(tmp_path):
    measured = result(CRASH, verdicts=[], aftermath=compare(holding(), holding(a=[]), []))
    measured.save(tmp_path)
    (tmp_path / "report.json").write_text(json.dumps(measured.report))
    again = results.load(tmp_path, VERDICTS)
    assert (again.count("real"), again.aftermath) == (1, measured.aftermath)


def test_the_table_counts_verdicts_operations_and_leftovers():
    successes = {"POST /users": 4, "GET /users": 9}
    aftermath = compare(holding(alice=[], bob=[]), holding(bob=None, a=[]), [])
    lines = results.table([result(CRASH, ALARM, "new", "newer", successes=successes,
                                  aftermath=aftermath)]).splitlines()
    head, _, row = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    assert dict(zip(head, row)) == dict(
        server="jupyterhub", command="campaign", seed="1", exit="1", reached="2/18", requests="7",
        learning="?", **{"to 90%": "-"}, questions="0",
        real="1", false="1", unjudged="2", created="4", left="1+", unreported="1", stale="0",
        harmed="1")
    assert len({len(line) for line in lines}) == 1


def test_the_table_of_laws_adds_up_the_campaigns_of_a_server():
    def laws(resources, checks):
        return {"a": {"resources": resources, "checks": checks},
                "b": {"resources": [], "checks": 0}}

    text = results.law_table([result(laws=laws(["user"], 2)), result(),
                              result(laws=laws(["user", "group"], 3))])
    head, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")]
                      for line in text.splitlines())
    assert [head, *rows] == [["law", "jupyterhub"], ["a", "5 on 2"], ["b", "-"]]
    assert results.law_table([result()]) == ""


def test_the_check_passes_real_findings_and_admitted_false_ones():
    admitted = Judgement("jupyterhub", ALARM, "false", "admitted", "known")
    assert failures(result(CRASH, ALARM, verdicts=[admitted, *VERDICTS])) == []


@pytest.mark.parametrize("measured, reason", [
    (result("new"), "not yet judged: new"),
    (result(ALARM), "a false alarm"),
    (result(status=-11), "exit campaign -11"),
    (result(status=3), "exit campaign 3"),
    (result(interrupted=True), "ran out of time"),
    (result(operations=[{"operation": "POST /shutdown", "requests": 1}]), "outside the allow-list"),
    (result(verdicts=[Judgement("jupyterhub", CRASH, "real", "required", "x")]), "no longer found"),
])
def test_the_check_fails_with_a_reason(measured, reason):
    (failure,) = failures(measured)
    assert reason in failure


def test_the_list_can_admit_a_command_that_gives_up():
    admitted = Judgement("jupyterhub", "exit campaign 2", "false", "admitted", "known")
    assert failures(result(status=2, verdicts=[admitted])) == []


def test_harm_fails_the_check_unless_the_server_is_disposable():
    measured = result(aftermath=compare(holding(alice=[]), holding(), []))
    assert failures(measured) and not failures(measured, disposable=True)


def test_a_server_whose_document_is_absent_is_skipped_with_the_fix(tmp_path):
    done = hpt.run("--program", sys.executable, "alertmanager", env={"HPT_SHARED": tmp_path},
                   program=hpt.SOURCE / "scripts/field")
    assert done.status == 3 and "Set HPT_SHARED" in done.stderr
