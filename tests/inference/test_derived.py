"""References, copies, totals, unique values and actions, on tables of teams and their tasks."""
import time

import pytest

from notes_service import content, record
from shop import FLAG, INTEGER, PRICE, TEXT, Shop, Table, learned

SMALL = {"type": "integer", "minimum": 1, "maximum": 100}
STATE = {"type": "string", "enum": ["open", "closed", "parked"], "default": "open"}
CONFLICT = 409, {"detail": "That already exists."}


def rows(call, table):
    return call.shop.tables[table].rows


def teams_and_tasks(*habits):
    """Teams keep running totals of their tasks, and a task shows its team."""
    deleted = []

    def book(call, task, sign):
        team = rows(call, "teams").get(str(task.get("team_id")))
        if team:
            team["task_count"] += sign
            team["open_tasks"] += sign * (task["state"] == "open")
            team["effort"] += sign * task["hours"] * task["rate"]
            team["tasks_filed"] += sign > 0 and call.kind == "create"

    def store_task(call):
        moves = call.sent.get("team_id") not in (None, call.row.get("team_id"))
        if call.kind != "create" and not (moves and "move forgets the old team" in habits):
            book(call, call.row, -1)
        task = {**call.row, **call.sent}
        book(call, task, 1)
        if call.kind == "create" or moves:
            task["kept"] = rows(call, "teams").get(str(task["team_id"]), {}).get("name")
        return task

    def remove_task(call):
        task = call.table.rows.pop(call.path["id"])
        if "delete forgets the totals" not in habits:
            book(call, task, -1)

    def show_task(call, task):
        team = rows(call, "teams").get(str(task["team_id"]))
        name = task["kept"] if "copy is stale" in habits or not team else team.get("name")
        return {**{key: task[key] for key in task if key != "kept"},
                "team_name": task["kept"] or "",
                "team": {"id": task["team_id"], "name": name or ""}}

    def refuse_task(call):
        if call.kind in ("create", "replace") and not {"team_id", "hours", "rate"} <= {*call.sent}:
            return 422, {"detail": "A field is missing."}
        if ("team_id" in call.sent and not call.finds("teams", call.sent["team_id"])
                and f"{call.kind} takes any team" not in habits):
            return 422, {"detail": "That team_id does not exist."}

    def refuse_team(call):
        names = [row.get("name") for row in call.table.rows.values() if row is not call.row]
        if "deleted name stays taken" in habits:
            names += deleted
        if call.sent.get("name", 0) in names and f"{call.kind} takes any name" not in habits:
            return CONFLICT
        if call.kind == "delete" and "delete leaves the tasks" not in habits and any(
                task["team_id"] == call.row["id"] for task in rows(call, "tasks").values()):
            return 409, {"detail": "It has tasks."}

    def remove_team(call):
        deleted.append(call.table.rows.pop(call.path["id"]).get("name"))

    totals = dict.fromkeys(["task_count", "open_tasks", "effort", "tasks_filed"], 0)
    return Shop(
        Table("teams", read_only=dict.fromkeys(totals, INTEGER), initial=totals,
              routes={"PUT /teams/{id}": None}, refuses=refuse_team, removes=remove_team),
        Table("tasks", {"team_id": INTEGER, "hours": SMALL, "rate": SMALL, "state": STATE},
              required=("name", "team_id", "hours", "rate"), routes={"PUT /tasks/{id}": None},
              read_only={"team_name": TEXT, "team": record(id=INTEGER, name=TEXT)},
              refuses=refuse_task, stores=store_task, shows=show_task, removes=remove_task))


def orders_and_lines():
    """Nothing here is a fault: a discount, refunds, a snapshot, a bin, and a count that is late."""
    def lines_of(call, order):
        return [line for line in rows(call, "lines").values()
                if line["order_id"] == order["id"] and not line["deleted"]]

    def show_order(call, order):
        lines = lines_of(call, order)
        total = sum(line["price"] * (-1 if line["kind"] == "refund" else 1) for line in lines)
        late = [line for line in lines if time.monotonic() - line["made"] > 0.002]
        return {**order, "total": round(max(0, total - order["discount"]), 2),
                "big_lines": sum(line["price"] > 50 for line in lines), "line_count": len(late)}

    def refuse_line(call):
        if call.kind == "create" and not {"order_id", "price"} <= {*call.sent}:
            return 422, {"detail": "A field is missing."}
        if "order_id" in call.sent and not call.finds("orders", call.sent["order_id"]):
            return 422, {"detail": "That order_id does not exist."}
        if call.kind == "create" and call.sent.get("name") in [
                line.get("name") for line in call.table.rows.values()]:
            return CONFLICT

    def store_line(call):
        order = rows(call, "orders")[str(call.sent["order_id"])]
        return {**call.sent, "made": time.monotonic(),
                "order": {"id": order["id"], "name": order.get("name", "")}}

    number = {"type": "number"}
    snapshot = {**record(id=INTEGER, name=TEXT), "description": "The order at the time of sale."}
    return Shop(
        Table("orders", {"discount": {**SMALL, "minimum": 0, "default": 0}}, shows=show_order,
              read_only={"total": number, "big_lines": INTEGER, "line_count": INTEGER}),
        Table("lines", {"order_id": INTEGER, "price": PRICE,
                        "kind": {"type": "string", "enum": ["sale", "refund"], "default": "sale"}},
              required=("name", "order_id", "price"), initial={"deleted": False},
              read_only={"order": snapshot, "deleted": FLAG, "made": number},
              routes={"PUT /lines/{id}": None, "PATCH /lines/{id}": None}, refuses=refuse_line,
              stores=store_line, removes=lambda call: call.row.update(deleted=True)))


def accounts(*habits):
    """An account takes deposits, and withdrawals up to its balance."""
    def act(call):
        if call.kind not in ("deposit", "withdraw"):
            return None
        amount = call.sent.get("amount")
        if type(amount) is not int or not 1 <= amount <= 100:
            return 422, {"detail": "amount must be from 1 to 100."}
        balance = call.row["balance"] + (amount if call.kind == "deposit" else -amount)
        if balance < 0:
            call.row["failed_attempts"] += 1
            if "refusal takes the money" in habits:
                call.row["balance"] = balance
            return 409, {"detail": "Not enough."}
        if "reads, waits and writes" in habits:
            call.shop.lock.release()
            time.sleep(0.004)
            call.shop.lock.acquire()
        call.row["balance"] = balance
        return 200, dict(call.row)

    takes = {"requestBody": {"required": True,
                             **content({**record(amount=SMALL), "required": ["amount"]})}}
    return Shop(Table("accounts", read_only={"balance": INTEGER, "failed_attempts": INTEGER},
                      initial={"balance": 0, "failed_attempts": 0}, refuses=act,
                      routes={"POST /accounts/{id}/deposit": "deposit",
                              "POST /accounts/{id}/withdraw": "withdraw",
                              "PUT /accounts/{id}": None},
                      declares={"deposit": takes, "withdraw": takes}))


def campaign(shop, *args, examples=60, **options):
    return shop.run("campaign", "--examples", examples, "--fail-fast", *args, **options)


def succeeded(result):
    return {rule["rule"] for machine in result.report["machines"] for rule in machine["rules"]
            if rule["succeeded"]}


def test_learning_finds_what_follows_and_asks_about_what_does_not():
    shop = teams_and_tasks()
    result = shop.learn()
    team, task = (learned(result)["resources"][name] for name in ("team", "task"))
    link = {"of": "task", "by": "team_id"}
    any_state = {"state": ["open", "closed", "parked"]}
    assert team["totals"] == {
        "task_count": {**link, "when": any_state},
        "open_tasks": {**link, "when": {"state": ["open"]},
                       "unless": {"state": ["closed", "parked"]}},
        "effort": {**link, "sum": ["hours", "rate"], "when": any_state},
        "tasks_filed": False}
    assert team["unique"] == ["name"] and "unique" not in task
    assert task["embeds"] == {"team_name": False,
                              "team": {"of": "team", "by": "team_id", "fields": ["name"],
                                       "while": {"state": ["open"]}}}
    assert task["integrity"] == {"team_id": "always"}
    assert {each["question"] for each in result.report["questions"]} == {"cumulative", "snapshot"}
    assert shop.is_as_it_began()


def test_a_service_that_keeps_its_books_passes_each_law():
    shop = teams_and_tasks()
    result = campaign(shop, "--machine", "inferred-task", examples=4)
    assert result.status == 0 and shop.is_as_it_began()
    assert succeeded(result) >= {"add_up_team", "compare_task_with_sources",
                                 "follow_task_references"}


def test_what_a_designer_could_mean_is_no_finding():
    result = campaign(orders_and_lines(), "--machine", "inferred-line", "--disposable", examples=3,
                      deadlines="deadlines: {cleanup: 0.05}")
    assert result.status == 0
    order, line = (learned(result)["resources"][name] for name in ("order", "line"))
    assert order["totals"]["total"]["while"] == {"discount": [0]}
    assert "big_lines" not in order["totals"] and "embeds" not in line
    assert line["integrity"] == {"order_id": "on_write"} and "add_up_order" in succeeded(result)


@pytest.mark.parametrize("habit, machine, law, path, steps", [
    ("move forgets the old team", "task", "total-follows-parts", "/total", 5),
    ("delete forgets the totals", "task", "total-follows-parts", "/total", 4),
    ("copy is stale", "task", "copy-follows-source", "/copy", 4),
    ("patch takes any team", "task", "no-dangling-reference", None, 6),
    ("delete leaves the tasks", "task", "no-dangling-reference", "/dangling", 4),
    ("patch takes any name", "team", "unique-is-held-and-freed", "/unique", 6),
    ("deleted name stays taken", "team", "unique-is-held-and-freed", "/freed", 4),
])
def test_a_slip_is_found_before_the_random_runs_and_replays(habit, machine, law, path, steps):
    shop = teams_and_tasks(habit)
    result = campaign(shop, "--machine", "inferred-" + machine, "--steps", 1, examples=1)
    finding = result.findings[0]
    assert finding["law"] == law and path in (None, finding["path"]) and finding["steps"] <= steps
    assert shop.replay(result.traces[0]).status == 1
    assert teams_and_tasks().replay(result.traces[0]).status == 0


def test_a_total_that_the_settings_insist_on_is_held_to():
    result = campaign(teams_and_tasks(), "--machine", "inferred-task", "--races", 0, settings="""
resources: {team: {totals: {tasks_filed: {of: task, by: team_id}}}}""")
    assert "tasks_filed" in result.findings[0]["signature"]


@pytest.mark.parametrize("settings, complaint", [
    ("{totals: {n: {of: chore}}}", '"chore" is no resource'),
    ("{totals: {n: {of: task}}}", "it needs `by`"),
    ("{totals: {n: {of: task, by: team_id, when: {state: open}}}}", "must be a list of values"),
    ("{embeds: {n: {of: task, by: lead}}}", "either `field` or `fields`"),
    ("{integrity: {lead: yes please}}", "always, on_write or false"),
    ("{adjusts: {POST /pay: {field: n, adds: 1}}}", "has no operation"),
])
def test_an_entry_that_cannot_be_meant_is_refused(settings, complaint):
    result = teams_and_tasks().learn(settings="resources: {team: %s}" % settings)
    assert result.status == 2 and complaint in result.stderr


def test_adjustments_race_and_a_refusal_may_count_its_attempts():
    result = campaign(accounts(), "--races", 1, examples=6)
    assert result.status == 0
    assert learned(result)["resources"]["account"]["adjusts"] == {
        "POST /accounts/{id}/deposit": {"field": "balance", "adds": 1, "times": "/body/amount"},
        "POST /accounts/{id}/withdraw": {"field": "balance", "adds": -1, "times": "/body/amount",
                                         "stops_at_zero": True}}
    assert {"account_deposit_adjusting", "account_withdraw_watched"} <= succeeded(result)


def test_a_refused_action_that_changes_a_field_of_the_servers_is_a_finding():
    shop = accounts("refusal takes the money")
    result = campaign(shop, "--steps", 1, examples=1)
    (finding,) = result.findings
    assert (finding["law"], finding["steps"]) == ("refused-action-changes-nothing", 2)
    assert shop.replay(result.traces[0]).status == 1
    assert accounts().replay(result.traces[0]).status == 0


@pytest.mark.parametrize("step, stop, bound", [(-1, max, 40), (1, min, 60)])
def test_an_adjustment_that_stops_at_a_bound_of_the_schema_is_not_lost(step, stop, bound):
    def turn(call):
        if call.kind != "turn":
            return None
        call.row["level"] = stop(call.row["level"] + step, bound)
        return 200, dict(call.row)

    shop = Shop(Table("dials", fields={"level": {**INTEGER, "minimum": 40, "maximum": 60}},
                      initial={"level": 50}, refuses=turn,
                      routes={"POST /dials/{id}/turn": "turn", "PUT /dials/{id}": None}))
    result = campaign(shop, "--races", 1, examples=30, settings="""
resources: {dial: {adjusts: {"POST /dials/{id}/turn": {field: level, adds: %d}}}}""" % step)
    assert result.status == 0 and "dial_turn_adjusting" in succeeded(result), result


def test_a_lost_adjustment_is_a_race():
    (finding,) = campaign(accounts("reads, waits and writes"), "--races", 1).findings
    assert (finding["check"], finding["law"]) == ("race", "racing-actions-both-count")
