"""`sweep` and the ledger. Every test also fails if other people's rows change."""
import datetime
import re

import pytest

import hpt
from notes_service import content, record
from tags_service import NAME, NUMBER, TEXT, WORD, Keeps, ReusesIds, Tags, create, step, takes

NOON, EVENING = "2024-01-01T12:00:00Z", "2024-01-01T18:00:00Z"


def after_leak(stack_of, *steps, **attributes):
    """A stack on which a run has left its tag, which can be deleted now."""
    stack = stack_of(type("Kind", (Keeps,), attributes))
    assert stack.play(*steps, flags=["--disposable"]).report["leaks"]
    stack.tags.refusal = None
    stack.tags.log.clear()
    return stack


def test_a_sweep_exits_1_until_it_has_deleted_what_is_open(stack_of):
    stack = after_leak(stack_of, create())
    assert "found " in stack.run("sweep", "--dry-run").stdout
    assert hpt.run(*stack.words("sweep")[:-2]).status == 0 and stack.tags.log == []
    stack.tags.refusal = 400
    assert stack.run("sweep").status == 1 and stack.ledger
    stack.tags.refusal = None
    assert stack.run("sweep").status == 0
    assert stack.tags.left == list(stack.out.glob("ledger/*")) == []


def test_a_ledgers_url_is_not_followed(stack_of):
    stack = after_leak(stack_of, create())
    other = stack_of(Tags)
    assert "which is not the target" in other.run("sweep").stdout
    assert stack.tags.log == other.tags.log == [] and stack.ledger


@pytest.mark.parametrize("method", ["POST", "PATCH", "DELETE"])
def test_a_sweep_needs_no_document_to_finish_after_a_kill(stack_of, method):
    stack = stack_of(Tags)
    stack.kill_at(method, create(), step("patch", name=NAME + "b"))
    assert stack.tags.left
    assert hpt.run("sweep", "--url", stack.url, "--out", stack.out).status == 0
    assert stack.tags.left == stack.ledger == []


def test_an_instance_that_lost_its_name_just_before_a_kill_is_reported(stack_of):
    stack = stack_of(Tags)
    stack.kill_at("PATCH", create(), step("patch", name="b"))
    assert "nothing shows that this is still the instance" in stack.run("sweep").stdout
    assert stack.tags.left == [{"id": 4, "name": "b"}]


def test_a_create_that_took_a_deleted_id_just_before_a_kill_is_reported(stack_of):
    class Reuses(ReusesIds):
        fields = {"name": WORD}

    stack = stack_of(Reuses)
    stack.kill_at("POST", create(name="a"), step("delete"), create("tag2", name="b"),
                  when={"name": "b"})
    assert stack.tags.left == [{"id": 4, "name": "b"}]
    assert '{"id": 4}: it has the values of a create' in stack.run("sweep").stdout


def timed(self, sent):
    return 201, self.add({**sent, "created_at": NOON})


NAMED = {}, {"name": NAME}
WORDED = {"fields": {"name": WORD}}, {"name": "a"}
COUNTED = {"fields": {"size": NUMBER}}, {"size": 1}
TIMED = {"fields": {"size": NUMBER}, "create": timed}, {"size": 1}


@pytest.mark.parametrize("kind, keys", [
    (NAMED, {}), (WORDED, {"shown": {"name": "a"}}),
    (TIMED, {"shown": {"size": 1}, "created": {"created_at": NOON}})])
def test_an_instance_is_known_by_the_namespace_or_by_its_values(stack_of, kind, keys):
    stack = after_leak(stack_of, create(**kind[1]), **kind[0])
    [entry] = stack.ledger
    assert {key: entry[key] for key in ("shown", "created", "vague") if key in entry} == keys
    assert stack.run("sweep").status == 0 and stack.tags.left == []


@pytest.mark.parametrize("kind, successor", [
    (NAMED, {"name": "a"}), (WORDED, {"name": "b"}), (TIMED, {"size": 1, "created_at": EVENING})])
def test_after_a_reseed_the_id_is_somebody_elses(stack_of, kind, successor):
    stack = after_leak(stack_of, create(**kind[1]), **kind[0])
    stack.tags.add_theirs({**successor, "id": 4})
    assert stack.run("sweep").status == 0 and stack.tags.sent("DELETE") == stack.ledger == []


def test_an_instance_that_numbers_alone_describe_is_swept_only_with_disposable(stack_of):
    stack = after_leak(stack_of, create(**COUNTED[1]), **COUNTED[0])
    assert stack.ledger[0]["vague"]
    result = stack.run("sweep")
    assert result.status == 1 and "LEAKED" in result.stdout and stack.tags.left
    assert stack.run("sweep", "--disposable").status == 0 and stack.tags.left == []


def test_an_address_that_can_be_nobody_elses_is_swept_whatever_it_holds(stack_of):
    stack = after_leak(stack_of, create(), id_schema={"type": "string"},
                       new_id=lambda self, sent: f"9f3c1a7e5b2d4c60{len(self.rows)}")
    assert stack.ledger[0]["unique"]
    stack.tags.left[0]["name"] = "renamed"
    assert stack.run("sweep").status == 0 and stack.tags.left == []


@pytest.mark.parametrize("is_reseeded", [False, True])
def test_a_child_that_nothing_identifies_goes_with_its_parent(stack_of, is_reseeded):
    note = record(id=NUMBER, name=TEXT)
    shown = {"responses": {"200": content(note)}}
    paths = {"/tags/{id}/notes": {"post": {**takes(record(name=TEXT)), **shown}},
             "/tags/{id}/notes/{note}": {"get": shown, "delete": {"responses": {"204": {}}}}}
    child = {"rule": "create_note", "uses": ["tag1"], "args": {"body": {}}, "makes": "note1"}
    stack = after_leak(stack_of, create(), child, more_paths=paths,
                       other=lambda self, method, *_: (400, {}) if method == "DELETE"
                       else (200, {"id": 1}))
    assert len(stack.ledger) == 2
    if is_reseeded:
        stack.tags.add_theirs({"id": 4, "name": "theirs"})
    assert stack.run("sweep").status == 0 and stack.tags.left == stack.ledger == []


def test_a_running_process_has_a_ledger_of_its_own_that_is_not_touched(stack_of):
    stack = after_leak(stack_of, create())
    with stack.held_at("PATCH", create(), step("patch", name="b")):
        texts = [path.read_text() for path in stack.out.glob("ledger/*.jsonl")]
        found = stack.run("sweep", "--dry-run", "--older-than", 0).stdout
    assert [text.splitlines()[0] for text in texts] == ['{"format": 1}'] * 2
    assert '"id": 4,' in found and "1 to delete" in found


def test_an_entry_says_how_to_delete_read_and_list_its_instance(stack_of):
    stack = after_leak(stack_of, create())
    [entry] = stack.ledger
    name, look = stack.tags.left[0]["name"], entry.pop("look")
    assert name[:len("hpt-xxxxxx")] in entry.pop("run")
    assert entry == {"service": "api", "url": stack.url, "operation": "DELETE /tags/{id}",
                     "params": {"id": 4}, "resource": "tag", "named": name}
    assert (look["read"], look["list"], look["id"]) == ("GET /tags/{id}", "GET /tags", 4)


def test_the_marqo_services_are_searched_for_five_kinds_and_not_for_documents():
    with hpt.sandbox() as env:
        log = hpt.run("sweep", "--verbose", env=env).stderr
    listed = set(re.findall(r"GET \S*/([\w-]+)", log))
    assert listed >= {"indexes", "api_keys", "collections", "metrics", "query-configs"}
    assert "documents" not in log


def test_only_a_name_of_ours_that_is_a_day_old_is_swept_by_name(stack_of):
    def collection(name, hours):
        then = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(hours=hours)
        return {"id": name, "createdAt": then.isoformat()}

    def other(self, method, path, sent):
        found = [collection("hpt-old", 25), collection("hpt-new", 23), collection("theirs", 25)]
        return (200, found) if path.endswith("/collections") else (404, {})

    stack = stack_of(type("Kind", (Tags,), {"other": other}))
    hpt.run("sweep", env={"HIPPOTHESIS_SEARCH_PROXY_URL": stack.url, "HIPPOTHESIS_API_KEY": "key"})
    assert stack.tags.sent("DELETE") == ["/api/v1/collections/hpt-old"]
