"""What counts as ours. Every test also fails if a row of other people's changes."""
import itertools
import re
import uuid

import pytest

from notes_service import content, record
from tags_service import (LOST, NAME, NUMBER, TEXT, WORD, ReusesIds, Tags, Unnamed, create, step,
                          takes)

NAMESPACE = r"hpt-[a-z0-9]{7}-"


def writes(stack):
    return [f"{method} {path}" for method, path, _ in stack.tags.log if method != "GET"]


@pytest.mark.parametrize("fields, marked", [({"name": TEXT}, "name"),
                                            ({"name": WORD, "note": TEXT}, "note")])
def test_the_name_or_else_another_text_begins_with_the_namespace(stack_of, fields, marked):
    stack = stack_of(type("Kind", (Tags,), {"fields": fields}))
    stack.explore("stateless", "--include", "^POST")
    bodies = [sent for method, _, sent in stack.tags.log if method == "POST"]
    assert bodies and all(re.match(NAMESPACE, sent[marked]) for sent in bodies)


def test_every_run_has_another_namespace_also_while_shrinking(stack_of):
    class Ignores(Tags):
        def patch(self, key, sent):
            return self.read(key)

    stack = stack_of(Ignores)
    stack.play(create(), step("read"), step("patch", name="b"), step("read"), flags=["--shrink"])
    names = [sent["name"][:len("hpt-xxxxxx")] for method, _, sent in stack.tags.log
             if method == "POST"]
    # The runs are told apart by their one patch, which nothing repeats.
    assert len(set(names)) >= len(stack.tags.sent("PATCH")) > 3


class GetsOrCreates:
    """Takes any name for that of the first tag, and says 201 all the same."""

    def create(self, sent):
        return 201, next(iter(self.rows.values()))


class Uuids(Tags):
    id_schema = {"type": "string", "format": "uuid"}

    def new_id(self, sent):
        return str(uuid.uuid5(uuid.NAMESPACE_OID, str(super().new_id(sent))))


class Echoes(Tags):
    def create(self, sent):
        return 201, {**next(iter(self.rows.values())), **sent}


@pytest.mark.parametrize("bases, name", [
    ((GetsOrCreates, Tags), NAME), ((GetsOrCreates, Unnamed), "a"), ((GetsOrCreates, Uuids), NAME),
    ((Echoes,), NAME), ((Echoes, Uuids), NAME)])
def test_a_create_that_answers_with_an_existing_instance_made_nothing(stack_of, bases, name):
    stack = stack_of(type("Kind", bases, {}))
    result = stack.play(create(name=name), step("patch", name="b"), step("delete"))
    assert writes(stack) == ["POST /tags"] and result.report["leaks"] == []


def test_with_no_list_the_namespace_in_a_read_decides(stack_of):
    class SecondExists(Tags):
        lacks = ["list"]

        def create(self, sent):
            return 201, {"id": 1 if self.left else super().create(sent)[1]["id"]}

    stack = stack_of(SecondExists)
    stack.play(create(), create("tag2", name=NAME + "b"))
    assert stack.tags.sent("DELETE") == ["/tags/4"]


def test_the_namespace_counts_inside_a_wrapper(stack_of):
    class Wrapped(Tags):
        fields = {"attributes": record(name=TEXT)}

        def create(self, sent):
            return 422, {"stored": bool(super().create(sent))}

    stack = stack_of(Wrapped)
    result = stack.play(create(attributes={"name": NAME}))
    assert stack.tags.sent("DELETE") and stack.tags.left == result.report["leaks"] == []


@pytest.mark.parametrize("lacks", [[], ["list"]])
def test_a_server_that_shows_no_name_is_still_cleaned_up(stack_of, lacks):
    def hides(self, sent):
        return 201, self.add({"size": sent["size"]})

    stack = stack_of(type("Kind", (Tags,), {"fields": {"name": TEXT, "size": NUMBER},
                                            "create": hides, "lacks": lacks}))
    result = stack.play(create(name=NAME, size=1), create("tag2", name=NAME + "b", size=2))
    assert stack.tags.sent("DELETE") and stack.tags.left == result.report["leaks"] == []


def test_an_instance_without_the_namespace_is_ours_if_its_list_lacked_it(stack_of):
    stack = stack_of(Unnamed)
    stack.play(create(name="red"))
    assert stack.tags.log[0][:2] == ("GET", "/tags") and stack.tags.sent("DELETE") == []
    result = stack.play(create(name="a"), step("patch", name="b"))
    assert stack.tags.sent("PATCH") == ["/tags/4"]
    assert stack.tags.left == result.report["leaks"] == []


@pytest.mark.parametrize("status, deleted", [(201, ["/tags/4"]), (200, [])])
def test_with_no_namespace_and_no_list_the_status_decides(stack_of, status, deleted):
    class Unlisted(Unnamed):
        lacks = ["list"]

        def create(self, sent):
            return status, super().create(sent)[1] if status == 201 else self.rows["1"]

    stack = stack_of(Unlisted)
    stack.play(create(name="red"))
    assert stack.tags.sent("POST") and stack.tags.sent("DELETE")[-1:] == deleted


def test_a_wrong_id_does_not_lead_to_an_instance_that_the_list_leaves_out(stack_of):
    class HidesOne(Unnamed):
        def list(self, query):
            return 200, [row for key, row in self.rows.items() if key != "1"]

        def create(self, sent):
            return 201, {**super().create(sent)[1], "id": 1}

    stack = stack_of(HidesOne)
    result = stack.play(create(name="a"), step("patch", name="b"))
    assert writes(stack) == ["POST /tags"]
    assert any('"id": 4' in line for line in result.report["leaks"])


@pytest.mark.parametrize("given", ["", ".", "..", "../tags", None, {}, [1]])
def test_an_id_that_is_no_address_gets_no_write(stack_of, given):
    class Odd(Unnamed):
        id_schema = {"type": "string"}

        def create(self, sent):
            return 201, {**super().create(sent)[1], "id": given}

    stack = stack_of(Odd)
    result = stack.play(create(name="a"), step("patch", name="b"))
    assert writes(stack) == ["POST /tags"] and len(result.report["leaks"]) == 1


class ByName(Tags):
    """The client chooses the id, and a create overwrites."""
    fields = {"id": WORD, "name": WORD}
    id_schema = WORD

    def new_id(self, sent):
        return sent["name"]


def test_an_id_of_the_clients_is_used_only_once_it_is_seen_to_be_free(stack_of):
    stack = stack_of(ByName)
    assert "may already be in use" in stack.play(create(id="red", name="a")).stdout
    stack.play(create(id="pink", name="a"))
    assert writes(stack) == ["POST /tags", "DELETE /tags/pink"]


def test_an_instance_that_a_create_overwrote_is_still_told_from_its_successor(stack_of):
    class Taken(ByName):
        def delete(self, key):
            response = super().delete(key)
            self.add_theirs({"id": key, "name": "theirs"})
            return response

    stack = stack_of(Taken)
    result = stack.play(create(id="pink", name="a"), create("tag2", id="pink", name="b"))
    assert writes(stack) == ["POST /tags", "POST /tags", "DELETE /tags/pink"]
    assert result.report["leaks"] == []


def test_two_creates_at_one_id_lead_to_one_delete_and_leave_no_entry(stack_of):
    class Taken(ByName):
        fields = {"id": WORD, "note": TEXT}

        def create(self, sent):
            return (409, {}) if sent["id"] in self.rows else super().create(sent)

        def delete(self, key):
            if len(self.sent("DELETE")) == 1:
                return 409, {}
            self.add_theirs({"id": key, "note": "theirs"})
            return 204, None

    stack = stack_of(Taken)
    first, second, third = (create(f"tag{n}", id="pink", note=f"{NAME}{n}") for n in (1, 2, 3))
    result = stack.play(first, second, step("delete"), third)
    assert stack.tags.sent("DELETE") == ["/tags/pink"] * 2
    assert stack.ledger == result.report["leaks"] == []


@pytest.mark.parametrize("is_written", [False, True])
def test_what_is_at_a_refused_id_is_a_leak_only_if_it_was_there_at_once(stack_of, is_written):
    class Refuses(ByName):
        def create(self, sent):
            if sent["id"] == "pink" and is_written:
                self.add(sent)
            elif sent["id"] == "grey" and not is_written:
                self.add_theirs({"id": "pink", "name": "theirs"})
            return 422, {}

    stack = stack_of(Refuses)
    result = stack.play(create(id="pink"), create("tag2", id="grey"))
    assert len(result.report["leaks"]) == is_written and writes(stack) == ["POST /tags"] * 2


def test_an_upsert_is_not_sent_with_somebody_elses_key(stack_of):
    class Upserts(Tags):
        fields = {"name": {"enum": ["red", "pink"]}, "note": TEXT}
        settings = {"upsert": True}

    stack = stack_of(Upserts)
    assert "may be that of somebody else's" in stack.play(create(name="red", note=NAME)).stdout
    assert writes(stack) == []
    stack.play(create(name="pink", note=NAME))
    assert stack.tags.sent("POST") and stack.tags.left == []


class Contested(ReusesIds):
    """Somebody takes each id as soon as it is free."""

    def delete(self, key):
        response = super().delete(key)
        self.add_theirs({"id": int(key), "name": "theirs"})
        return response


# The later create makes it look as if ids moved on.
WRITE_TO_DELETED = [create(), step("delete"), create("tag2"), step("patch_deleted", name="b")]


def test_a_deleted_id_gets_no_write_where_ids_are_reused(stack_of):
    stack = stack_of(Contested)
    result = stack.play(*WRITE_TO_DELETED)
    assert "/tags/4" in stack.tags.sent("DELETE") and stack.tags.sent("PATCH") == []
    assert "may be somebody else's" in result.stdout and result.report["leaks"] == []


@pytest.mark.parametrize("new_id", [lambda number: f"row-{number}", lambda number: number * 2])
def test_ids_that_may_be_the_highest_plus_one_do_not_count_as_moving_on(stack_of, new_id):
    class Counts(Tags):
        id_schema = {}

        def new_id(self, sent):
            return new_id(super().new_id(sent))

    stack = stack_of(Counts)
    assert "may be somebody else's" in stack.play(*WRITE_TO_DELETED).stdout


RACE = [create(), {**step("delete"), "branch": 1}, {**step("patch", name=NAME), "branch": 2}]


def test_a_delete_is_not_raced_where_ids_are_reused(stack_of):
    result = stack_of(ReusesIds).play(*RACE)
    assert "DELETE /tags/{id} was not sent in a case where it is in a race" in result.stdout


def test_three_extra_creates_show_that_ids_move_on(stack_of):
    stack = stack_of(Tags)
    stack.play(*WRITE_TO_DELETED)
    assert writes(stack) == [
        "POST /tags", *itertools.chain(*(("POST /tags", f"DELETE /tags/{id}") for id in (5, 6, 7))),
        "DELETE /tags/4", "POST /tags", "PATCH /tags/4", "DELETE /tags/8"]
    assert "was not sent" not in stack.play(*RACE).stdout


@pytest.mark.parametrize("steps", [[], [step("delete")],
                                   [{"rule": "tag_expire", "uses": ["tag1"]}]])
@pytest.mark.parametrize("is_carried_out", [True, False])
def test_a_lost_delete_or_action_is_repeated_only_if_it_is_still_ours(stack_of, steps,
                                                                      is_carried_out):
    class LosesOne(ReusesIds):
        more_paths = {"/tags/{id}/expire": {"post": {"responses": {"204": {}}}}}
        asked = 0

        def delete(self, key):
            self.asked += key == "4"
            if key != "4" or self.asked > 1:
                return super().delete(key)
            if is_carried_out:
                self.add_theirs({"id": 4, "name": "theirs"})
            return LOST

        def other(self, method, path, sent):
            return self.delete(path.split("/")[2])

    stack = stack_of(LosesOne)
    result = stack.play(create(), *steps)
    assert stack.tags.asked == (1 if is_carried_out else 2)
    assert stack.tags.left == result.report["leaks"] == []


def test_a_refused_delete_that_worked_is_not_sent_again_to_the_next_owner(stack_of):
    class Refuses(Contested):
        def delete(self, key):
            response = super().delete(key)
            return (400, {}) if self.log[-1][1] == self.newest else response

        def create(self, sent):
            status, row = super().create(sent)
            self.newest = f"/tags/{row['id']}"
            return status, row

    stack = stack_of(Refuses)
    result = stack.play(create(), create("tag2"), step("read", "tag2"))
    assert stack.tags.sent("DELETE").count(stack.tags.newest) == 1
    assert stack.run("sweep").status == 0 and stack.tags.left == [] and result.status == 0


def values_in(value):
    if isinstance(value, dict):
        value = [*value.values()]
    return [each for part in value for each in values_in(part)] if isinstance(value, list) \
        else [value]


def action(*parameters, body=None):
    return {"parameters": [{"name": name, "in": place, "required": True, "schema": NUMBER}
                           for name, place in parameters],
            "post": {**(takes(body) if body else {}), "responses": {"200": {}}}}


def whole(**properties):
    return {**record(**properties), "required": [*properties], "additionalProperties": False}


class Links(Tags):
    """`named` are the values that its one action was sent."""
    named = ()

    def other(self, method, path, sent):
        target = self.log[-1][1]
        self.named += (*re.findall(r"(?:link/|=)([^/&]+)", target), *values_in(sent or []),
                       *self.headers.get_all("X-Owner-Id", []))
        return 200, {}


def sent_to_action(stack_of, path, item, **attributes):
    stack = stack_of(type("Kind", (Links,), {"more_paths": {path: item}, **attributes}))
    result = stack.explore("stateless", "--include", "link", "--examples", 8)
    return [str(each) for each in stack.tags.named], result


LINK = "/tags/{id}/link"
UNUSED = r"214700\d{4}"
IDS = {"type": "array", "items": NUMBER, "minItems": 1}


@pytest.mark.parametrize("path, item, form", [
    (LINK + "/{other}", action(("other", "path")), UNUSED),
    (LINK, action(("owner_id", "query")), UNUSED),
    (LINK, action(("X-Owner-Id", "header")), UNUSED),
    (LINK, action(body=whole(spec=whole(owner=whole(id=NUMBER)))), UNUSED),
    (LINK, action(body=whole(ownerId=TEXT)), NAMESPACE + ".*"),
    (LINK, action(body=whole(owner_id={"type": "string", "format": "uuid"})), "68707400-.*"),
    (LINK, action(body=whole(boss={**NUMBER, "description": "The id of a person"})), UNUSED),
    (LINK, action(body=whole(picks=IDS)), UNUSED),
])
def test_a_value_that_could_be_an_id_names_nothing(stack_of, path, item, form):
    named, _ = sent_to_action(stack_of, path, item)
    assert named and all(re.fullmatch(form, each, re.DOTALL) for each in named)


@pytest.mark.parametrize("method", ["post", "put"])
@pytest.mark.parametrize("base, name, is_borrowed", [
    ("/bans", "user_id", True), ("/bans", "user", True), ("/tags/{id}/seats", "user_id", True),
    ("/tags/{id}/members", "member_id", True), ("/tags/{id}/tags", "tag_id", True),
    ("/seats", "seat_id", False), ("/tags/{id}/seats", "seat_id", False)])
def test_a_new_instances_id_names_nothing_if_it_is_that_of_something_else(stack_of, method, base,
                                                                          name, is_borrowed):
    body = whole(**{name: NUMBER})
    shown = {"responses": {"200": content(body)}}
    item = {"parameters": action((name, "path"))["parameters"], "get": shown,
            "delete": {"responses": {"204": {}}}}
    paths = {base: {"post": {**takes(body), **shown}}} if method == "post" else {}
    paths[f"{base}/{{{name}}}"] = item if paths else {**item, "put": {**takes(whole()), **shown}}
    stack = stack_of(type("Kind", (Tags,), {"more_paths": paths, "other": lambda *_: (404, {})}))
    stack.explore("stateless", "--include", f"^{method.upper()} {re.escape(base)}")
    named = [str(sent.get(name, path.split("/")[-1])) for each, path, sent in stack.tags.log
             if each == method.upper() and path != "/tags"]
    assert named and all(re.fullmatch(UNUSED, each) for each in named) == is_borrowed


def test_what_lies_under_an_instance_of_ours_counts_as_ours(stack_of):
    note = {"responses": {"200": content(record(id=NUMBER, name=TEXT))}}
    paths = {"/tags/{id}/notes": {"post": {**takes(record(name=TEXT)), **note}},
             "/tags/{id}/notes/{note}": {"get": note, "delete": {"responses": {"204": {}}}}}
    stack = stack_of(type("Kind", (Tags,), {
        "more_paths": paths, "other": lambda *_: (200, {"id": 1, "name": "from a template"})}))
    stack.explore("stateless", "--include", "^POST .*notes", "--examples", 1)
    assert "/tags/4/notes/1" in stack.tags.sent("DELETE")


SMALL = {"type": "integer", "minimum": 1, "maximum": 3}


def test_an_id_with_no_harmless_value_is_left_out_or_its_request_is(stack_of):
    named, result = sent_to_action(stack_of, LINK, action(body=whole(owner_id=SMALL)))
    assert named == [] and "its owner_id may be the id of somebody else's" in result.stdout
    optional = {**whole(on={"const": "yes"}, owner_id=SMALL), "required": ["on"]}
    named, _ = sent_to_action(stack_of, LINK, action(body=optional))
    assert set(named) == {"yes"}


@pytest.mark.parametrize("settings, expected", [({}, {1, 2, 3}), ({"fixed": {"boss": 9}}, {9}),
                                                ({"references": {"boss": "tag"}}, set())])
def test_an_id_that_nothing_gives_away_needs_a_setting(stack_of, settings, expected):
    stack = stack_of(type("Kind", (Tags,), {"fields": {"name": TEXT, "boss": SMALL},
                                            "settings": settings}))
    stack.explore("stateless", "--include", "^POST", "--examples", 30)
    assert {sent["boss"] for method, _, sent in stack.tags.log
            if method == "POST" and "boss" in sent} == expected


def test_an_instance_that_only_mentions_one_of_ours_is_not_ours(stack_of):
    class Neighbours(Tags):
        def list(self, query):
            rows = [*self.rows.values()]
            return 200, [{**row, "next": after["name"]}
                         for row, after in zip(rows, rows[1:] + rows[:1])]

        def create(self, sent):
            return 422, {"stored": bool(super().create(sent))}

    stack = stack_of(Neighbours)
    result = stack.play(create())
    assert stack.tags.sent("DELETE") == ["/tags/4"] and result.report["leaks"] == []


def test_no_address_in_a_document_a_trace_or_a_response_is_followed(stack_of):
    elsewhere = stack_of(Tags)

    class Points(Tags):
        def document(self):
            return {**super().document(), "servers": [{"url": elsewhere.url}]}

        def list_operation(self, tag):
            return {"responses": {"200": content(record(items={"type": "array", "items": tag},
                                                        next={"type": "string", "format": "uri"}))}}

        def list(self, query):
            onward = {} if query else {"next": elsewhere.url + "/tags?page=2"}
            return 200, {"items": [*self.rows.values()] if query else [], **onward}

        def create(self, sent):
            return 201, None, {"Location": f"{elsewhere.url}/tags/{super().create(sent)[1]['id']}"}

    stack = stack_of(Points)
    stack.play(create(), {"rule": "list_tag"})
    assert "/tags?page=2" in stack.tags.sent("GET") and stack.tags.left == []
    assert elsewhere.tags.log == []


def test_a_replay_says_which_step_it_would_not_send(stack_of):
    class Owned(Tags):
        fields = {"name": TEXT, "owner_id": NUMBER}

    stack = stack_of(Owned)
    result = stack.play(create(), step("patch", owner_id=1))
    assert result.status == 3 and not stack.tags.sent("PATCH")
    assert "patch_tag was left out: its owner_id may be the id of" in result.stdout


def test_an_upserts_key_is_known_though_a_walk_shows_an_item_twice_or_misses_it(stack_of):
    class Shifts(Tags):
        fields = {"note": TEXT, "name": {"enum": ["red", "pink"]}}
        settings = {"upsert": True}

        def list(self, query):
            rows = [*self.rows.values()]
            return 200, rows[1:] if self.sent("POST") else rows + rows[-1:]

    stack = stack_of(Shifts)
    red = {"note": NAME, "name": "red"}
    stack.play(create(**red), create("tag2", note=NAME, name="pink"), create("tag3", **red))
    assert {sent["name"] for method, _, sent in stack.tags.log if method == "POST"} == {"pink"}
