"""The Marqo machines against the sandbox, and the saved trace of each bug that they find."""
import json

import pytest

import hpt

TRACES = hpt.SOURCE / "traces"
DOCUMENT = {"_id": "a", "productTitle": "a", "variantImageUrl": "https://img.invalid/a", "price": 0}


def listed(what):
    return [line.split() for line in hpt.run("list", what).stdout.splitlines()]


MACHINES = [words[0] for words in listed("machines")]
BUGS = [words[0] for words in listed("bugs") if words[1] in MACHINES]


def step(rule, *uses, makes=None, branch=None, **args):
    fields = {"rule": rule, "uses": uses, "makes": makes, "branch": branch, "args": args}
    return {name: value for name, value in fields.items() if value}


def replay(folder, machine, steps, *options):
    trace = folder / "trace.json"
    trace.write_text(json.dumps({"format": 1, "machine": machine, "steps": steps}))
    return hpt.run("replay", "--sandbox", *options, trace)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_shows_in_its_trace_as_it_was_saved(bug):
    trace = TRACES / f"{bug}.json"
    result = hpt.run("replay", "--sandbox", "--bug", bug, trace)
    assert result.status == 1
    saved = json.loads(trace.read_text())["divergence"]["signature"]
    assert [finding["signature"] for finding in result.findings] == [saved]


def test_no_trace_diverges_without_its_bug():
    assert len(BUGS) >= 30
    assert hpt.run("replay", "--sandbox", *(TRACES / f"{bug}.json" for bug in BUGS)).status == 0


# A lost connection is retried often enough never to persist, which a 5xx now and then does.
@pytest.mark.parametrize("weather", [[], ["lag", "drop=0.03", "expire=10", "tenant"]])
def test_the_clean_sandbox_gives_no_finding(weather):
    options = [word for kind in weather for word in ("--weather", kind)]
    result = hpt.run("campaign", "--sandbox", "--examples", 3, *options)
    assert (result.status, result.report["leaks"]) == (0, [])
    assert [each["machine"] for each in result.report["machines"] if each["steps"] > 20] == MACHINES


def test_a_step_that_its_hint_would_not_generate_still_replays(tmp_path):
    steps = [step("create_store", makes="shop"),
             step("stock", "shop", documents=[{**DOCUMENT, "color": "red"}]),
             step("stock", "shop", documents=[DOCUMENT]),
             step("get_documents", "shop")]
    assert replay(tmp_path, "documents", steps, "--bug", "replace-keeps-old-fields").status == 1


def test_a_revived_thing_shrinks_to_a_new_one(tmp_path):
    steps = [step("create_key", makes="old", scope="read"), step("revoke_key", "old"),
             step("create_key", makes="other", scope="read"),
             step("create_key_again", "old", scope="read"),
             step("revoke_key", "other"), step("find_key", "old")]
    result = replay(tmp_path, "api-keys", steps, "--bug", "key-delete-takes-the-newest", "--shrink")
    assert [finding["steps"] for finding in result.findings] == [4]


def test_a_write_that_is_lost_after_a_race_is_not_blamed_on_the_race(tmp_path):
    steps = [step("create_store", makes="shop"),
             step("stock", "shop", documents=[DOCUMENT]),
             step("save_view", "shop", branch=1, trigger="a", exclusions=["a"]),
             step("save_view", "shop", branch=2, trigger="b"),
             step("search", "shop", q="a")]
    bug = "exclusions-never-reach-search"
    result = replay(tmp_path, "merchandising", steps, "--bug", bug, "--shrink")
    assert [(each["check"], each["steps"]) for each in result.findings] == [("model", 4)]


def test_a_thing_shrinks_to_one_that_is_made_more_plainly(tmp_path):
    steps = [step("create_index", makes="shop"), step("set_up", "shop"),
             step("fork_and_add", "shop", makes="copy", documents=[DOCUMENT]),
             step("add_config", "copy", query="a"), step("list_configs", "shop")]
    result = replay(tmp_path, "forks", steps, "--bug", "fork-shares-configs", "--shrink")
    rules = [each["rule"] for each in json.loads(result.traces[0].read_text())["steps"]]
    assert rules == ["create_index", "fork", "add_config", "list_configs"]


def test_a_fork_into_a_deleted_name_shrinks_to_a_plain_fork(tmp_path):
    steps = [step("create_index", makes="copy"), step("create_index", makes="shop"),
             step("delete_index", "copy"), step("fork_into_deleted", "shop", "copy"),
             step("add_config", "shop", query="a"), step("list_configs", "copy")]
    result = replay(tmp_path, "forks", steps, "--bug", "fork-shares-configs", "--shrink")
    assert [finding["steps"] for finding in result.findings] == [4]


def test_a_read_through_a_cutover_shrinks_to_a_direct_one(tmp_path):
    steps = [step("create_index", makes="shop"), step("set_up", "shop"),
             step("add_documents", "shop", documents=[DOCUMENT]),
             step("fork", "shop", makes="copy"),
             step("delete_documents", "shop", ids=[DOCUMENT["_id"]]), step("cutover", "copy"),
             step("get_documents", "shop")]
    result = replay(tmp_path, "forks", steps, "--bug", "mirror-skips-deletes", "--shrink")
    rules = [each["rule"] for each in json.loads(result.traces[0].read_text())["steps"]]
    assert "cutover" not in rules and len(rules) == 6


def test_a_revival_with_arguments_shrinks_to_a_create_with_them(tmp_path):
    steps = [step("create_key", makes="key", scope="read"), step("revoke_key", "key"),
             step("create_key_again", "key", scope="read_write"), step("find_key", "key")]
    result = replay(tmp_path, "api-keys", steps, "--bug", "write-key-is-stored-as-admin",
                    "--shrink")
    assert result.findings[0]["steps"] == 2
