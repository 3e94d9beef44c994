"""Business rules in the settings, on orders that have lines and a lifecycle."""
import json
import textwrap
import time

import pytest
import yaml

import hpt
from notes_service import content, record
from shop import COUNT, INTEGER, Shop, Table, learned

STATUS = {"type": "string", "enum": ["draft", "placed", "cancelled"]}
MOVES = {"place": (["draft"], "placed"), "cancel": (["draft", "placed"], "cancelled")}
SMALL = {"type": "integer", "minimum": 1, "maximum": 9}
LIFECYCLE = """
    lifecycle:
      field: status
      actions:
        place: {from: [draft], to: [placed]}
        cancel: {from: [draft, placed], to: [cancelled]}
        lines: {from: [draft]}"""
TOTAL = """
    always:
      the total is the sum: .total == ([$children.line[].amount] | add // 0)"""
TIP = """
    after:
      tip:
        it adds up: .tips == $before.tips + $request.amount and .tips == $response.tips"""
FILTER = """
    filters:
      min_total: .total >= $value"""
ALL = LIFECYCLE + TOTAL + TIP + FILTER


def settings(rules):
    return f"resources:\n  order:{rules}\nlearn: false\n"


def orders(bug=None, lag=0, drops=False):
    """With `lag`, reads of an order show it as it was so many seconds ago."""
    open_to_lines = ["draft", "placed"] if bug == "late lines" else ["draft"]

    def lines_of(call, order_id):
        return [line for line in call.shop.tables["lines"].rows.values()
                if line["order_id"] == str(order_id)]

    def refuses(call):
        allowed, state = MOVES.get(call.kind, (STATUS["enum"], None))
        if call.kind == "tip" and call.sent.get("amount") not in range(1, 10):
            return 422, {"detail": "The amount is wrong."}
        if not call.row or call.row["status"] in allowed:
            return None
        if bug == "refusal moves":
            call.row["status"] = state
        revives = bug == "places cancelled" and call.row["status"] == "cancelled"
        return None if revives and call.kind == "place" else (409, {"detail": "Not now."})

    def stores(call):
        if call.kind == "tip":
            amount = json.loads(call.shop.body)["amount"]
            return {"tips": amount if bug == "tip overwrites" else call.row["tips"] + amount}
        if call.kind == "patch" and bug == "patch resets":
            return {**call.sent, "status": "draft"}
        if call.kind not in MOVES:
            return call.sent
        stays = bug == "cancel does nothing" and call.kind == "cancel"
        return {} if stays else {"status": MOVES[call.kind][1]}

    def shows(call, row):
        amounts = [line["amount"] for line in lines_of(call, row["id"])]
        return {**row, "total": sum(amounts[:1] if bug == "counts one line" else amounts)}

    def answers(call, status, body):
        history = call.table.__dict__.setdefault("history", {})
        if call.kind == "list" and "min_total" in call.query:
            least = int(call.query["min_total"]) + (bug == "filter drops equal")
            body = [each for each in body if each["total"] >= least or bug == "filter ignored"]
        if call.kind == "read" and status == 200 and lag:
            old = [row for at, row in history.get(body["id"], []) if at > time.monotonic() - lag]
            body = {**body, **(old[0] if old else {})}
        for row in call.table.rows.values():
            was = call.table.__dict__.setdefault("last", {}).setdefault(row["id"], dict(row))
            if (was["status"], was["tips"]) != (row["status"], row["tips"]):
                history.setdefault(row["id"], []).append(
                    (time.monotonic(), {"status": was["status"], "tips": was["tips"]}))
            call.table.last[row["id"]] = dict(row)
        # The write has happened, and its retry is refused or counts again.
        if drops and call.kind in ("place", "tip") and len(call.shop.calls) % 3 == 0:
            if call.shop.calls[-1].status != 502:
                return 502, "Bad gateway"
        return status, body

    def removes(call):
        for line in lines_of(call, call.path["id"]):
            del call.shop.tables["lines"].rows[str(line["id"])]
        del call.table.rows[call.path["id"]]

    def refuses_line(call):
        order = call.shop.tables["orders"].rows.get(call.path.get("order_id"))
        if "order_id" in call.path and not order:
            return 404, {"detail": "No such order."}
        if call.kind == "create" and "amount" not in call.sent:
            return 422, {"detail": "amount is required."}
        if call.kind == "create" and order["status"] not in open_to_lines:
            return 409, {"detail": "Not now."}
        return None

    tip = {"required": True, **content({**record(amount=SMALL), "required": ["amount"]})}
    return RecordingShop(
        Table("orders", read_only={"status": STATUS, "total": COUNT, "tips": INTEGER},
              initial={"status": "draft", "tips": 0}, refuses=refuses, stores=stores, shows=shows,
              answers=answers, removes=removes,
              routes={"PUT /orders/{id}": None,
                      **{f"POST /orders/{{id}}/{name}": name for name in [*MOVES, "tip"]}},
              declares={"tip": {"requestBody": tip}, "list": {"parameters": [
                  {"name": "min_total", "in": "query", "schema": COUNT}]}}),
        Table("lines", {"amount": SMALL}, required=("name", "amount"), under="/orders/{order_id}",
              routes={"PUT /lines/{id}": None, "PATCH /lines/{id}": None}, refuses=refuses_line))


class RecordingShop(Shop):
    """A table's hooks get only the fields of a row, and an action has others."""

    def respond(self, method, target, sent):
        self.body = sent
        return super().respond(method, target, sent)


def campaign(shop, rules, *args, examples=30, **options):
    return shop.run("campaign", "--machine", "inferred-order", "--examples", examples,
                    "--fail-fast", *args, settings=settings(rules), **options)


@pytest.mark.parametrize("bug, rules, path, steps, observed", [
    ("places cancelled", LIFECYCLE, "/lifecycle/actions/place", 4, {"status": "cancelled"}),
    ("cancel does nothing", LIFECYCLE, "/lifecycle/actions/cancel", 3, {"status": "draft"}),
    ("refusal moves", LIFECYCLE, "/lifecycle/actions/place", 5, {"status": "placed"}),
    ("patch resets", LIFECYCLE, "/lifecycle/actions/patch", 5, {"status": "draft"}),
    ("late lines", LIFECYCLE, "/lifecycle/actions/lines", 4, {"status": "placed"}),
    ("counts one line", TOTAL, "/always/the total is the sum", 4,
     {".total": 1, "$children.line": [{"amount": 1}, {"amount": 1}]}),
    ("tip overwrites", TIP, "/after/tip/it adds up", 5,
     {".tips": 1, "$before.tips": 1, "$request.amount": 1, "$response.tips": 1}),
    ("filter drops equal", FILTER, "/filters/min_total", 2, {".total": 0, "$value": 0}),
    ("filter ignored", FILTER, "/filters/min_total", 2, {".total": 0, "$value": 1}),
], ids=lambda value: value if str(value)[0].isalpha() else "")
def test_a_broken_rule_is_a_shrunk_finding_with_its_values_and_its_trace_carries_it(
        bug, rules, path, steps, observed):
    result = campaign(orders(bug), rules, "--races", 0)
    (finding,) = [each for each in result.findings if each["check"] == "rule"]
    assert (finding["path"], finding["steps"], finding["observed"]) == (path, steps, observed)
    assert finding["rule"] in finding["message"]
    assert orders(bug).replay(result.out / finding["trace"]).status == 1
    assert orders().replay(result.out / finding["trace"]).status == 0


def test_a_correct_service_keeps_every_rule_also_in_races():
    shop = orders()
    result = campaign(shop, ALL, "--races", 1, "--steps", 40, examples=2)
    assert result.status == 0 and result.report["machines"][0]["races"] and shop.is_as_it_began()
    assert [each["status"] for each in result.report["business_rules"]].count("passed") >= 5


def test_a_read_that_lags_breaks_no_rule():
    result = campaign(orders(lag=0.02), LIFECYCLE + TIP + "\n    lag: 0.1", examples=3)
    assert result.status == 0
    assert sum(each["checks"] for each in result.report["business_rules"]) > 5


def test_a_write_that_was_sent_twice_breaks_no_rule():
    shop = orders(drops=True)
    result = campaign(shop, ALL, "--races", 0, examples=6)
    assert not [each for each in result.findings if each["check"] == "rule"]
    assert [call for call in shop.calls if call.status == 502]


def test_an_action_may_move_the_stock_of_what_its_lines_name():
    def stores(call):
        for line in call.shop.tables["lines"].rows.values() if call.kind == "place" else []:
            if line["order_id"] == call.path["id"]:
                call.shop.tables["products"].rows[str(line["product_id"])]["stock"] += 1
                moved.append(line)
        return call.sent

    def refuses(call):
        known = call.kind != "create" or call.finds("products", call.sent.get("product_id"))
        return None if known else (422, {"detail": "There is no such product."})

    moved, plain = [], {"PUT /%s/{id}": None, "PATCH /%s/{id}": None, "DELETE /%s/{id}": None}
    only_made = {name: {route % name: None for route in plain}
                 for name in ("products", "orders", "lines")}
    shop = Shop(Table("products", {"stock": COUNT}, ("name", "stock"), initial={"stock": 0},
                      routes=only_made["products"]),
                Table("orders", stores=stores,
                      routes={**only_made["orders"], "POST /orders/{id}/place": "place"}),
                Table("lines", {"product_id": INTEGER}, ("name", "product_id"), refuses=refuses,
                      under="/orders/{order_id}", routes=only_made["lines"]))
    result = campaign(shop, "\n    always: {it has a name: .name != null}", "--disposable",
                      "--races", 0, examples=4)
    assert result.status == 0 and moved


def test_rules_hold_on_the_inferred_machines_of_a_marqo_service(fastapi_app, tmp_path):
    (tmp_path / "rules.yaml").write_text(
        "deadlines: {reads: 0.001}\nservices:\n  admin_lambda:\n    resources:\n      experiment:\n"
        "        always: {it has one variant at most: $children.variant | length < 2}")
    result = hpt.run("campaign", "--machine", "inferred-admin_lambda-variant", "--fail-fast",
                     "--races", 0, "--config", tmp_path / "rules.yaml", env=fastapi_app.env)
    assert [(each["check"], each["steps"]) for each in result.findings] == [("rule", 4)]
    (tmp_path / "rules.yaml").write_text("deadlines: {reads: 0.001}")
    replayed = hpt.run("replay", result.traces[0], "--config", tmp_path / "rules.yaml",
                       env=fastapi_app.env)
    assert replayed.status == 1


def test_two_actions_that_exclude_each_other_may_not_both_win_a_race(tmp_path):
    result = campaign(orders("places cancelled"), LIFECYCLE, "--races", 0)
    trace = json.loads(result.traces[0].read_text())
    create, *_, place = trace["steps"]
    trace["steps"] = [create, {**place, "branch": 1}, {**place, "branch": 2}]
    (tmp_path / "race.json").write_text(json.dumps(trace))
    careless = orders()
    careless.plans[0].refuses = lambda call: None
    (finding,) = careless.replay(tmp_path / "race.json").findings
    assert finding["check"] == "rule" and "both accepted in a race" in finding["message"]
    assert orders().replay(tmp_path / "race.json").status == 0


def test_a_rule_that_never_applied_is_reported_with_the_reason():
    result = campaign(orders(), """
    always:
      too rare: select(.total > 1000) | .tips > 0
      no answer: .total
    after:
      tip: {left out: .tips > 0}""", "--exclude", "/tip", "--fail-on", "unreached", examples=2)
    reasons = {each["rule"]: each["reason"] for each in result.report["business_rules"]}
    assert "no result" in reasons["too rare"] and "true or false" in reasons["no answer"]
    assert "never sent" in reasons["left out"]
    assert 'order: the rule "too rare" never applied' in result.stdout and result.status == 1


def test_a_rule_that_never_ends_is_given_up_and_the_run_cleans_up():
    shop = orders()
    result = campaign(shop, "\n    always: {endless: 'until(false; .)'}", examples=1)
    assert result.status == 2
    assert '"endless" was not checked any further: it took more than' in result.stderr
    assert shop.is_as_it_began()


@pytest.mark.parametrize("rules, line, words", [
    ("always:\n  fine: .total > 0\n  cut: .total >", 5, "always: cut: syntax error"),
    ("always:\n  early: .total == $before.total", 4, "$before is not defined"),
    ("always:\n  typo: .totl > 0", 4, 'no field "totl"; the choices are'),
    ("always:\n  nosy: env.HOME == null", 4, "env is not available"),
    ("after:\n  plce: {x: .total > 0}", 4, 'order has no write "plce"'),
    ("filters:\n  least: .total > $value", 4, 'no parameter "least"'),
    ("lifecycle:\n  actions: {}\n  field: state", 5, 'no field "state"'),
    ("lifecycle:\n  field: status\n  actions:\n    place: {to: [plcd]}", 6, 'no state "plcd"'),
    ("unique:\n  - name\n  - [name, nmae]", 5, 'no field "nmae"'),
], ids=lambda value: "")
def test_a_wrong_rule_is_refused_with_its_line_before_anything_is_sent(rules, line, words):
    shop = orders()
    result = shop.campaign(settings="resources:\n  order:\n" + textwrap.indent(rules, "    "))
    assert result.status == 2 and not shop.calls
    assert f".yaml: line {line}: resources: order: " in result.stderr and words in result.stderr


def test_the_lifecycle_that_was_seen_is_printed_and_drawn_and_holds_only_once_it_is_committed():
    first = orders().learn()
    assert learned(first)["resources"]["order"]["lifecycle"] == {"field": "status", "actions": {
        "place": {"from": ["draft"], "to": ["placed"]},
        "cancel": {"from": ["draft", "placed"], "to": ["cancelled"]}}}
    drawing = (first.out / "report.html").read_text().partition("<svg")[2].partition("</svg>")[0]
    assert (drawing.count("<rect"), drawing.count("<path")) == (3, 3)

    committed = yaml.safe_dump(learned(first))
    assert orders().campaign(settings=committed, examples=4).status == 0
    changed = orders("places cancelled").campaign(settings=committed, examples=60)
    assert [each["check"] for each in changed.findings] == ["rule"]
    unaided = orders("places cancelled").campaign(examples=4)
    assert unaided.status == 0
    assert {"action": "place", "from": "cancelled", "to": "placed"} \
        in unaided.report["lifecycles"][0]["transitions"]


def test_the_report_counts_the_checks_of_laws_and_rules_and_merge_adds_them_up():
    parts = [campaign(orders(), TOTAL, "--shard", f"{part}/2", examples=2) for part in (1, 2)]
    merged = hpt.run("merge", *[part.out for part in parts]).report
    laws = [part.report["laws"]["read-after-write"]["checks"] for part in parts]
    rules = [part.report["business_rules"][0]["checks"] for part in parts]
    assert all(laws) and merged["laws"]["read-after-write"]["checks"] == sum(laws)
    assert all(rules) and merged["business_rules"][0]["checks"] == sum(rules)
    assert "order" in merged["laws"]["read-after-write"]["resources"]
    assert merged["laws"]["copy-is-independent"] == {"resources": [], "checks": 0}
