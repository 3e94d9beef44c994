"""The wholesale service itself, without Hippothesis.

Each function under @trace is the shortest trace of the bug that it is named for, and returns
whether the service behaved.
"""
import contextlib
import http.client
import json
import re
import uuid

import jsonschema
import pytest

import hpt
import library

BUGS = {bug["name"]: bug for bug in library.bugs("wholesale")}
TRACES = {}
RACE_ATTEMPTS = 10
ALICE, BOB = ({"Authorization": user} for user in library.USERS["wholesale"])
JSON_PATCH = {"Content-Type": "application/json-patch+json"}
STALE = {"If-Match": '"stale"'}


def trace(function):
    TRACES[function.__name__.replace("_", "-")] = function
    return function


def fresh():
    return "x" + uuid.uuid4().hex[:16]


def key(path):
    return path.rpartition("/")[2]


def goods(**fields):
    return {"sku": fresh(), "name": "a", "price_cents": 5, **fields}


def person(**fields):
    return {"name": "a", "email": fresh() + "@example.com", **fields}


def once():
    return {"Idempotency-Key": fresh()}


class Api:
    """Counts steps and, if given the document, holds every answer against it."""

    def __init__(self, url, document=None):
        self.url, self.document, self.steps = url + "/v1", document, 0

    def send(self, method, path, body=None, headers=None):
        answer = hpt.request(method, self.url + path, body, {**ALICE, **(headers or {})})
        if self.document:
            template = re.sub(r"/(\w+)s/\w{3}_\w+", r"/\1s/{\1_id}", path.partition("?")[0])
            responses = self.document["paths"]["/v1" + template][method.lower()]["responses"]
            response = responses["4XX" if answer.status // 100 == 4 else str(answer.status)]
            if answer.text:
                schema = response["content"][answer.headers["Content-Type"]]["schema"]
                jsonschema.Draft202012Validator({**self.document, **schema}).validate(answer.json)
        return answer

    def step(self, *request, **options):
        self.steps += 1
        return self.send(*request, **options)

    def do(self, *request, expect=(200, 201, 204, 207), **options):
        answer = self.step(*request, **options)
        assert answer.status in expect, answer
        return answer.json if answer.text else None

    def read(self, path, headers=None):
        return self.do("GET", path, headers=headers)

    def exists(self, path, headers=None):
        return self.step("GET", path, headers=headers).status != 404

    def ids(self, path, headers=None):
        return [row["id"] for row in self.read(path, headers)["data"]]

    def together(self, *requests, headers=None):
        """Sends every (method, path, body) before it reads any answer."""
        self.steps += len(requests)
        with contextlib.ExitStack() as stack:
            peers = [http.client.HTTPConnection(self.url.split("/")[2]) for _ in requests]
            for peer in peers:
                stack.callback(peer.close)
                peer.connect()
            for peer, (method, path, body) in zip(peers, requests):
                peer.request(method, "/v1" + path, json.dumps(body), {**ALICE, **(headers or {})})
            return [hpt.Response(answer.status, answer.headers, answer.read().decode())
                    for answer in (peer.getresponse() for peer in peers)]

    def one_wins(self, *requests, headers=None):
        return sum(each.status < 300 for each in self.together(*requests, headers=headers)) == 1

    def add(self, collection, body):
        return f"{collection}/{self.do('POST', collection, body)['id']}"

    def supplier(self, **fields):
        return self.add("/suppliers", {"name": fresh(), **fields})

    def product(self, supplier=None, **fields):
        return self.add("/products", goods(supplier_id=supplier and key(supplier), **fields))

    def batch(self, *items):
        return [row["id"] for row in self.do("POST", "/products/batch", {"items": items})["data"]]

    def customer(self, **fields):
        return self.add("/customers", person(**fields))

    def order(self, customer=None):
        return self.add("/orders", {"customer_id": key(customer or self.customer())})

    def line(self, order, product=None):
        return self.add(order + "/lines", {"product_id": key(product or self.product())})


@trace
def false_filter_ignored(api):
    return key(api.product(name=(q := fresh()))) not in api.ids(f"/products?q={q}&active=false")


@trace
def max_price_exclusive(api):
    return key(api.product(price_cents=1)) in api.ids("/products?max_price=1")


@trace
def tag_filter_substring(api):
    return key(api.product(tags=["ab"])) not in api.ids("/products?tag=a")


@trace
def second_status_ignored(api):
    return key(api.order()) in api.ids("/orders?status=placed,draft")


@trace
def search_escapes_filters(api):
    return key(api.product(sku=(q := fresh()))) not in api.ids(f"/products?q={q}&min_price=6")


@trace
def search_misses_capitals(api):
    return key(api.customer(name="Q")) in api.ids("/customers?q=Q")


@trace
def search_wildcards(api):
    return key(api.supplier(name=(name := fresh()))) not in api.ids(f"/suppliers?q=_{name[1:]}")


@trace
def ties_differ_by_page(api):
    q = fresh()
    made = api.batch(goods(name=q), goods(name=q))
    first = api.ids(path := f"/products?q={q}&sort=name&limit=1")
    return [*first, api.send("GET", path + "&offset=1").json["data"][0]["id"]] == made


@trace
def cursor_skips_ties(api):
    api.order(customer := api.customer())
    api.order(customer)
    page = api.read(path := f"/orders?customer_id={key(customer)}&sort=priority&limit=1")
    return bool(api.send("GET", f"{path}&cursor={page['next_cursor']}").json["data"])


@trace
def weight_sorted_as_text(api):
    q = fresh()
    made = api.batch(goods(name=q, weight_grams=9), goods(name=q, weight_grams=10))
    return api.ids(f"/products?q={q}&sort=weight_grams") == made


@trace
def projection_drops_falsy(api):
    api.product()
    return all("stock" in row for row in api.read("/products?fields=stock")["data"])


@trace
def total_ignores_filter(api):
    api.customer()
    return api.read("/customers?q=" + fresh())["total"] == 0


@trace
def count_includes_deleted(api):
    api.do("DELETE", api.product(name=(q := fresh())))
    return api.read("/products/count?q=" + q)["count"] == 0


@trace
def etag_misses_counter(api):
    made = api.step("POST", "/suppliers", {"name": fresh()})
    api.product(supplier := "/suppliers/" + made.json["id"])
    return api.step("GET", supplier, headers={"If-None-Match": made.headers["ETag"]}).status == 200


@trace
def patch_ignores_if_match(api):
    return api.step("PATCH", api.customer(), {"name": "b"}, STALE).status == 412


@trace
def refused_delete_deletes(api):
    api.do("DELETE", supplier := api.supplier(), headers=STALE, expect=[412])
    return api.exists(supplier)


@trace
def replay_creates_again(api):
    request = "POST", "/orders", {"customer_id": key(customer := api.customer())}, once()
    assert api.do(*request) == api.do(*request)
    return api.read(customer)["order_count"] == 1


@trace
def replay_ignores_body(api):
    api.do("POST", "/products", goods(), headers := once())
    return api.step("POST", "/products", goods(), headers).status == 422


@trace
def put_keeps_omitted(api):
    return api.do("PUT", api.supplier(notes="a"), {"name": fresh()})["notes"] is None


@trace
def merge_replaces_address(api):
    customer = api.customer(address={"city": "a"})
    return api.do("PATCH", customer, {"address": {"street": "b"}})["address"]["city"] == "a"


@trace
def json_patch_not_atomic(api):
    patch = [{"op": op, "path": "/name", "value": op} for op in ("replace", "test")]
    api.do("PATCH", product := api.product(), patch, JSON_PATCH, expect=[409])
    return api.read(product)["name"] == "a"


@trace
def json_patch_add_overwrites(api):
    patch = [{"op": "add", "path": "/highlights/0", "value": "b"}]
    product = api.product(highlights=["a"])
    return api.do("PATCH", product, patch, JSON_PATCH)["highlights"] == ["b", "a"]


@trace
def embedded_supplier_stale(api):
    product = api.product(supplier := api.supplier())
    api.do("PATCH", supplier, {"name": (name := fresh())})
    return api.read(product)["supplier"]["name"] == name


@trace
def move_keeps_old_count(api):
    api.do("PATCH", api.product(supplier := api.supplier()), {"supplier_id": None})
    return api.read(supplier)["product_count"] == 0


@trace
def deleted_supplier_dangles(api):
    product = api.product(supplier := api.supplier())
    api.do("DELETE", supplier)
    return api.read(product)["supplier_id"] is None


@trace
def customer_deleted_with_orders(api):
    api.order(customer := api.customer())
    return api.step("DELETE", customer).status == 409


@trace
def total_keeps_deleted_line(api):
    api.do("DELETE", api.line(order := api.order()))
    return api.read(order)["total_cents"] == 0


@trace
def quantity_misses_total(api):
    api.do("PATCH", api.line(order := api.order()), {"quantity": 2})
    return api.read(order)["total_cents"] == 10


@trace
def update_skips_unique(api):
    api.customer(**(fields := person()))
    return api.step("PATCH", api.customer(), fields).status == 409


@trace
def deleted_sku_stays_taken(api):
    api.do("DELETE", api.product(**(fields := goods())))
    return api.step("POST", "/products", fields).status == 201


@trace
def refused_adjustment_applied(api):
    api.do("POST", (product := api.product()) + "/adjust-stock", {"delta": -1}, expect=[409])
    return api.read(product)["stock"] == 0


@trace
def put_resets_stock(api):
    api.do("POST", (product := api.product()) + "/adjust-stock", {"delta": 1})
    return api.do("PUT", product, goods())["stock"] == 1


@trace
def refused_transfer_debits(api):
    api.do("POST", (customer := api.customer()) + "/credit", {"amount_cents": 1})
    api.do("POST", customer + "/transfer", {"to_customer_id": "a", "amount_cents": 1}, expect=[422])
    return api.read(customer)["balance_cents"] == 1


@trace
def replay_credits_twice(api):
    request = "POST", api.customer() + "/credit", {"amount_cents": 1}, once()
    return api.do(*request) == api.do(*request)


@trace
def refused_ship_stamps(api):
    api.do("POST", (order := api.order()) + "/ship", expect=[409])
    return api.read(order)["shipped_at"] is None


@trace
def batch_not_atomic(api):
    api.do("POST", "/products/batch", {"items": [goods(name=(q := fresh()))] * 2}, expect=[409])
    return not api.ids("/products?q=" + q)


@trace
def batch_repeats_sku(api):
    return api.step("POST", "/products/batch", {"items": [goods()] * 2}).status == 409


@trace
def batch_update_carries_over(api):
    items = [{"id": "a", "changes": {"name": "b"}}, {"id": key(api.product()), "changes": {}}]
    results = api.do("POST", "/products/batch-update", {"items": items})["results"]
    return results[1]["product"]["name"] == "a"


@trace
def batch_delete_stops_early(api):
    api.do("POST", "/products/batch-delete", {"ids": ["a", key(product := api.product())]})
    return not api.exists(product)


@trace
def batch_delete_keeps_count(api):
    product = api.product(supplier := api.supplier())
    api.do("POST", "/products/batch-delete", {"ids": [key(product)]})
    return api.read(supplier)["product_count"] == 0


@trace
def foreign_lines_listed(api):
    return not api.exists(api.order() + "/lines", BOB)


@trace
def foreign_supplier_patched(api):
    return api.step("PATCH", api.supplier(), {"notes": "a"}, BOB).status == 404


@trace
def foreign_supplier_referenced(api):
    return api.step("POST", "/products", goods(supplier_id=key(api.supplier())), BOB).status == 422


@trace
def foreign_batch_delete(api):
    answer = api.do("POST", "/products/batch-delete", {"ids": [key(api.product())]}, BOB)
    return answer["results"][0]["status"] == 404


@trace
def search_crosses_tenants(api):
    return key(api.customer()) not in api.ids("/customers?q=example", BOB)


@trace
def sku_unique_across_tenants(api):
    api.product(**(fields := goods()))
    return api.step("POST", "/products", fields, BOB).status == 201


@trace
def product_cache_shared(api):
    api.read(product := api.product())
    return not api.exists(product, BOB)


@trace
def summary_cache_shared(api):
    api.customer()
    return api.read("/summary") != api.read("/summary", BOB)


@trace
def idempotency_key_shared(api):
    request, headers = ("POST", "/products", goods()), once()
    return api.do(*request, headers)["id"] != api.do(*request, {**headers, **BOB})["id"]


@trace
def race_both_match(api):
    made = api.step("POST", "/suppliers", {"name": fresh()})
    puts = [("PUT", "/suppliers/" + made.json["id"], {"name": fresh()}) for _ in range(2)]
    return api.one_wins(*puts, headers={"If-Match": made.headers["ETag"]})


@trace
def race_same_sku(api):
    return api.one_wins(*[("POST", "/products", goods())] * 2)


@trace
def race_lost_adjustment(api):
    answers = api.together(*[("POST", api.product() + "/adjust-stock", {"delta": 1})] * 2)
    return {answer.json["stock"] for answer in answers} == {1, 2}


@trace
def race_placed_twice(api):
    api.line(order := api.order())
    return api.one_wins(*[("POST", order + "/place", {})] * 2)


@trace
def cancelled_order_ships(api):
    api.do("POST", (order := api.order()) + "/cancel")
    return api.step("POST", order + "/ship").status == 409


@trace
def cancel_keeps_stock(api):
    api.line(order := api.order(), product := api.product())
    api.do("POST", order + "/place")
    api.do("POST", order + "/cancel")
    return api.read(product)["stock"] == 0


@trace
def transfer_credits_double(api):
    sender, receiver = api.customer(), api.customer()
    api.do("POST", sender + "/credit", {"amount_cents": 1})
    api.do("POST", sender + "/transfer", {"to_customer_id": key(receiver), "amount_cents": 1})
    return api.read(receiver)["balance_cents"] == 1


@pytest.fixture(scope="module")
def correct():
    with library.start(service="wholesale") as url:
        yield url, hpt.request("GET", url + "/openapi.json").json


def behaves(name, *service):
    api = Api(*service)
    behaved = TRACES[name](api)
    assert api.steps == BUGS[name]["steps"]
    return behaved


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_shows_in_its_listed_number_of_steps_only_when_on(correct, name):
    attempts = range(RACE_ATTEMPTS if BUGS[name]["law"] == "race" else 1)
    assert all(behaves(name, *correct) for _ in attempts)
    with library.start(name, service="wholesale") as url:
        assert not all(behaves(name, url) for _ in attempts)


def test_the_correct_service_is_surprising_only_in_harmless_ways(correct):
    api = Api(*correct)
    q = fresh()
    light, unknown, heavy = (api.product(name=f" {q} ", weight_grams=weight, tags=["b", "a", "b"])
                             for weight in (1, None, 2))
    page = api.read(f"/products?q={q.upper()}&sort=-weight_grams&limit=99&fields=name,tags")
    assert page["limit"] == 50
    assert page["data"] == [{"id": key(each), "name": q, "tags": ["a", "b"]}
                            for each in (heavy, light, unknown)]
    before = api.read(light)
    assert api.do("PUT", light, {**before, "stock": 9}) == before
    assert api.read("/tax-classes") == api.read("/tax-classes", BOB)

    api.do("DELETE", supplier := api.supplier(), headers=BOB)
    weak = "W/" + api.step("GET", supplier).headers["ETag"]
    api.do("GET", supplier, headers={"If-None-Match": weak}, expect=[304])
    api.do("DELETE", supplier, headers={"If-Match": weak}, expect=[412])

    line = api.line(order := api.order(), light)
    api.do("POST", order + "/place")
    assert api.do("PATCH", light, {"price_cents": 6})["stock"] == -1
    assert api.read(line)["unit_price_cents"] == 5
    assert api.do("POST", order + "/cancel") == api.do("POST", order + "/cancel")
