"""Learning finds the requests that work, where the document does not tell."""
import time

import pytest

from notes_service import content, record
from shop import FLAG, INTEGER, PRICE, TEXT, WRITES, Shop, Table, array, changing, learned

CHOICES = "must be one of: ISK, NOK"
STYLES = {
    "fastapi": lambda missing: (422, {"detail": [
        {"type": "missing", "loc": ["body", "currency"], "msg": "Field required"} if missing else
        {"type": "enum", "loc": ["body", "currency"], "msg": "Input should be 'ISK' or 'NOK'"}]}),
    "drf": lambda missing: (400, {"currency": [
        "This field is required." if missing else "Value " + CHOICES]}),
    "rails": lambda missing: (422, {"errors": [
        "Currency can't be blank" if missing else "Currency " + CHOICES]}),
    "spring": lambda missing: (400, {
        "timestamp": "2024-01-01T00:00:00Z", "status": 400, "error": "Bad Request",
        "path": "/items", "errors": [{
            "objectName": "item", "field": "currency",
            "defaultMessage": "must not be null" if missing else 'must match "ISK|NOK"'}]}),
    "problem+json": lambda missing: (400, {
        "type": "about:blank", "title": "Your request is not valid.", "status": 400,
        "errors": [{"pointer": "#/currency", "detail": "is required" if missing else CHOICES}]}),
    "text": lambda missing: (400, "currency is required" if missing else "currency " + CHOICES),
}


def learns_all(shop, *args):
    """What was learned, after a run in which each operation worked and nothing was left."""
    result = shop.learn(*args)
    assert result.status == 0
    assert result.report["learning"]["refused"] == []
    assert not result.report["leaks"] and shop.is_as_it_began()
    return learned(result)


def needs(is_met, message, kinds=("create",), status=400):
    """A `refuses` hook."""
    return lambda call: (
        (status, {"message": message}) if call.kind in kinds and not is_met(call) else None)


def asks_for_currency(style):
    return Table(fields={"note": TEXT, "currency": TEXT}, refuses=lambda call: (
        STYLES[style]("currency" not in call.sent)
        if call.kind == "create" and call.sent.get("currency") not in ("ISK", "NOK") else None))


@pytest.mark.parametrize("style", STYLES)
def test_a_refusal_is_repaired_in_the_field_that_it_names(style):
    recipe = learns_all(Shop(asks_for_currency(style)))["requests"]["POST /items"]
    assert recipe["required"] == ["/body/currency"]
    assert list(recipe.get("values") or recipe["patterns"]) == ["/body/currency"]


@pytest.mark.parametrize("command", ["campaign", "stateless"])
def test_a_command_reaches_with_learning_what_it_does_not_without(command):
    shop = Shop(asks_for_currency("drf"))
    assert shop.run(command, "--examples", 2).status == 0
    assert shop.accepted("DELETE /items/{id}")
    shop.run(command, "--examples", 2, settings="learn: false")
    assert not shop.accepted("POST /items")


BRANDS = Table("brands", others=[{"name": "theirs"}])
LINES = array({**record(brand_id=INTEGER, quantity=INTEGER), "required": ["brand_id"]})
IN_QUERY = {"parameters": [{"name": "brand", "in": "query", "required": True, "schema": INTEGER}]}
REFERENCES = {
    "bare integer": ("/body/maker", dict(
        fields={"maker": INTEGER}, required=["name", "maker"],
        refuses=needs(lambda call: call.finds("brands", call.sent.get("maker")),
                      "maker: no such brand"))),
    "query": ("/query/brand", dict(
        declares={"create": IN_QUERY},
        refuses=needs(lambda call: call.finds("brands", call.query.get("brand")),
                      "Brand not found", status=404))),
    "list of objects": ("/body/lines/0/brand_id", dict(
        fields={"lines": LINES}, required=["name", "lines"],
        refuses=needs(lambda call: call.sent["lines"] and all(
            call.finds("brands", line["brand_id"]) for line in call.sent["lines"]),
            "lines must each have the id of a brand"))),
}


@pytest.mark.parametrize("place, table", REFERENCES.values(), ids=REFERENCES)
def test_a_required_reference_gets_the_id_of_a_new_instance(place, table):
    recipe = learns_all(Shop(BRANDS, Table(**table)))["requests"]["POST /items"]
    assert recipe["ids"] == {place: "brand"}


def test_an_optional_reference_is_sent_in_a_campaign():
    shop = Shop(BRANDS, Table(fields={"brand_id": INTEGER}, refuses=needs(
        lambda call: "brand_id" not in call.sent or call.finds("brands", call.sent["brand_id"]),
        "brand_id does not exist", WRITES)))
    # This shop lets a brand be deleted while an item names it.
    settings = (shop.learn().out / "learned.yaml").read_text().replace(": always", ": on_write")
    assert shop.campaign("--machine", "inferred-item", settings=settings, examples=6).status == 0
    assert any("brand_id" in call.sent for call in shop.calls if call.status < 300)


def catalog(name, **options):
    """A table that can only be listed."""
    one = f"/{name}/{{id}}"
    gone = [f"POST /{name}"] + [f"{method} {one}" for method in ("GET", "PATCH", "PUT", "DELETE")]
    return Table(name, routes=dict.fromkeys(gone), **options)


def test_an_id_that_nothing_creates_is_taken_from_a_list():
    regions = catalog("regions", others=[{"id": 7301, "name": "north"}])
    shop = Shop(regions, Table(fields={"region_id": INTEGER}, required=["name", "region_id"],
                               refuses=needs(lambda call: call.sent["region_id"] == 7301,
                                             "region_id does not exist")))
    recipe = learns_all(shop)["requests"]["POST /items"]
    assert recipe["values"] == {"/body/region_id": [7301]}


def test_a_path_parameter_that_nothing_creates_is_taken_from_the_list_above():
    regions = catalog("regions", others=[{"id": 7301, "name": "north"}])
    shop = Shop(regions, Table(
        under="/regions/{region_id}",
        refuses=needs(lambda call: call.finds("regions", call.path["region_id"]),
                      "No such region", ("create", "list"), 404)))
    assert learns_all(shop, "--disposable")["resources"]["item"]["given"] == {"region_id": 7301}


def test_a_put_is_not_the_create_where_a_post_under_a_parent_works():
    shop = Shop(Table("boxes"), Table(under="/boxes/{box_id}"))
    assert set(learns_all(shop)["resources"]) == {"box", "item"}


def answering(kind, answer):
    """An `answers` hook for the successes of one kind."""
    return lambda call, status, body: (
        status, answer(body) if call.kind == kind and status < 300 else body)


UNTOLD = {"create": {"responses": {"201": content({"type": "object"})}}}


def test_an_id_under_another_name_is_found_in_the_response():
    shop = Shop(Table(declares=UNTOLD, answers=answering(
        "create", lambda row: {"code": 20000, "result": {"ref": row["id"]}})))
    assert learns_all(shop)["resources"]["item"]["id"]["returned_at"] == "/result/ref"


def test_an_id_that_the_response_lacks_is_found_in_the_list():
    shop = Shop(Table(others=[{"name": "theirs"}], declares=UNTOLD,
                      answers=answering("create", lambda row: {"ok": True})))
    assert learns_all(shop)["resources"]["item"]["id"]["listed"] is True


def test_a_put_is_the_create_where_the_post_never_works():
    shop = Shop(Table(id_schema={"type": "string", "readOnly": True},
                      routes={"PUT /items/{id}": "create"},
                      refuses=lambda call: (400, {"message": "Not supported"})
                      if call.route == "POST /items" else None))
    result = shop.learn()
    assert learned(result)["resources"]["item"]["create"] == "PUT /items/{id}"
    assert shop.accepted("GET /items/{id}") and shop.is_as_it_began()


def test_a_post_without_a_body_is_a_create():
    shop = Shop(Table(initial={"name": "untitled"}, declares={"create": {"requestBody": None}}))
    assert learns_all(shop)["resources"]["item"]["learned"] is True
    assert shop.accepted("PATCH /items/{id}")


def test_a_post_that_shows_a_new_instance_is_the_list():
    shop = Shop(Table(routes={"GET /items": None, "POST /items/filter": "list"},
                      declares={"list": {"requestBody": content(record(archived=FLAG))}}))
    assert learns_all(shop)["resources"]["item"]["list"] == "POST /items/filter"


def with_states(before, **moves):
    """Each move is an action that sets `state`. `before` has the state that a kind needs."""
    return Table(read_only={"state": TEXT}, initial={"state": "new"},
                 routes={f"POST /items/{{id}}/{action}": action for action in moves},
                 stores=lambda call: {"state": moves[call.kind]} if call.kind in moves
                 else call.sent,
                 refuses=needs(lambda call: call.row["state"] == before[call.kind],
                               "Not allowed in this state", before, 409))


def test_an_action_is_sent_after_the_one_that_it_needs():
    shop = Shop(with_states({"ship": "paid", "pay": "new"}, ship="shipped", pay="paid"))
    recipe = learns_all(shop)["requests"]["POST /items/{id}/ship"]
    assert recipe["after"] == [{"send": "POST /items/{id}/pay"}]


def test_a_delete_that_needs_a_state_leaves_nothing_behind():
    shop = Shop(with_states({"delete": "closed"}, close="closed"))
    assert shop.campaign().status == 0
    assert shop.accepted("POST /items") and shop.is_as_it_began()


def test_a_put_repeats_the_id_of_its_path_where_it_must():
    shop = Shop(Table(id_schema=INTEGER, declares={"create": {"requestBody": content(
        {**record(name=TEXT), "required": ["name"]})}}, refuses=needs(
            lambda call: str(call.sent.get("id")) == call.path["id"],
            "The id in the body must match the path", ["replace"])))
    learns_all(shop)
    assert shop.campaign(examples=3).status == 0
    puts = [call.status for call in shop.calls if call.kind == "replace" and call.row]
    assert puts.count(200) > 2 * puts.count(400)


def test_a_delete_that_marks_is_no_finding():
    shop = Shop(Table(read_only={"phase": TEXT}, initial={"phase": "live"},
                      removes=lambda call: call.row.update(phase="binned")))
    result = shop.campaign()
    assert result.status == 0 and not result.report["leaks"]
    assert learned(result)["resources"]["item"]["marked"] == {"/phase": "binned"}
    assert {row["phase"] for row in shop.tables["items"].rows.values()} == {"binned"}


@pytest.mark.parametrize("absent, response", [(403, (403, {"detail": "Forbidden"})),
                                              ("empty", (200, {}))])
def test_what_a_missing_instance_answers_is_learned(absent, response):
    shop = Shop(Table(answers=lambda call, status, body:
                      response if (call.kind, status) == ("read", 404) else (status, body)))
    result = shop.campaign()
    assert result.status == 0 and not result.report["leaks"]
    assert learned(result)["resources"]["item"]["absent"] == absent


def test_a_write_that_shows_late_gives_the_resource_a_lag():
    first_read = {}

    def hide_at_first(call, status, body):
        now = time.monotonic()
        is_young = call.kind == "read" and now < first_read.setdefault(call.path["id"], now) + 0.03
        return (404, {"detail": "Not found."}) if is_young else (status, body)

    result = Shop(Table(answers=hide_at_first)).run("stateless", "--examples", 2, deadlines="")
    assert learned(result)["resources"]["item"]["lag"] >= 1
    assert result.report["learning"]["refused"] == []
    assert "6 of 6 operations reached" in result.stdout


def test_a_service_that_shows_its_writes_at_once_gets_no_lag():
    assert learns_all(Shop(Table(fields={"note": TEXT})))["resources"] == {
        "item": {"learned": True}}


def test_an_offered_value_that_is_refused_does_not_hide_what_other_fields_do():
    shop = Shop(Table(fields={"price": PRICE, "currency": TEXT},
                      stores=changing("price", lambda price: round(price, 2)),
                      refuses=needs(lambda call: call.sent.get("currency") == "ISK",
                                    "currency " + CHOICES)))
    assert learns_all(shop)["resources"]["item"]["fields"]["price"] == ["rounded"]


def test_an_optional_input_that_is_always_refused_is_sent_seldom():
    shop = Shop(Table(fields={"note": TEXT, "coupon": TEXT, "gift": FLAG},
                      refuses=needs(lambda call: "coupon" not in call.sent, "No.")))
    assert learns_all(shop)["requests"]["POST /items"] == {"seldom": ["/body/coupon"]}
