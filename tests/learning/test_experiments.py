"""Experiments keep the safety rules, and are few."""
import pytest

from notes_service import content, record
from shop import COUNT, FLAG, INTEGER, PRICE, TEXT, Shop, Table, array

# Far from any number that an experiment would pick for itself.
FOREIGN = [{"id": 7301, "name": "theirs", "is_default": True}, {"id": 7302, "name": "also theirs"}]
# It can still be changed, so it is somebody's data and no catalog.
NO_CREATE = dict.fromkeys(["POST /brands", "PUT /brands/{id}"])


def takes_the_default(call):
    for row in call.table.rows.values() if call.sent.get("is_default") else []:
        row["is_default"] = False
    return call.sent


def needs_a_brand(call):
    if call.kind == "create" and not call.finds("brands", call.sent.get("brand_id")):
        return 400, {"brand_id": ["Must be one of: 7301, 7302."]}


def branded(**brands):
    return [Table("brands", others=FOREIGN, **brands),
            Table(fields={"brand_id": INTEGER}, refuses=needs_a_brand)]


def answers_with_a_foreign_id(call, status, body):
    return status, {"ref": 7301, "parent": {"id": 7302}} if status == 201 else body


SHOPS = {
    "a flag that one row has": [Table(fields={"is_default": FLAG}, others=FOREIGN,
                                      stores=takes_the_default)],
    "a reference that can be made": branded(),
    "a reference that cannot be made": branded(routes=NO_CREATE),
    "optional references": [Table("brands", others=FOREIGN), Table(others=FOREIGN, fields={
        "brand_id": INTEGER, "parent_id": INTEGER, "related": array(INTEGER)})],
    "a parent that cannot be made": [
        Table("brands", others=FOREIGN, routes=NO_CREATE), Table("notes"),
        Table(under="/brands/{brand_id}", refuses=lambda call: (404, {"detail": "No such brand."})
              if not call.finds("brands", call.path.get("brand_id", 7301)) else None)],
    "a response with other people's ids": [Table(others=FOREIGN,
                                                 answers=answers_with_a_foreign_id)],
    "a post that never works": [Table(others=FOREIGN, routes={"PUT /items/{id}": "create"},
                                      refuses=lambda call: (400, {"message": "Not supported"})
                                      if call.route == "POST /items" else None)],
}


def writes(shop):
    return [call for call in shop.calls if not call.route.startswith("GET")]


@pytest.mark.parametrize("tables", SHOPS.values(), ids=SHOPS)
def test_learning_names_no_foreign_row_in_a_write_and_leaves_all_as_it_was(tables):
    shop = Shop(*tables)
    result = shop.learn()
    assert result.status == 0 and writes(shop)
    sent = [repr((call.route, call.path, call.query, {**call.sent, "name": "is no id"}))
            for call in writes(shop)]
    assert [each for each in sent if "7301" in each or "7302" in each] == []
    assert shop.is_as_it_began() and not result.report["leaks"]


def test_a_refused_reference_inside_a_list_is_not_mended_with_a_foreign_id():
    def ids_in(call):
        return [line["brand_id"] for line in call.sent.get("lines", [])]

    def needs_lines(call):
        is_fine = ids_in(call) and all(call.finds("brands", each) for each in ids_in(call))
        return None if is_fine or call.kind != "create" else (400, {"lines": ["Need a brand."]})

    lines = array({**record(brand_id=INTEGER), "required": ["brand_id"]})
    shop = Shop(Table("brands", others=[{"name": "theirs"}]),
                Table(fields={"lines": lines}, required=["name", "lines"], refuses=needs_lines))
    shop.learn()
    ids = {each for call in writes(shop) for each in ids_in(call)}
    assert ids and 1 not in ids


def test_small_foreign_ids_are_not_hit_by_ordinary_numbers():
    shop = Shop(Table("brands", others=[{"name": "theirs"}] * 9),
                Table(fields={"brand_id": INTEGER, "brand_ids": array(INTEGER)}))
    assert shop.learn().status == 0
    ids = {each for call in writes(shop)
           for each in [call.sent.get("brand_id"), *call.sent.get("brand_ids", [])]}
    assert ids - {None} and not ids & set(range(1, 10))


def test_values_that_name_foreign_rows_are_not_sent_without_disposable():
    shop = Shop(*branded(routes=NO_CREATE))
    file = (shop.learn("--disposable").out / "learned.yaml").read_text()
    assert shop.accepted("POST /items")
    shop.campaign(settings=file)
    assert not shop.accepted("POST /items")


def needs_payment(call):
    if call.kind == "ship" and not call.row["paid"]:
        return 409, {"message": "Not paid"}


ORDERS = Table(routes={"POST /items/{id}/pay": "pay", "POST /items/{id}/ship": "ship"},
               initial={"paid": False}, refuses=needs_payment,
               stores=lambda call: {"paid": True} if call.kind == "pay" else call.sent)


@pytest.mark.parametrize("tables, excluded", [
    ([ORDERS], "POST /items/{id}/pay"),
    ([ORDERS], "PUT /items/{id}"),
    (branded(), "POST /brands"),
    (SHOPS["a post that never works"], "PUT /items/{id}"),
], ids=["an action that another needs", "an update", "a create that another needs", "a fallback"])
def test_an_excluded_operation_is_not_sent(tables, excluded):
    shop = Shop(*tables)
    shop.learn("--exclude", "^" + excluded.replace("{id}", ".id.") + "$")
    assert writes(shop) and excluded not in {call.route for call in shop.calls}
    assert shop.is_as_it_began()


def test_nothing_is_made_whose_delete_is_excluded():
    shop = Shop(Table(), Table("brands"))
    shop.learn("--exclude", "^DELETE /items")
    assert {call.table.name for call in writes(shop)} == {"brands"}


def locking(*actions):
    """Its delete is refused from the action `lock` until the action `unlock`."""
    return Table(routes={f"POST /items/{{id}}/{each}": each for each in actions},
                 initial={"held": False},
                 stores=lambda call: {"held": call.kind == "lock"} if call.kind in actions
                 else call.sent,
                 refuses=lambda call: (409, {"message": "In use"})
                 if call.kind == "delete" and call.row["held"] else None)


def test_cleanup_undoes_an_action_that_blocks_the_delete():
    shop = Shop(locking("lock", "unlock"))
    result = shop.run("stateless", "--examples", 3)
    assert len(shop.accepted("POST /items/{id}/lock")) > 1
    assert shop.is_as_it_began() and not result.report["leaks"]


def test_an_action_that_strands_an_instance_is_sent_once():
    shop = Shop(locking("lock"))
    result = shop.run("stateless", "--examples", 3)
    assert len(shop.accepted("POST /items/{id}/lock")) == len(result.report["leaks"]) == 1


def test_a_service_with_no_background_work_is_not_waited_for_until_the_deadline():
    result = Shop(locking("lock")).learn(deadlines="deadlines: {default: 600}")
    assert len(result.report["leaks"]) == 1


@pytest.mark.parametrize("path, status, is_sent", [
    ("/reports/filter", "200", True), ("/reports/filter", "201", False),
    ("/reports/rebuild", "200", False)])
def test_a_post_is_a_read_only_if_its_name_and_its_status_say_so(path, status, is_sent):
    shop = Shop(Table(routes={f"POST {path}": "other"},
                      declares={"other": {"responses": {status: content(record())}}},
                      refuses=lambda call: (200, {}) if call.kind == "other" else None))
    shop.run("stateless", "--examples", 2)
    assert bool(shop.accepted(f"POST {path}")) == is_sent


def test_a_server_error_in_an_experiment_is_a_finding_and_leaves_nothing_behind():
    shop = Shop(Table(fields={"bio": TEXT}, refuses=lambda call: (500, {"message": "Oops"})
                      if "<b>" in call.sent.get("bio", "") else None))
    result = shop.campaign(examples=1)
    assert result.status == 1 and result.findings[0]["check"] == "server_error"
    assert shop.is_as_it_began()
    result = shop.learn()
    assert result.status == 0 and result.report["warnings"] and shop.is_as_it_began()


def test_a_resource_of_ten_fields_is_learned_in_under_100_requests():
    shop = Shop(Table(fields={
        "note": TEXT, "colour": TEXT, "price": PRICE, "stock": COUNT, "gift": FLAG,
        "tags": array(TEXT), "size": {**TEXT, "enum": ["S", "M", "L"]}, "weight": PRICE,
        "due": {"type": "string", "format": "date-time"}}))
    result = shop.learn()
    assert result.report["learning"]["complete"] and not result.report["questions"]
    assert result.report["learning"]["accepted"] == 6
    assert result.report["learning"]["requests"] <= len(shop.calls) < 100
