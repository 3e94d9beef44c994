"""The tables, the rules that hold between rows, and how a row is shown.

A request holds LOCK from start to end. Values in a row are replaced, never changed in place.
"""
import collections
import datetime
import itertools
import os
import threading
import time

from bugs import on
from schemas import FIELDS, TAX_RATES, Refusal

LOCK = threading.Lock()
EVERY = collections.defaultdict(dict)  # kind -> id -> row
OWN = collections.defaultdict(dict)  # (tenant, kind) -> id -> row
DELETED_PRODUCTS = collections.defaultdict(list)  # by tenant
ORDER_NUMBERS = collections.defaultdict(lambda: itertools.count(1001))  # by tenant
SEQUENCE = itertools.count()
UNIQUE = {"suppliers": "name", "products": "sku", "customers": "email"}
TAX_CLASSES = {name: {"id": name, "name": f"{name.title()} rate", "rate_percent": rate, "_at": at}
               for at, (name, rate) in enumerate(TAX_RATES.items())}


def now():
    moment = datetime.datetime.now(datetime.timezone.utc)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def race(bug):
    """Lets other requests in, if the bug is on."""
    if on[bug]:
        LOCK.release()
        time.sleep(0.01)
        LOCK.acquire()


def find(tenant, kind, key, any_tenant=False, status=404):
    row = (EVERY[kind] if any_tenant else OWN[tenant, kind]).get(key)
    if row is None:
        raise Refusal(status, f"no such {kind[:-1]}")
    return row


def rows(tenant, kind, **equal):
    found = list(OWN[tenant, kind].values())
    for name, value in equal.items():
        found = [row for row in found if row[name] == value]
    return found


def lines_of(order):
    return rows(order["_tenant"], "lines", order_id=order["id"])


def count(kind, key, field, change):
    if key in EVERY[kind]:
        EVERY[kind][key][field] += change


def show(row):
    shown = {name: value for name, value in row.items() if name[0] != "_"}
    for name in ("supplier", "customer"):
        if name + "_id" in row:
            other = EVERY[name + "s"].get(row[name + "_id"])
            shown[name] = other and {"id": other["id"], "name": other["name"]}
    if on["embedded-supplier-stale"] and shown.get("supplier"):
        shown["supplier"]["name"] = row["_supplier_name"]
    return shown


def writable(row):
    return {name: row[name] for name in FIELDS[row["_kind"]]["properties"]}


def admit(tenant, kind, fields, old=None):
    """Returns valid fields as they would be stored, or refuses them for what other rows hold."""
    fields = dict(fields)
    for name, tidy in (("name", lambda name: name.strip(" ")), ("email", str.lower),
                       ("country", str.upper), ("tags", lambda tags: sorted(set(tags)))):
        if fields.get(name):
            fields[name] = tidy(fields[name])
    for name in ("supplier", "customer", "product"):
        key = fields.get(name + "_id")
        if key is not None and not (old and old[name + "_id"] == key):
            find(tenant, name + "s", key, name == "supplier" and on["foreign-supplier-referenced"],
                 status=422)
    if kind in UNIQUE and not (old and kind == "customers" and on["update-skips-unique"]):
        others = rows(tenant, kind)
        if kind == "products" and on["sku-unique-across-tenants"]:
            others = list(EVERY[kind].values())
        if kind == "products" and on["deleted-sku-stays-taken"]:
            others += DELETED_PRODUCTS[tenant]
        name = UNIQUE[kind]
        value = fields[name].casefold()
        if any(row[name].casefold() == value and row is not old for row in others):
            raise Refusal(409, f"that {name} is taken")
    return fields


def join_supplier(product):
    if supplier := EVERY["suppliers"].get(product["supplier_id"]):
        supplier["product_count"] += 1
        product["_supplier_name"] = supplier["name"]


def insert(tenant, kind, fields):
    moment = now()
    row = {"id": f"{kind[:3]}_{os.urandom(8).hex()}", **fields, "version": 1, "created_at": moment,
           "updated_at": moment, "_tenant": tenant, "_kind": kind, "_at": next(SEQUENCE)}
    if kind == "suppliers":
        row.update(product_count=0)
    elif kind == "products":
        row.update(stock=0)
        join_supplier(row)
    elif kind == "customers":
        row.update(balance_cents=0, order_count=0)
    elif kind == "orders":
        row.update(number=next(ORDER_NUMBERS[tenant]), status="draft", line_count=0, total_cents=0,
                   placed_at=None, shipped_at=None)
        count("customers", row["customer_id"], "order_count", 1)
    else:
        product = EVERY["products"][row["product_id"]]
        row.update(product_name=product["name"], unit_price_cents=product["price_cents"],
                   amount_cents=product["price_cents"] * row["quantity"])
        count("orders", row["order_id"], "line_count", 1)
        count("orders", row["order_id"], "total_cents", row["amount_cents"])
    EVERY[kind][row["id"]] = OWN[tenant, kind][row["id"]] = row
    return row


def update(row, **fields):
    changed = {name: value for name, value in fields.items() if row[name] != value}
    if not changed:
        return row
    old = dict(row)
    row.update(changed, version=row["version"] + 1, updated_at=now(), _cached=False)
    if "supplier_id" in changed:
        if not on["move-keeps-old-count"]:
            count("suppliers", old["supplier_id"], "product_count", -1)
        join_supplier(row)
    if "customer_id" in changed:
        count("customers", old["customer_id"], "order_count", -1)
        count("customers", row["customer_id"], "order_count", 1)
    if "quantity" in changed:
        row["amount_cents"] = row["unit_price_cents"] * row["quantity"]
        if not on["quantity-misses-total"]:
            count("orders", row["order_id"], "total_cents",
                  row["amount_cents"] - old["amount_cents"])
    return row


def delete(row, keep_count=False):
    tenant, kind, key = row["_tenant"], row["_kind"], row["id"]
    if kind == "suppliers":
        if not on["deleted-supplier-dangles"]:
            for product in rows(tenant, "products", supplier_id=key):
                update(product, supplier_id=None)
    elif kind == "products":
        if rows(tenant, "lines", product_id=key):
            raise Refusal(409, "the product is on an order")
        if not keep_count:
            count("suppliers", row["supplier_id"], "product_count", -1)
        DELETED_PRODUCTS[tenant].append(row)
    elif kind == "customers":
        if row["order_count"] and not on["customer-deleted-with-orders"]:
            raise Refusal(409, "the customer has orders")
    elif kind == "orders":
        if row["status"] == "placed":
            raise Refusal(409, "a placed order must be shipped or cancelled first")
        for line in lines_of(row):
            delete(line)
        count("customers", row["customer_id"], "order_count", -1)
    else:
        count("orders", row["order_id"], "line_count", -1)
        if not on["total-keeps-deleted-line"]:
            count("orders", row["order_id"], "total_cents", -row["amount_cents"])
    del EVERY[kind][key], OWN[tenant, kind][key]
