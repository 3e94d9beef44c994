"""What a run made is deleted, or reported. Every test also fails if other people's rows change."""
import json
import re
import signal
import time

import pytest

import hpt
from notes_service import content, record
from tags_service import LOST, NAME, NUMBER, TEXT, WORD, Keeps, Tags, Unnamed, create, step, takes

# With this, no extra instances are made to see whether ids are reused.
PLAIN = ["--disposable"]


def is_clean(stack, result):
    tags = stack.tags
    return tags.sent("DELETE") and tags.left == result.report["leaks"] == stack.ledger == []


def creates(count, **body):
    return [create(f"tag{n}", **body or {"name": f"{NAME}{n}"}) for n in range(1, count + 1)]


def test_a_create_is_in_the_ledger_before_it_is_sent(stack_of):
    stack = stack_of(Tags)
    with stack.held_at("POST", create()):
        [entry] = stack.ledger
    assert entry["named"] == stack.tags.log[1][2]["name"] and "find" in entry


@pytest.mark.parametrize("read", [None, (200, {"id": 4, "name": "wrong"}), (500, {})])
def test_instances_are_deleted_newest_first_however_the_run_ends(stack_of, read):
    class Reads(Tags):
        def read(self, key):
            return read if read and len(self.left) == 3 and key == "4" else super().read(key)

    stack = stack_of(Reads)
    result = stack.play(*creates(3), step("read"), flags=PLAIN)
    assert result.status == bool(read) and is_clean(stack, result)
    assert stack.tags.sent("DELETE")[:3] == ["/tags/6", "/tags/5", "/tags/4"]


def test_a_refused_delete_is_sent_again_once_others_have_gone(stack_of):
    class OldestFirst(Tags):
        def delete(self, key):
            return super().delete(key) if self.rows.get(key) is self.left[0] else (400, {})

    stack = stack_of(OldestFirst)
    assert is_clean(stack, stack.play(*creates(3), flags=PLAIN))


@pytest.mark.parametrize("status", [409, 423])
def test_a_busy_instance_is_waited_for(stack_of, status):
    class Busy(Tags):
        def delete(self, key):
            return super().delete(key) if len(self.sent("DELETE")) > 3 else (status, {})

    stack = stack_of(Busy)
    stack.deadlines["cleanup"] = 60
    assert is_clean(stack, stack.play(create(), flags=PLAIN))


def test_a_lasting_conflict_is_waited_for_once_for_each_resource(stack_of):
    stack = stack_of(Keeps)
    stack.tags.refusal = 409
    result = stack.play(*creates(3), flags=PLAIN)
    tries = [stack.tags.sent("DELETE").count(f"/tags/{id}") for id in (6, 5, 4)]
    assert len(result.report["leaks"]) == 3 and tries[0] > tries[1] == tries[2]


@pytest.mark.parametrize("lacks", [["list"], ["read"]])
@pytest.mark.parametrize("status, removes", [(204, False), (404, False), (400, True), (500, True)])
def test_a_read_or_a_list_says_what_is_gone_whatever_the_delete_answered(stack_of, lacks, status,
                                                                         removes):
    class Lies(Tags):
        def delete(self, key):
            if removes:
                self.rows.pop(key, None)
            return status, None

    Lies.lacks = lacks
    stack = stack_of(Lies)
    result = stack.play(create(), flags=PLAIN)
    assert len(result.report["leaks"]) == len(stack.tags.left) == (not removes)


@pytest.mark.parametrize("mark", [{"deleted_at": "2024-01-01T00:00:00Z"}, {"active": False}, {}])
def test_an_instance_that_is_marked_as_deleted_or_off_its_list_is_gone(stack_of, mark):
    class Soft(Tags):
        def create(self, sent):
            return 201, self.add({**sent, "active": True})

        def delete(self, key):
            self.rows[key].update(mark)
            return 204, None

        def list(self, query):
            return 200, [*(self.rows if mark or not self.sent("DELETE") else self.theirs).values()]

    stack = stack_of(Soft)
    assert stack.play(create(), flags=PLAIN).report["leaks"] == [] and stack.tags.sent("DELETE")


class Paged(Tags):
    def list_operation(self, tag):
        return {"parameters": [{"name": name, "in": "query", "schema": NUMBER}
                               for name in ("offset", "limit")], **super().list_operation(tag)}

    def list(self, query):
        start = int(query.get("offset", 0))
        return 200, [*self.rows.values()][start:start + min(int(query.get("limit", 2)), 2)]


def spoiling(kind, response, times=1):
    """A kind whose first creates are carried out, and then get this response."""
    class Spoils(kind):
        def create(self, sent):
            made = super().create(sent)
            return response if len(self.sent("POST")) <= times else made

    return Spoils


@pytest.mark.parametrize("response", [(400, {}), (403, {}), (404, {}), (409, {}), (303, None),
                                      (201, {}), (201, {"id": 99})])
def test_what_a_refused_create_or_one_without_its_id_made_is_found_on_any_page(stack_of, response):
    stack = stack_of(spoiling(Paged, response))
    assert is_clean(stack, stack.play(create(), flags=PLAIN))


@pytest.mark.parametrize("flags", [[], PLAIN])
@pytest.mark.parametrize("response, times", [(LOST, 1), (LOST, 3), (LOST, 99), ((500, {}), 1),
                                             ((500, {}), 99)])
def test_every_twin_of_a_create_that_was_sent_again_is_deleted(stack_of, response, times, flags):
    stack = stack_of(spoiling(Paged, response, times))
    result = stack.play(create(), flags=flags)
    first, second = [sent for method, _, sent in stack.tags.log if method == "POST"][:2]
    assert first == second and is_clean(stack, result)


@pytest.mark.parametrize("response", [LOST, (400, {})])
def test_what_merely_has_the_values_that_were_sent_is_never_deleted(stack_of, response):
    stack = stack_of(spoiling(Unnamed, response))
    [leak] = stack.play(create(name="a")).report["leaks"]
    assert '{"id": 4}' in leak and "nothing proves that this run made it" in leak
    [entry] = stack.ledger
    assert entry["suspected"] and stack.run("sweep", "--disposable").status == 1
    assert stack.tags.left == [{"id": 4, "name": "a"}]


@pytest.mark.parametrize("response, leaks", [(LOST, 1), ((400, {}), 0)])
def test_with_no_list_a_lost_create_is_reported_and_a_refused_one_is_not(stack_of, response, leaks):
    stack = stack_of(type("Kind", (spoiling(Tags, response),), {"lacks": ["list"]}))
    result = stack.play(create())
    assert len(stack.tags.left) == 1
    assert [stack.tags.left[0]["name"] in line for line in result.report["leaks"]] == [True] * leaks


def test_somebody_elses_instance_with_the_values_of_a_refused_create_is_reported(stack_of):
    class Beaten(Unnamed):
        def create(self, sent):
            return 409, {"existing": self.add_theirs(sent)["id"]}

    [leak] = stack_of(Beaten).play(create(name="a")).report["leaks"]
    assert '{"id": 4}' in leak and "left alone" in leak


def test_other_peoples_new_rows_are_not_suspected_of_a_lost_create_that_was_invalid(stack_of):
    class Busy(Unnamed):
        def create(self, sent):
            self.add_theirs({"name": "theirs"})
            return LOST

    stack = stack_of(Busy)
    assert stack.play(create(colour="a")).report["leaks"] == [] and stack.tags.sent("POST")


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_twin_without_a_name_is_deleted_if_it_lies_under_an_instance_of_ours(stack_of, is_killed):
    note = record(id=NUMBER, size=NUMBER)

    class Holds(Tags):
        more_paths = {
            "/tags/{id}/notes": {
                "post": {**takes(record(size=NUMBER)), "responses": {"201": content(note)}},
                "get": {"responses": {"200": content({"type": "array", "items": note})}}},
            "/tags/{id}/notes/{note}": {"delete": {"responses": {"204": {}}}}}
        notes = ()

        def other(self, method, path, sent):
            if method == "POST":
                self.notes += ({**sent, "id": len(self.notes) + 1},)
                return (201, self.notes[-1]) if self.notes[1:] else LOST
            if method == "DELETE":
                self.notes = [each for each in self.notes if not path.endswith(f"/{each['id']}")]
            return (200, self.notes) if method == "GET" else (204, None)

        def delete(self, key):
            return (409, {}) if self.notes else super().delete(key)

    stack = stack_of(Holds)
    steps = create(), {"rule": "create_note", "uses": ["tag1"], "makes": "note1",
                       "args": {"body": {"size": 1}}}
    if is_killed:
        stack.kill_at("POST", *steps, when={"size": 1})
    result = stack.run("sweep") if is_killed else stack.play(*steps)
    assert "/tags/4/notes/1" in stack.tags.sent("DELETE")
    assert stack.tags.left == stack.ledger == [] and "LEAKED" not in result.stdout


def test_a_marked_instance_whose_delete_was_lost_is_not_taken_for_renamed(stack_of):
    class Marks(Tags):
        fields, id_schema = {"id": TEXT, "name": TEXT}, TEXT

        def delete(self, key):
            was_there = not self.rows[key].get("deleted")
            self.rows[key]["deleted"] = True
            return LOST if was_there else (404, {})

    stack = stack_of(Marks)
    result = stack.play(create(id=NAME), step("patch", name="b"), step("delete"), step("read"))
    assert stack.tags.left[0]["deleted"] and result.report["leaks"] == []


def test_an_update_that_shows_at_the_old_address_is_not_taken_for_a_rename(stack_of):
    class Expires(Tags):
        fields = {"id": WORD, "name": TEXT}
        id_schema, reads = WORD, 0

        def read(self, key):
            self.reads += bool(self.sent("PATCH"))
            if self.reads > 2:
                self.rows.pop(key, None)
            return super().read(key)

    stack = stack_of(Expires)
    result = stack.play(create(id="pink", name=NAME), step("patch", name="b"), step("read"))
    assert stack.tags.sent("PATCH") and stack.tags.left == result.report["leaks"] == []


class Later(Tags):
    """Takes a create on, and carries it out after `delay` further requests."""
    create_statuses = ["202"]
    delay, waiting, locates = 4, None, False

    def create(self, sent):
        self.waiting, self.due = sent, len(self.log) + self.delay
        return 202, None, {"Location": "/tags/4"} if self.locates else {}

    def respond(self, *request):
        if self.waiting and len(self.log) >= self.due:
            self.add(self.waiting)
            self.waiting = None
        return super().respond(*request)


@pytest.mark.parametrize("locates", [False, True])
def test_a_create_that_is_taken_on_for_later_is_waited_for(stack_of, locates):
    stack = stack_of(type("Kind", (Later,), {"locates": locates}))
    stack.deadlines["cleanup"] = 60
    assert is_clean(stack, stack.play(create(), flags=PLAIN))


@pytest.mark.parametrize("locates", [False, True])
def test_one_that_has_not_appeared_by_the_deadline_is_reported_and_swept(stack_of, locates):
    stack = stack_of(type("Kind", (Later,), {"locates": locates, "delay": 1000}))
    leaks = stack.play(create(), flags=PLAIN).report["leaks"]
    assert leaks and all("has not appeared yet" in line for line in leaks)
    stack.tags.due = 0
    assert stack.run("sweep").status == 0 and stack.tags.sent("DELETE") == ["/tags/4"]


@pytest.mark.parametrize("response, settings", [(LOST, {}), ((500, {}), {"lag": 60})])
def test_a_list_gets_time_to_show_a_lost_create(stack_of, response, settings):
    stack = stack_of(type("Kind", (spoiling(Later, response, 99),), {"settings": settings}))
    stack.deadlines["cleanup"] = 60
    assert is_clean(stack, stack.play(create(), flags=PLAIN))


@pytest.mark.parametrize("settings, waits", [({}, [True, True, False]), ({"lag": 1}, [True] * 3)])
def test_after_two_waits_in_vain_only_a_lag_is_waited_for(stack_of, settings, waits):
    stack = stack_of(type("Kind", (Tags,), {"create": lambda *_: LOST, "settings": settings}))
    stack.explore("stateless", "--include", "^POST", *PLAIN)
    # A run sends its create four times. Then a list may test the service, and one searches.
    runs = re.findall("(?:PG?){3}P(G+)", "".join(method[0] for method, _, _ in stack.tags.log))
    assert [len(lists) > 2 for lists in runs[:3]] == waits


def test_a_list_that_still_shows_a_deleted_instance_does_not_lead_to_its_successor(stack_of):
    class Stale(Tags):
        stale = ()

        def create(self, sent):
            return (400, {}) if sent["name"].endswith("b") else super().create(sent)

        def delete(self, key):
            self.stale += (self.rows[key],)
            self.add_theirs({"id": int(key), "name": "theirs"})
            return 204, None

        def list(self, query):
            return 200, [*self.stale] + super().list(query)[1][:3]

    stack = stack_of(Stale)
    result = stack.play(create(), step("delete"), create("tag2", name=NAME + "b"))
    assert stack.tags.sent("DELETE").count("/tags/4") == 1 and result.report["leaks"] == []


@pytest.mark.parametrize("body, location", [
    (lambda row: {"id": 1, "result": row}, None), (lambda row: {"id": 1}, "/tags/4"),
    (lambda row: None, "4"), (lambda row: None, "tags/4")])
def test_the_id_is_not_an_envelopes_and_its_location_may_be_relative(stack_of, body, location):
    class Unlisted(Tags):
        lacks = ["list"]

        def create(self, sent):
            return 201, body(super().create(sent)[1]), {"Location": location} if location else {}

    stack = stack_of(Unlisted)
    assert is_clean(stack, stack.play(create(), flags=PLAIN))


@pytest.mark.parametrize("schema, names", [(TEXT, [NAME, NAME + "b", "c"]), (NUMBER, [1, 2, 3])])
def test_an_instance_that_a_write_brought_back_is_deleted_again(stack_of, schema, names):
    def put(self, key, sent):
        return 200, self.add({**sent, "id": int(key)})

    stack = stack_of(type("Kind", (Tags,), {"put": put, "fields": {"name": schema}}))
    result = stack.play(create(name=names[0]), step("delete"), create("tag2", name=names[1]),
                        step("replace", name=names[2]))
    assert stack.tags.sent("PUT") == ["/tags/4"] and is_clean(stack, result)


class Versions(Tags):
    """A write makes a new instance beside the one that it names."""
    more_paths = {"/tags/{id}/split": {"post": {"responses": {"201": {}}}}}

    def put(self, key, sent):
        return 200, self.add(sent)

    def other(self, method, path, sent):
        self.add({"name": self.rows[path.split("/")[2]]["name"] + " (2)"})
        return 201, None


@pytest.mark.parametrize("write", [step("replace", name=NAME + "b"),
                                   {"rule": "tag_split", "uses": ["tag1"]}])
def test_what_a_write_says_that_it_made_is_looked_for(stack_of, write):
    stack = stack_of(Versions)
    result = stack.play(create(), step("read"), write, flags=PLAIN)
    assert stack.tags.last_id > 4 and is_clean(stack, result)


@pytest.mark.parametrize("command", ["stateless", "campaign", "audit"])
def test_a_put_that_creates_at_any_id_leaves_nothing(stack_of, command):
    class PutCreates(Tags):
        def put(self, key, sent):
            if key in self.rows:
                return super().put(key, sent)
            return 201, self.add({"id": int(key), "name": sent.get("name")})

    stack = stack_of(PutCreates)
    assert is_clean(stack, stack.explore(command))


def test_a_leak_is_printed_with_its_reason_and_stays_in_the_ledger(stack_of):
    stack = stack_of(Keeps)
    result = stack.play(create(), flags=PLAIN)
    [leak], [entry] = result.report["leaks"], stack.ledger
    assert leak.endswith(": it answered 400") and f"LEAKED     {leak}" in result.stdout
    assert (entry["operation"], entry["params"]) == ("DELETE /tags/{id}", {"id": 4})
    assert result.status == 0
    assert stack.play(create(), flags=[*PLAIN, "--fail-on", "leaks"]).status == 1


def test_a_leak_that_can_be_deleted_by_the_end_of_the_command_is_none(stack_of):
    class Relents(Tags):
        def delete(self, key):
            return super().delete(key) if len(self.sent("POST")) > 1 else (400, {})

    stack = stack_of(Relents)
    result = stack.explore("stateless", "--include", "^POST", "--disposable")
    assert stack.tags.sent("DELETE")[0] == stack.tags.sent("DELETE")[-1] and is_clean(stack, result)


@pytest.mark.parametrize("kind", [Keeps, spoiling(Unnamed, (400, {}), 99),
                                  spoiling(Keeps, (500, {}), 99)])
def test_after_two_leaks_no_more_are_made_without_disposable(stack_of, kind):
    stack = stack_of(kind)
    result = stack.explore("stateless", "--include", "^POST", "--examples", 8)
    assert len(stack.tags.left) == len(result.report["leaks"]) == 2
    stack.explore("stateless", "--include", "^POST", "--examples", 8, "--disposable")
    assert len(stack.tags.left) > 4


def test_what_nothing_deletes_is_made_only_with_disposable_and_is_then_a_leak(stack_of):
    stack = stack_of(type("Kind", (Tags,), {"lacks": ["delete"]}))
    stack.play(create())
    assert stack.tags.left == []
    [leak] = stack.play(create(), flags=PLAIN).report["leaks"]
    assert stack.tags.left[0]["name"] in leak and "no operation deletes it" in leak
    assert stack.ledger == []


def test_what_an_operation_of_no_resource_says_that_it_made_is_a_leak(stack_of):
    class Imports(Tags):
        more_paths = {"/import": {"post": {"responses": {"201": {}}}}}

        def other(self, method, path, sent):
            return 201, [{"id": 71}, {"id": 72}]

    result = stack_of(Imports).explore("stateless", "--include", "import", "--examples", 1, *PLAIN)
    assert [("71" in line, "72" in line) for line in result.report["leaks"]] == [(True, False),
                                                                                 (False, True)]


def test_a_replay_notices_no_side_effect(stack_of):
    class Audits(Tags):
        def create(self, sent):
            self.add({"name": "side effect"})
            return super().create(sent)

    stack = stack_of(Audits)
    assert stack.play(create(), flags=PLAIN).report["leaks"] == []
    assert stack.tags.left == [{"id": 4, "name": "side effect"}]


def signalled(process, number):
    process.send_signal(number)
    assert any(b"cleaning up" in line for line in process.stderr)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_at_the_next_step_cleans_up_and_reports(stack_of, number):
    stack = stack_of(Tags)
    steps = create(), step("patch", name="b"), step("replace", name="c")
    with stack.held_at("PATCH", *steps) as run:
        signalled(run, number)
        run.release()
        assert run.wait(hpt.TIME_LIMIT) == 128 + number
    assert json.loads((stack.out / "report.json").read_text())["interrupted"]
    assert stack.tags.sent("PUT") == stack.tags.left == stack.ledger == []


def test_findings_decide_the_exit_status_of_a_run_that_a_signal_stopped(stack_of):
    stack = stack_of(type("Kind", (Tags,), {"put": lambda *request: (500, {})}))
    failing = stack.trace([create(), step("replace", name="c")]).rename(stack.folder / "first.json")
    with stack.held_at("PATCH", create(), step("patch", name="b"), first=[failing]) as run:
        signalled(run, signal.SIGTERM)
        run.release()
        assert run.wait(hpt.TIME_LIMIT) == 1


def test_a_second_sigint_quits_at_once(stack_of):
    stack = stack_of(Tags)
    with stack.held_at("PATCH", create(), step("patch", name="b")) as run:
        signalled(run, signal.SIGINT)
        first = time.monotonic()
        while run.poll() is None and time.monotonic() < first + 20:
            run.send_signal(signal.SIGINT)
            time.sleep(0.05)
        assert run.poll() == 128 + signal.SIGINT and time.monotonic() > first + 0.5
    assert stack.tags.left and stack.ledger
