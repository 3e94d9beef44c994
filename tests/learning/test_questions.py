"""The line between a question and a finding: each behaviour, and the bugs that are nearest it."""
import html
import json
import re

import pytest
import yaml

import hpt
from notes_service import content, record
from shop import (COUNT, FLAG, PRICE, TEXT, Shop, Table, array, changing, dropping, learned,
                  learned_text)

UUID = {"type": "string", "format": "uuid"}
OURS = "00000000-0000-4000-8000-000000000001"


def one_field(name, schema, stores=lambda call: call.sent, **options):
    """A table with a field under test, and two that are stored as they come."""
    options["initial"] = {"note": "", "size": 0, **options.get("initial", {})}
    return [Table(fields={name: schema, "note": TEXT, "size": COUNT}, stores=stores, **options)]


def ignored_by(kind):
    """Only one of the updates exists, since two that disagree are a bug."""
    routes = {"patch": {"PUT /items/{id}": None}, "replace": {"PATCH /items/{id}": None}}
    return one_field("colour", TEXT, dropping("colour", lambda call: call.kind == kind),
                     initial={"colour": "grey"}, routes=routes.get(kind, {}))


def clears_others(call):
    for row in call.table.rows.values() if call.sent.get("pinned") else []:
        row["pinned"] = False
    return call.sent


def moves_others(call):
    others = [row for row in call.table.rows.values() if row is not call.row and "slot" in row]
    if any(row["slot"] == call.sent.get("slot") for row in others):
        for row in others:
            row["slot"] += row["slot"] >= call.sent["slot"]
    return call.sent


def blanks(kinds):
    return lambda call, row: {**row, "api_key": "********"} if call.kind in kinds else row


def only_for_gifts(call):
    return dropping("message", lambda _: not {**call.row, **call.sent}.get("gift"))(call)


CLIENT_ID = {"type": "string", "maxLength": 40}
KEYED = dict(id_schema=CLIENT_ID, required=["id", "name"])
BOXES = Table("boxes")
IN_BOXES = dict(under="/boxes/{box_id}", refuses=lambda call: (404, {"detail": "No such box."})
                if "box_id" in call.path and not call.finds("boxes", call.path["box_id"]) else None)

# By behaviour: the field that has it, and the tables.
BEHAVIOURS = {
    "rounded": ("price", one_field("price", PRICE, changing("price", lambda x: round(x, 2)))),
    "sanitised": ("bio", one_field("bio", TEXT, changing(
        "bio", lambda text: re.sub("<[^>]*>", "", text)))),
    "reformatted": ("zone", one_field("zone", {"type": "string"}, changing(
        "zone", lambda text: text and text.rstrip(".") + "."))),
    "extended": ("tags", one_field("tags", {"type": "array", "items": TEXT}, changing(
        "tags", lambda tags: tags if "all" in tags else [*tags, "all"]))),
    "completed": ("layout", one_field(
        "layout", {**record(anchor=UUID, title=TEXT), "required": ["anchor", "title"]},
        changing("layout", lambda layout: {**layout, "anchor": OURS}))),
    "clamped": ("volume", one_field("volume", COUNT, changing("volume", lambda n: min(n, 100)))),
    "rewritten": ("code", one_field("code", TEXT, changing(
        "code", lambda text: "code of " + text[::-1][:20]))),
    "owned": ("serial", one_field("serial", COUNT, dropping("serial"), initial={"serial": 77})),
    "conditional": ("message", [Table(fields={"gift": FLAG, "message": TEXT},
                                      initial={"gift": False, "message": ""},
                                      stores=only_for_gifts)]),
    "ignored_by_create": ("colour", ignored_by("create")),
    "ignored_by_patch": ("colour", ignored_by("patch")),
    "ignored_by_replace": ("colour", ignored_by("replace")),
    "kept_by_replace": ("colour", one_field("colour", {**TEXT, "default": "grey"}, resets=False)),
    "hidden": ("api_key", one_field("api_key", TEXT, shows=blanks(
        ["create", "read", "list", "patch", "replace"]))),
    "unlisted": ("api_key", one_field("api_key", TEXT, initial={"api_key": "k-2f9a"},
                                      shows=blanks(["list"]))),
    "sole": ("pinned", one_field("pinned", FLAG, clears_others, initial={"pinned": False})),
    "ranked": ("slot", one_field("slot", {"type": "integer", "minimum": 0}, moves_others)),
    "reused": ("id", [Table(**KEYED)]),
    "outlives": ("box", [BOXES, Table(**IN_BOXES)]),
}


def test_each_behaviour_in_the_manual_is_tested():
    rows = (hpt.SOURCE / "docs/learning.md").read_text().split("| behaviour |")[1].split("\n\n")[0]
    named = re.findall(r"`(\w+)`", "".join(re.findall(r"^\| (.+?) \|", rows, re.M)))
    assert sorted(named) == sorted(BEHAVIOURS)


@pytest.fixture(scope="module", params=BEHAVIOURS)
def asked(request):
    """A behaviour, its field, its shop, and a campaign against that with no settings."""
    field, tables = BEHAVIOURS[request.param]
    shop = Shop(*tables)
    return request.param, field, shop, shop.campaign(examples=1)


def the_question(result):
    assert len(result.report["questions"]) == 1, result
    return result.report["questions"][0]


def test_a_behaviour_is_a_question_with_a_trace_and_its_settings(asked):
    behaviour, field, _, result = asked
    assert result.status == 0 and not result.findings, result
    question = the_question(result)
    assert question["question"] == behaviour
    assert yaml.safe_load(question["accept"]) == {
        "resources": {"item": {"fields": {field: [behaviour]}}}}
    assert question["trace"] and (result.out / question["trace"]).is_file(), result


def test_the_settings_that_accept_a_question_silence_it(asked):
    _, _, shop, first = asked
    result = shop.campaign(settings=the_question(first)["accept"], examples=1)
    assert result.status == 0 and not result.report["questions"]


def test_exact_makes_a_finding_of_a_question(asked):
    _, field, shop, first = asked
    reject = the_question(first)["reject"]
    assert yaml.safe_load(reject) == {"resources": {"item": {"fields": {field: ["exact"]}}}}
    result = shop.campaign(settings=reject, examples=1)
    assert result.status == 1 and not result.report["questions"]


def test_a_question_fails_a_run_only_on_request():
    result = Shop(*BEHAVIOURS["rounded"][1]).campaign("--fail-on", "questions", examples=1)
    assert result.status == 1 and not result.findings


def granting(rights):
    """An item that a patch makes an admin gets these rights, given those that it has."""
    def stores(call):
        if call.kind == "patch" and call.sent.get("admin") and "rights" not in call.sent:
            return {**call.sent, "rights": rights(call.row["rights"])}
        return call.sent
    return Shop(Table(fields={"rights": array(TEXT), "admin": FLAG}, stores=stores,
                      initial={"rights": [], "admin": False}, routes={"PUT /items/{id}": None}))


def test_a_write_that_adds_to_a_list_that_it_does_not_name_is_a_question():
    result = granting(lambda had: [*had, "all"]).campaign(examples=30)
    assert not result.findings and the_question(result)["question"] == "extended", result


def test_a_write_that_takes_from_a_list_that_it_does_not_name_is_a_finding():
    result = granting(lambda had: had[1:]).campaign("--fail-fast", examples=30)
    assert [each["law"] for each in result.findings] == ["write-changes-only-what-it-names"]


def echoes(call, row):
    """A `shows` hook: a write's response has what was sent, whatever was stored."""
    return {**row, **call.sent, "id": row["id"]}


def own_schema(kind):
    return {kind: {"requestBody": content(record(colour=TEXT, note=TEXT))}}


def wrapping(bits):
    return changing("stock", lambda n: (n + 2 ** (bits - 1)) % 2 ** bits - 2 ** (bits - 1))


STOCK = {"type": "integer", "maximum": 1000000}

# By bug: the field that its finding must name, if it is in one, and the tables.
BUGS = {
    "the response is not rounded and the read is": ("price", one_field(
        "price", PRICE, changing("price", lambda x: round(x, 2)), shows=echoes)),
    "the response shows a value that no write stores": ("serial", one_field(
        "serial", COUNT, dropping("serial"), initial={"serial": 77}, shows=echoes)),
    "a fraction is cut off": ("price", one_field("price", PRICE, changing("price", int))),
    "only one write escapes markup": ("bio", one_field(
        "bio", {"type": "string"}, changing("bio", html.escape, ["patch"]))),
    "false is not stored": ("gift", one_field(
        "gift", FLAG, dropping("gift", lambda call: not call.sent["gift"]),
        initial={"gift": False})),
    "zero is not stored": ("stock", one_field(
        "stock", COUNT, dropping("stock", lambda call: not call.sent["stock"]),
        initial={"stock": 0})),
    "a text is cut short": ("bio", one_field("bio", TEXT, changing("bio", lambda text: text[:16]))),
    "a list loses its end": ("tags", one_field(
        "tags", array(TEXT), changing("tags", lambda tags: tags[:-1]))),
    "a number wraps at 8 bits": ("stock", one_field("stock", STOCK, wrapping(8))),
    "a number wraps at 16 bits": ("stock", one_field("stock", STOCK, wrapping(16))),
    "a number stops at 16 bits": ("stock", one_field(
        "stock", COUNT, changing("stock", lambda n: min(n, 32767)))),
    "a patch stores nothing": (None, one_field(
        "bio", TEXT, lambda call: {} if call.kind == "patch" else call.sent, initial={"bio": ""})),
    "the only update stores nothing": (None, one_field(
        "bio", TEXT, lambda call: {} if call.kind == "replace" else call.sent,
        initial={"bio": ""}, routes={"PATCH /items/{id}": None})),
    "one of two updates ignores a field": ("colour", one_field(
        "colour", TEXT, dropping("colour", lambda call: call.kind == "patch"),
        initial={"colour": "grey"})),
    "a write ignores a field of its own schema": ("colour", one_field(
        "colour", TEXT, dropping("colour", lambda call: call.kind == "patch"),
        initial={"colour": "grey"}, declares=own_schema("patch"),
        routes={"PUT /items/{id}": None})),
    "the list blanks what is no secret": ("colour", one_field(
        "colour", TEXT, shows=lambda call, row:
        {**row, "colour": "********"} if call.kind == "list" else row)),
    "an id is reused though a conflict is declared": (None, [Table(
        **KEYED, declares={"create": {"responses": {"201": {}, "409": {}}}})]),
}


def test_a_fault_in_a_create_does_not_hide_that_a_replace_ignores_the_field():
    def stores(call):
        return (dropping("stock") if call.kind == "replace" else wrapping(8))(call)
    tables = one_field("stock", STOCK, stores, initial={"stock": 7},
                       routes={"PATCH /items/{id}": None})
    result = Shop(*tables).run("campaign", "--examples", 10, "--steps", 8, "--races", 0)
    assert [each["steps"] for each in result.findings] == [2], result
    assert the_question(result)["question"] == "ignored_by_replace"


@pytest.mark.parametrize("field, tables", BUGS.values(), ids=BUGS)
def test_a_contradiction_is_a_finding_and_no_question(field, tables):
    result = Shop(*tables).campaign(examples=30)
    assert result.status == 1 and not result.report["questions"]
    assert result.findings[0]["check"] == "model" and result.traces[0].is_file()
    assert field in (None, result.findings[0].get("field"))


def drifting(behaviour):
    """The tables of a behaviour, whose field moves when a write leaves it out."""
    field, (table,) = BEHAVIOURS[behaviour]

    def stores(call):
        if call.kind == "patch" and field in call.row and field not in call.sent:
            call.row[field] += "x" if isinstance(call.row[field], str) else 1
        return table.stores(call)

    return Table(fields=table.fields, initial=table.initial, stores=stores)


@pytest.mark.parametrize("behaviour", ["rounded", "clamped", "sanitised"])
def test_a_field_with_a_behaviour_must_stay_until_its_next_write(behaviour):
    field, tables = BEHAVIOURS[behaviour]
    settings = learned_text(Shop(*tables).learn())
    result = Shop(drifting(behaviour)).campaign(settings=settings, examples=30)
    assert result.status == 1 and result.findings[0]["field"] == field


SAME_MEANING = {
    "decimal": ({"type": "string", "format": "decimal", "pattern": r"^\d{1,4}$"},
                lambda text: f"{int(text)}.00"),
    "time zone": ({"type": "string", "format": "date-time"},
                  lambda text: re.sub("[Zz]$", "+00:00", text)),
}


@pytest.mark.parametrize("schema, change", SAME_MEANING.values(), ids=SAME_MEANING)
def test_a_change_that_keeps_the_meaning_is_no_question(schema, change):
    result = Shop(*one_field("due", schema, changing("due", change))).learn()
    assert result.status == 0 and not result.report["questions"]
    assert learned(result)["resources"] == {"item": {"learned": True}}


@pytest.mark.parametrize("serialise, status", [(json.dumps, 0), (str, 1)])
def test_any_value_that_is_shown_as_text_must_be_its_json(serialise, status):
    table = Table(fields={"value": {}}, read_only={"value": {"type": "string"}}, stores=changing(
        "value", lambda value: value if isinstance(value, str) else serialise(value)))
    assert Shop(table).campaign(examples=5).status == status


def needs_steps(call):
    if call.kind == "patch" and call.sent.get("steps") != []:
        return 422, {"message": "No."}


def counts_writes(call):
    return {**call.sent, "edition": call.row.get("edition", 50) + 1}


KIND = {"type": "string", "enum": ["inner", "outer", "both"]}
MEANT = {
    "an update that was never accepted while learning": [Table(
        fields={"colour": TEXT, "steps": array(TEXT)}, refuses=needs_steps,
        stores=lambda call: {} if call.kind == "patch" else call.sent)],
    "a number that moves at each write": one_field("edition", COUNT, counts_writes),
    "a choice in place of another": one_field(
        "side", KIND, changing("side", lambda _: "both")),
    "a member that no read declares": one_field(
        "plan", {**record(hour=COUNT, replaces=TEXT), "required": ["hour", "replaces"]},
        changing("plan", lambda plan: {"hour": plan["hour"]}),
        read_only={"plan": record(hour=COUNT)}),
}


@pytest.mark.parametrize("tables", MEANT.values(), ids=MEANT)
def test_what_a_designer_could_mean_is_no_finding(tables):
    assert Shop(*tables).campaign(examples=15).status == 0


def test_a_parent_may_list_its_children_in_a_field_that_a_write_fills_too():
    def adds_to_its_box(call):
        if call.kind == "create":
            box = call.shop.tables["boxes"].rows[call.path["box_id"]]
            box["items"] = [*box["items"], call.sent["name"]][-4:]
        return call.sent

    shop = Shop(Table("boxes", fields={"items": array(TEXT)}, initial={"items": []}),
                Table(stores=adds_to_its_box, **IN_BOXES))
    result = shop.campaign("--machine", "inferred-item", examples=25,
                           settings="resources: {item: {cascade: false}}")
    assert not result.findings
    assert any(call.kind == "create" and call.sent.get("items") for call in shop.calls)


def test_a_value_that_no_read_could_show_is_not_written():
    shop = Shop(Table(fields={"size": {}}, read_only={"size": COUNT}, initial={"size": 1}))
    shop.campaign(examples=10, settings="learn: false")
    patches = [call.sent for call in shop.calls if call.kind == "patch"]
    assert any("size" in each for each in patches)
    assert not any(each.get("size", 1) is None for each in patches)


def test_no_instance_is_told_to_expire_during_its_run():
    shop = Shop(Table(fields={"expires_in": COUNT}))
    shop.campaign(examples=10, settings="learn: false")
    lives = {call.sent.get("expires_in") for call in shop.calls
             if call.kind == "create" and call.status == 201} - {None, 0}
    assert lives and min(lives) >= 600
