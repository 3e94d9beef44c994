"""learned.yaml: what it saves a later run, and what it holds that run to."""
import pytest

import hpt
from shop import PRICE, TEXT, Shop, Table, changing, dropping, learned, learned_text


def asks_for_currency(call):
    if call.kind == "create" and call.sent.get("currency") not in ("NOK", "ISK"):
        return 400, {"currency": ["Must be one of: NOK, ISK."]}


def priced(stores=changing("price", lambda price: round(price, 2))):
    """A shop with something to learn of its requests and of its fields."""
    return Shop(Table(fields={"price": PRICE, "currency": TEXT, "note": TEXT},
                      initial={"note": "none"}, refuses=asks_for_currency, stores=stores),
                Table("brands"))


@pytest.fixture(scope="module")
def file():
    return learned_text(priced().learn())


@pytest.mark.parametrize("command", ["campaign", "stateless"])
def test_with_the_file_learning_sends_no_request_and_asks_nothing(file, command):
    shop = priced()
    result = shop.run(command, "--examples", 2, settings=file)
    assert result.status == 0 and not result.report["questions"]
    assert result.report.get("learning", {"requests": 0})["requests"] == 0
    assert shop.accepted("POST /items")


def test_an_entry_that_is_taken_out_is_learned_anew_and_no_other(file):
    assert "  PUT /brands/{id}: {}\n" in file
    shop = priced()
    result = shop.learn(settings=file.replace("  PUT /brands/{id}: {}\n", ""))
    assert shop.accepted("PUT /brands/{id}") and not shop.accepted("POST /items")
    assert "PUT /brands/{id}" in learned(result)["requests"]


@pytest.mark.parametrize("field, stores", [
    ("note", dropping("note")),
    ("note", changing("note", lambda text: text + ".")),
    ("price", changing("price", lambda price: min(price, 0.5))),
], ids=["owned", "reformatted", "clamped"])
def test_with_the_file_a_new_behaviour_is_a_finding(file, field, stores):
    result = priced(stores).campaign("--machine", "inferred-item", settings=file, examples=20)
    assert result.status == 1 and result.findings[0]["field"] == field
    assert not result.report["questions"]


def test_the_same_seed_gives_the_same_file(file):
    assert learned_text(priced().learn()) == file


def test_the_file_has_its_evidence_in_comments(file):
    comments = "".join(line for line in file.splitlines() if line.lstrip().startswith("#"))
    assert "rounds a number" in comments and "Must be one of: NOK" in comments


def test_shards_learn_the_same():
    first, second = (priced().campaign("--shard", shard) for shard in ("1/2", "2/2"))
    assert first.status == second.status == 0
    assert learned(first)["resources"]["item"]["fields"] == {"price": ["rounded"]}
    assert learned_text(first) == learned_text(second)


def test_learn_false_learns_nothing_and_writes_no_file():
    result = Shop(Table()).campaign(settings="learn: false")
    assert result.status == 0 and "learning" not in result.report
    assert not (result.out / "learned.yaml").exists()


def test_a_secret_that_a_refusal_quotes_is_not_saved():
    secret = "tok-5d41402abc4b2a76"
    shop = Shop(Table(fields={"currency": TEXT}, refuses=lambda call: (
        asks_for_currency(call)
        and (400, {"message": f"currency must be one of: NOK, ISK (caller {secret})"}))),
        Table("brands", refuses=lambda call: (400, {"message": f"'{secret}' may not do this"})))
    result = shop.learn("-H", f"Authorization: Bearer {secret}")
    assert "may not do this" in learned_text(result) and "NOK" in learned_text(result)
    assert hpt.shown(result, secret) == []


def recipe(text):
    return "requests: {POST /items: %s}" % text


@pytest.mark.parametrize("settings, named", [
    ("requests: [POST /items]", "requests"),
    ("requests: {POST /nowhere: {}}", "POST /nowhere"),
    (recipe("7"), "POST /items"),
    (recipe("{requried: [/body/name]}"), "requried"),
    (recipe("{required: [name]}"), "required"),
    (recipe("{values: {/body/name: 7}}"), "/body/name"),
    (recipe("{ids: {/body/name: nothing}}"), "ids"),
    (recipe("{after: [{send: POST /nowhere}]}"), "after"),
    ("resources: {item: {fields: [price]}}", "fields"),
    ("resources: {item: {fields: {price: roundish}}}", "price"),
    ("resources: {item: {fields: {price: 7}}}", "price"),
    ("learn: perhaps", "learn"),
])
def test_an_ill_formed_setting_is_refused_by_its_key_before_any_request(settings, named):
    shop = priced()
    result = shop.campaign(settings=settings)
    assert result.status == 2 and named in result.stderr
    assert not shop.calls


def test_a_trace_replays_without_the_file(file):
    broken = priced(changing("note", lambda text: text[:-1]))
    result = broken.campaign("--machine", "inferred-item", settings=file, examples=20)
    assert result.status == 1
    again = broken.replay(result.traces[0])
    assert again.status == 1 and "learning" not in again.report
    assert again.findings[0]["signature"] == result.findings[0]["signature"]
    mended = priced()
    assert mended.replay(result.traces[0]).status == 0 and mended.accepted("POST /items")


def test_learn_exits_3_if_nothing_is_accepted():
    result = Shop(Table(refuses=lambda call: (400, {"message": "Closed for repairs"}))).learn()
    assert result.status == 3 and result.report["learning"]["accepted"] == 0
    assert "POST /items" in result.report["learning"]["refused"]
