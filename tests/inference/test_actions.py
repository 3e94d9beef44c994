"""Writes that need a state, happen once, name a second instance, or leave a field out."""
import time

import pytest

from notes_service import content, record
from shop import INTEGER, TEXT, Shop, Table, learned
from small_api import succeeded

AMOUNT = {"type": "integer", "minimum": 1, "maximum": 100}
STAGES = ["draft", "checked", "signed", "sent"]
STEPS = dict(zip(["check", "sign", "send"], zip(STAGES, STAGES[1:])))


def letters(*habits):
    """A letter is checked, signed and sent, in that order."""
    def act(call):
        if call.kind not in STEPS:
            return None
        before, after = STEPS[call.kind]
        if call.row["state"] != before:
            return 409, {"detail": f"It is {call.row['state']}."}
        if f"{call.kind} waits" in habits:
            call.shop.lock.release()
            time.sleep(0.01)
            call.shop.lock.acquire()
        call.row["state"] = after
        return 200, dict(call.row)

    return Shop(Table("letters", read_only={"state": {"type": "string", "enum": STAGES}},
                      initial={"state": "draft"}, refuses=act,
                      routes={f"POST /letters/{{id}}/{verb}": verb for verb in STEPS}))


def takes(**fields):
    return {"requestBody": {"required": True,
                            **content({**record(**fields), "required": list(fields)})}}


def wallets(*habits):
    """Money moves by an action, or by creating a payment."""
    def move(call, source, target):
        wallets, amount = call.shop.tables["wallets"].rows, call.sent.get("amount")
        source, target = wallets.get(str(source)), wallets.get(str(target))
        if not source or type(amount) is not int or not 1 <= amount <= 100:
            return 422, {"detail": "The wallet or the amount is wrong."}
        if target or f"{call.kind} debits first" in habits:
            source["balance"] -= amount
        if not target:
            return 422, {"detail": "That to_wallet_id does not exist."}
        target["balance"] += amount

    def transfer(call):
        if call.kind == "transfer":
            return move(call, call.row["id"], call.sent.get("to_wallet_id")) or (200, call.row)

    def pay(call):
        if call.kind == "create":
            return move(call, call.sent.get("from_wallet_id"), call.sent.get("to_wallet_id"))

    ends = {"from_wallet_id": INTEGER, "to_wallet_id": INTEGER, "amount": AMOUNT}
    return Shop(
        Table("wallets", read_only={"balance": INTEGER}, initial={"balance": 0}, refuses=transfer,
              others=[{"name": "theirs"}], routes={"POST /wallets/{id}/transfer": "transfer"},
              declares={"transfer": takes(to_wallet_id=INTEGER, amount=AMOUNT)}),
        Table("payments", ends, required=("name", *ends), refuses=pay,
              routes={"PUT /payments/{id}": None, "PATCH /payments/{id}": None}))


def folders_and_files():
    """A file can be moved, and goes with the folder that it is in then."""
    def refuse(call):
        if call.kind in ("create", "move") and not call.finds("folders",
                                                              call.sent.get("folder_id")):
            return 422, {"detail": "That folder_id does not exist."}

    def remove_folder(call):
        files, folder = call.shop.tables["files"].rows, call.table.rows.pop(call.path["id"])
        for key in [key for key in files if files[key]["folder_id"] == folder["id"]]:
            del files[key]

    return Shop(Table("folders", removes=remove_folder),
                Table("files", {"folder_id": INTEGER}, required=("name", "folder_id"),
                      refuses=refuse, declares={"move": takes(folder_id=INTEGER)},
                      routes={"POST /files/{id}/move": "move", "PUT /files/{id}": None,
                              "PATCH /files/{id}": None}))


def test_an_action_at_the_end_of_a_lifecycle_is_reached_in_the_first_runs():
    result = letters().run("campaign", "--examples", 10)
    assert result.status == 0
    assert {"letter_send", "letter_send_at_once"} <= succeeded(result)
    assert learned(result)["resources"]["letter"]["once"] == [
        f"POST /letters/{{id}}/{verb}" for verb in STEPS]


def test_a_transition_that_two_requests_at_once_both_make_is_a_finding():
    shop = letters("sign waits")
    result = shop.run("campaign", "--fail-fast")
    (finding,) = result.findings
    assert finding["law"] == "transition-happens-once" and finding["steps"] <= 4
    assert "stopped    at the first finding" in result.stdout and "fix:" not in result.stdout
    assert shop.replay(result.traces[0]).status == 1
    assert letters().replay(result.traces[0]).status == 0


@pytest.mark.parametrize("write", ["transfer", "create"])
def test_a_refused_write_that_changes_an_instance_which_it_names_is_a_finding(write):
    shop = wallets(f"{write} debits first")
    result = shop.run("campaign", "--fail-fast", "--races", 0)
    assert result.findings[0]["law"] == "refused-action-changes-nothing"
    assert shop.is_as_it_began()
    assert wallets().replay(result.traces[0]).status == 0


@pytest.mark.parametrize("description, is_finding", [
    ("Fields that are omitted are reset.", True), ("Omitted fields keep their values.", False)])
def test_a_replace_that_keeps_a_field_is_held_to_its_description(description, is_finding):
    shop = Shop(Table(fields={"note": TEXT}, initial={"note": ""},
                      declares={"replace": {"description": description}}))
    result = shop.campaign(examples=30)
    assert [each["path"] for each in result.findings] == ["/kept"] * is_finding


@pytest.mark.parametrize("verb, sent", [("rename", {"name": TEXT}), ("transfer", {"to": TEXT}),
                                        ("transfer", {"team_id": INTEGER})])
def test_an_action_that_could_take_an_instance_out_of_reach_needs_disposable(verb, sent):
    route = f"POST /items/{{id}}/{verb}"
    shop = Shop(Table(routes={route: verb}, declares={verb: takes(**sent)}))
    assert shop.campaign().status == 0 and not [call for call in shop.calls if call.kind == verb]


def test_an_instance_that_an_action_moved_may_go_with_its_new_owner():
    shop = folders_and_files()
    result = shop.run("campaign", "--examples", 20, "--machine", "inferred-file")
    assert result.status == 0 and "file_move" in succeeded(result) and shop.is_as_it_began()
