"""A campaign on a stack that bills its indexes and differs from the catalog, in another process."""
import json
import time

import pytest
import yaml

import hpt
from relay import page, relayed

SHORT = ["--examples", 2]
# The sandbox's switch, and what is to be learned from it if that has another name or value.
DIFFERENCES = {
    "settings-record=stores": None, "duplicate-config=replaces": None, "config-update=merges": None,
    "settings-update=merges": None, "default-quote-mode=no_quotes": None,
    "last-page=may-be-empty": None, "delete-missing-config=succeeds": None,
    "delete-missing-index=succeeds": None, "duplicate-key-name=allowed": None,
    "deleted-alias-target=kept": None, "fork-copies-configs=no": None,
    "fork-copies-merchandising=yes": None, "fork-aliases=listed": None,
    "abort-after-cutover=accepted": None, "forks-of-deleted=kept": None,
    "import-configs=added": None, "patch-of-missing=creates": None, "filter-case=exact": None,
    "trigger-spelling=exact": None, "config-order=by-query": "config-order=any",
}


def stating(folder, **assumptions):
    file = folder / "stated.yaml"
    file.write_text(json.dumps({"assumptions": {name.replace("_", "-"): value
                                                for name, value in assumptions.items()}}))
    return ["--config", file]


@pytest.fixture(scope="module")
def learned():
    with hpt.sandbox() as env:
        return hpt.run("learn", env=env).out / "learned.yaml"


def test_every_rule_succeeds_within_thirty_of_the_smallest_indexes():
    with hpt.sandbox() as env:
        result = hpt.run("campaign", "--examples", 5, env=env)
        bill = page(env, "creations")
        assert page(env, "leftovers") == []
    assert result.status == 0
    assert result.stdout.startswith("This run creates at most 30 indexes of the smallest size")
    assert bill["indexes"] == result.report["creations"] <= 30 and bill["larger"] == 0
    rules = [rule for each in result.report["machines"] for rule in each["rules"]]
    # These need two leased indexes with configs, which few runs have.
    assert {each["rule"] for each in rules} - {each["rule"] for each in rules if each["succeeded"]
                                               } <= {"get_foreign_config", "delete_foreign_config"}


@pytest.mark.parametrize("budget", [0, 1, 7])
def test_a_small_budget_holds_and_names_what_it_left_out(budget):
    with hpt.sandbox() as env:
        result = hpt.run("campaign", "--max-creates", budget, *SHORT, env=env)
        assert page(env, "creations")["indexes"] <= budget
    assert not result.findings and "--max-creates is used up" in result.stdout


@pytest.mark.parametrize("command", ["campaign", "learn"])
def test_a_dry_run_says_the_cost_and_sends_nothing(command):
    with hpt.sandbox() as env:
        result = hpt.run(command, "--dry-run", env=env)
        assert page(env, "creations")["requests"] == 0
    assert result.status == 0 and "if a creation takes 20 s" in result.stdout


def test_learning_finds_each_difference_with_three_indexes_and_a_campaign_agrees():
    with hpt.sandbox("--dialect", ",".join(DIFFERENCES)) as env:
        result = hpt.run("learn", env=env)
        assert page(env, "creations")["indexes"] == 3 and page(env, "leftovers") == []
        file = result.out / "learned.yaml"
        campaign = hpt.run("campaign", "--config", file, "--max-creates", 11, *SHORT, env=env)
    settled = yaml.safe_load(file.read_text())["assumptions"]
    assert {f"{name}={value}" for name, value in settled.items()} >= {
        other or switch for switch, other in DIFFERENCES.items()}
    assert (campaign.status, campaign.report["questions"]) == (0, [])
    assert not campaign.report.get("learning")


@pytest.mark.parametrize("number", [2, 3])
def test_a_random_dialect_gives_no_finding_with_no_settings(number):
    with hpt.sandbox("--dialect", f"random={number}") as env:
        result = hpt.run("campaign", "--max-creates", 12, *SHORT, env=env)
        assert page(env, "leftovers") == []
    assert (result.status, result.report["questions"]) == (0, [])


def test_once_it_is_committed_a_change_of_behaviour_is_a_finding_whose_trace_needs_no_settings(
        tmp_path):
    given = stating(tmp_path, duplicate_config="replaces")
    with hpt.sandbox() as env:
        result = hpt.run("campaign", "--machine", "query-configs", "--fail-fast", *given, env=env)
        assert result.status == 1 and hpt.run("replay", result.traces[0], env=env).status == 1
    with hpt.sandbox("--dialect", "duplicate-config=replaces") as env:
        assert hpt.run("replay", result.traces[0], env=env).status == 0


@pytest.mark.parametrize("dialect", ["catalog", "duplicate-config=replaces"])
def test_what_is_unknown_is_not_checked(tmp_path, dialect):
    with hpt.sandbox("--dialect", dialect) as env:
        assert hpt.run("campaign", "--machine", "query-configs", "--max-creates", 8, "--examples",
                       10, *stating(tmp_path, duplicate_config="unknown"), env=env).status == 0


def test_a_bug_in_forks_is_found_and_shrunk_within_the_budget(learned):
    with hpt.sandbox("--bug", "fork-shares-configs") as env:
        result = hpt.run("campaign", "--config", learned, "--fail-fast", *SHORT, env=env)
        assert page(env, "leftovers") == []
    assert result.findings[0]["steps"] <= 5 and result.findings[0]["shrink_creations"] <= 10


def test_a_finding_on_a_leased_index_replays_on_a_new_one(learned):
    with hpt.sandbox("--bug", "next-page-skips-a-config") as env:
        result = hpt.run("campaign", "--config", learned, "--machine", "query-configs",
                         "--max-creates", 2, "--fail-fast", env=env)
        assert result.findings[0]["shrink_creations"] == 1
        assert hpt.run("replay", result.traces[0], env=env).status == 1


def test_a_machine_whose_main_rule_never_succeeded_has_not_passed(learned):
    with hpt.sandbox() as env:
        result = hpt.run("campaign", "--config", learned, "--machine", "forks", "--max-creates", 2,
                         *SHORT, env=env)
    assert result.status == 3 and "main rule" in result.stderr


def test_each_assumption_is_listed_with_its_evidence_and_what_the_settings_state(tmp_path):
    text = hpt.run("list", "assumptions", *stating(tmp_path, fork_copies_configs="no")).stdout
    assert "fork-copies-configs: no (stated in the settings)" in text
    assert text.count("  evidence  ") == text.count("  about  ") > 30


@pytest.mark.parametrize("wrong, words", [({"fork_copies_configs": "maybe"}, "yes, no or unknown"),
                                          ({"forks": "no"}, "list assumptions")])
def test_an_assumption_that_there_is_not_is_refused(tmp_path, wrong, words):
    result = hpt.run("campaign", "--sandbox", *stating(tmp_path, **wrong))
    assert result.status == 2 and words in result.stderr


def each_object(value):
    if isinstance(value, dict):
        yield value
    for member in value.values() if isinstance(value, dict) else value:
        if isinstance(member, (dict, list)):
            yield from each_object(member)


def order_and_trim(_, __, shown):
    for each in each_object(shown):
        if "trigger" in each:
            each.update(trigger=each["trigger"].strip(), exclusions=sorted({*each["exclusions"]}))
        if "groups" in each:
            each["groups"] = [sorted(word.strip() for word in group) for group in each["groups"]]


def fill_in_profiles(_, __, shown):
    for each in each_object(shown):
        if "profile_id" in each:
            each["search_config"].setdefault("limit", 7)


def cut_into_pages(path, _, shown):
    if "/views" in path and "results" in shown:
        number = int(path.partition("page=")[2] or 0)
        more = shown["results"][number + 1:]
        shown.update(results=shown["results"][number:number + 1],
                     next=f"?page={number + 1}" if more else None)


SAVED = {}


def list_profiles_late(path, sent, shown):
    index = path.partition("/profiles")[0]
    if sent and "profile_id" in shown:
        SAVED[index, shown["profile_id"]] = time.monotonic()
    if path.endswith("/profiles") and "items" in shown:
        shown["items"] = [each for each in shown["items"]
                          if time.monotonic() > SAVED.get((index, each["profile_id"]), 0) + 0.05]


def cut_over_slowly(path, _, shown):
    if path.endswith("/cutover") and shown.get("status") == "CUT_OVER":
        shown["status"] = "CUTTING_OVER"


@pytest.mark.parametrize("service, edit, machine, creates", [
    ("CONTROLLER", order_and_trim, "merchandising", 4),
    ("CONTROLLER", cut_into_pages, "merchandising", 4),
    ("ADMIN_LAMBDA", fill_in_profiles, "settings", 4),
    ("ADMIN_LAMBDA", list_profiles_late, "settings", 4),
    ("ADMIN_LAMBDA", cut_over_slowly, "choreography", 8)])
def test_a_sane_difference_that_the_sandbox_lacks_gives_no_finding(
        service, edit, machine, creates):
    with hpt.sandbox() as stack, relayed(stack, service, edit, reads_too=True) as env:
        result = hpt.run("campaign", "--machine", machine, "--max-creates", creates, *SHORT,
                         env=env)
    assert (result.status, result.report["questions"]) == (0, [])


def test_what_fits_no_alternative_is_a_question_and_becomes_unknown():
    def stamp_blocks(_, __, shown):
        for each in each_object(shown):
            if each.get("collections_config") == {"b": 1}:
                each["collections_config"]["revision"] = 2

    with hpt.sandbox() as stack, relayed(stack, "ADMIN_LAMBDA", stamp_blocks, True) as env:
        result = hpt.run("learn", env=env)
    [question] = result.report["questions"]
    assert yaml.safe_load(question["accept"]) == {"assumptions": {"settings-update": "unknown"}}
    settled = yaml.safe_load((result.out / "learned.yaml").read_text())["assumptions"]
    assert (result.status, settled["settings-update"]) == (0, "unknown")
