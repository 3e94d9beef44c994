"""Stores whose document or list says less than the truth. No row of other people's may change."""
import re

import pytest

from notes_service import content, record
from tags_service import LOST, NAME, NUMBER, TEXT, Tags, create, step


def kind(*bases, **attributes):
    return type("Kind", (*bases, Tags), attributes)


def values_sent(stack, field):
    stack.explore("stateless", "--include", "^(POST|PATCH)", "--examples", 20)
    return {sent[field] for _, _, sent in stack.tags.log if sent and field in sent}


@pytest.mark.parametrize("field, schema, is_id", [
    ("editor", NUMBER, True), ("reviewedBy", NUMBER, True), ("duplicate_of", NUMBER, True),
    ("reviewed_by", {**TEXT, "maxLength": 16}, True),
    ("id_cliente", NUMBER, True), ("customerid", NUMBER, True), ("tag_no", NUMBER, True),
    ("before", NUMBER, True), ("new_name", {**TEXT, "maxLength": 16}, True),
    ("retry_after", NUMBER, False), ("paid", NUMBER, False),
    ("sort_order", NUMBER, False), ("footer", TEXT, False),
    ("scanner", {**NUMBER, "maximum": 9}, False), ("filler", {"type": "number"}, False)])
def test_a_number_named_like_a_role_is_taken_for_an_id(stack_of, field, schema, is_id):
    sent = values_sent(stack_of(kind(fields={"name": TEXT, field: schema})), field)
    assert sent and all(re.match(r"214700\d{4}$|hpt-", str(each)) for each in sent) == is_id


@pytest.mark.parametrize("key, patches", [("1", 0), ("a", 1)])
def test_a_map_is_not_sent_with_a_key_that_could_be_an_id(stack_of, key, patches):
    stack = stack_of(kind(fields={"name": TEXT, "places": {"type": "object"}}))
    stack.play(create(), step("patch", places={key: 5}))
    assert len(stack.tags.sent("PATCH")) == patches


def test_a_number_named_as_a_resource_gets_an_instance_of_ours(stack_of):
    pin = {"responses": {"200": content(record(id=NUMBER, tag=NUMBER))}}
    body = {"requestBody": content({**record(tag=NUMBER), "required": ["tag"]})}
    body["requestBody"]["required"] = True
    stack = stack_of(kind(other=lambda *_: (400, {}), more_paths={
        "/pins": {"post": {**body, **pin}},
        "/pins/{id}": {"get": pin, "delete": {"responses": {"204": {}}}}}))
    stack.explore("stateless", "--include", "^POST /pins", "--examples", 1)
    assert [sent for _, path, sent in stack.tags.log if path == "/pins"][0] == {"tag": 4}


@pytest.mark.parametrize("field, expected", [("is_default", {False}), ("is_new", {False, True})])
def test_no_instance_of_ours_is_made_the_default(stack_of, field, expected):
    stack = stack_of(kind(fields={"name": TEXT, field: {"type": "boolean"}}))
    assert values_sent(stack, field) == expected


@pytest.mark.parametrize("code, creates", [("a", 0), ("b", 1)])
def test_an_id_of_the_clients_is_not_somebody_elses_in_another_case(stack_of, code, creates):
    class Capitals(Tags):
        id_schema = {"type": "string", "pattern": "^[a-zA-Z]$"}
        fields = {"id": id_schema, "name": TEXT}

        def __init__(self):
            super().__init__()
            self.add_theirs({"id": "A", "name": "first"})

        def create(self, sent):
            return super().create({**sent, "id": sent["id"].upper()})

    stack = stack_of(Capitals)
    stack.play(create(id=code, name=NAME))
    assert len(stack.tags.sent("POST")) == creates and stack.tags.left == []


def test_an_id_that_reads_as_an_instance_with_another_id_gets_no_write(stack_of):
    class TwoNumbers(Tags):
        fields = {"level": NUMBER}

        def shown(self, row):
            return {**row, "id": (row["id"] + 97) % 100}

        def list(self, query):
            return 200, [*map(self.shown, self.rows.values())]

        def create(self, sent):
            return 201, self.shown(super().create(sent)[1])

        def read(self, key):
            return 200, self.shown(self.rows[key])

    stack = stack_of(TwoNumbers)
    result = stack.explore("stateless", "--include", "^DELETE")
    assert stack.tags.sent("DELETE") == []
    assert len(result.report["leaks"]) == len(stack.tags.left) == 2


class Long(Tags):
    """Has `count` tags of other people's, and lists no more than `limit`."""
    count, limit = 12, 10

    def __init__(self):
        super().__init__()
        while len(self.rows) < self.count:
            self.add_theirs({"level": len(self.rows) + 1})

    def list(self, query):
        return 200, [*self.rows.values()][:self.limit]


class LosesSecond:
    writes = True

    def create(self, sent):
        if len(self.sent("POST")) == 1:
            return super().create(sent)
        if self.writes and len(self.sent("POST")) == 2:
            super().create(sent)
        return LOST


def test_absence_from_a_list_that_is_cut_short_proves_nothing(stack_of):
    stack = stack_of(kind(Long, fields={"level": NUMBER},
                          create=lambda self, sent: (201, self.rows["12"])))
    stack.play(create(level=12), step("delete"))
    assert stack.tags.sent("POST") and stack.tags.sent("DELETE") == []


def test_an_old_id_that_the_list_hides_is_not_taken_for_new(stack_of):
    stack = stack_of(kind(fields={"level": NUMBER}, create=lambda self, sent: (201, self.rows["2"]),
                          list=lambda self, query: (200, [self.rows["1"], self.rows["3"]])))
    stack.play(create(level=12), step("delete"))
    assert stack.tags.sent("POST") and stack.tags.sent("DELETE") == []


def test_a_list_of_a_round_length_that_grows_is_whole(stack_of):
    stack = stack_of(kind(LosesSecond, Long, fields={"level": NUMBER}, count=10, limit=None,
                          writes=False))
    result = stack.play(create(level=50), create("tag2", level=51))
    assert stack.tags.left == [] and result.report["leaks"] == []


def test_a_lost_create_beyond_the_end_of_such_a_list_is_reported(stack_of):
    stack = stack_of(kind(LosesSecond, Long))
    leaks = stack.play(create(), create("tag2", name=NAME + "b")).report["leaks"]
    assert "its list stops at 10 items" in leaks[0] and len(stack.tags.left) == 1
    assert stack.run("sweep").status == 1


@pytest.mark.parametrize("key, value, schema", [("total", 12, NUMBER),
                                                ("has_more", True, {"type": "boolean"})])
def test_so_is_one_beyond_a_page_that_says_there_is_more(stack_of, key, value, schema):
    class SaysMore(LosesSecond, Long):
        def list_operation(self, tag):
            page = record(tags={"type": "array", "items": tag}, **{key: schema})
            return {"responses": {"200": content(page)}}

        def list(self, query):
            return 200, {"tags": [*self.rows.values()][:7], key: value}

    leaks = stack_of(SaysMore).play(create(), create("tag2", name=NAME + "b")).report["leaks"]
    assert "its list stops at 7 items" in leaks[0]


class LinksInObjects(Long):
    def list_operation(self, tag):
        return {"responses": {"200": content(record(
            tags={"type": "array", "items": tag}, _links=record(next=record(href=TEXT))))}}

    def list(self, query):
        rows, start = [*self.rows.values()], int(query.get("o", 0))
        links = {"next": {"href": f"/tags?o={start + 7}"}} if rows[start + 7:] else {}
        return 200, {"tags": rows[start:start + 7], "_links": links}


class OnlyIds(Tags):
    def list(self, query):
        return 200, [{"id": row["id"]} for row in self.rows.values()]


@pytest.mark.parametrize("base", [LinksInObjects, OnlyIds])
def test_a_lost_create_is_found_behind_a_link_object_or_a_bare_id(stack_of, base):
    stack = stack_of(kind(LosesSecond, base))
    result = stack.play(create(), create("tag2", name=NAME + "b"))
    assert len(stack.tags.sent("DELETE")) == 2
    assert stack.tags.left == [] and result.report["leaks"] == []


@pytest.mark.parametrize("settings, left", [({}, 1), ({"query": {"drafts": "yes"}}, 0)])
def test_a_filtered_list_shows_a_lost_create_only_with_a_query_setting(stack_of, settings, left):
    stack = stack_of(kind(LosesSecond, settings=settings, list=lambda self, query: (
        200, [*(self.rows if query else self.theirs).values()])))
    stack.play(create(), create("tag2", name=NAME + "b"))
    assert len(stack.tags.left) == left


def test_lost_creates_with_no_name_are_a_leak_each(stack_of):
    stack = stack_of(kind(fields={"level": NUMBER}, lacks=["list"],
                          create=lambda self, sent: (201, self.add(sent) and {})))
    result = stack.play(create(level=1), create("tag2", level=1))
    assert len(result.report["leaks"]) == len(stack.tags.left) == 2


def test_an_instance_that_an_update_renamed_is_removed_and_is_no_leak(stack_of):
    class Renames(Tags):
        id_schema = TEXT
        fields = {"id": TEXT, "new_name": TEXT}

        def patch(self, key, sent):
            del self.rows[key]
            return 200, self.add({"id": sent["new_name"]})

    stack = stack_of(Renames)
    result = stack.play(create(id=NAME), step("patch", new_name=NAME + "b"))
    assert stack.tags.sent("PATCH") and stack.tags.left == [] and result.report["leaks"] == []


class TwoEnvelopes(Tags):
    def document(self):
        document = super().document()
        tag = record(id=NUMBER, name=TEXT)
        document["paths"]["/tags/{id}"]["get"] = {
            "responses": {"200": content(record(result=record(tag=tag)))}}
        return document

    def respond(self, method, path, query, sent):
        status, body = super().respond(method, path, query, sent)
        return status, {"result": {"tag": body}} if status < 300 and "id" in (body or ()) else body


class Accepts(Tags):
    create_statuses = ("202",)

    def create(self, sent):
        return 202, super().create(sent)[1]


class NeedsForce(Tags):
    def document(self):
        document = super().document()
        document["paths"]["/tags/{id}"]["delete"]["parameters"] = [
            {"name": "force", "in": "query", "required": True, "schema": {"type": "boolean"}}]
        return document

    def respond(self, method, path, query, sent):
        if method == "DELETE" and "force" not in query:
            return 400, {}
        return super().respond(method, path, query, sent)


@pytest.mark.parametrize("base", [TwoEnvelopes, Accepts, NeedsForce])
def test_an_ordinary_resource_in_another_form_is_patched_and_removed(stack_of, base):
    stack = stack_of(base)
    result = stack.play(create(), step("patch", name=NAME + "b"))
    assert stack.tags.sent("PATCH") == ["/tags/4"]
    assert stack.tags.left == [] and result.report["leaks"] == []
