"""Filters, search, sorting, field selection and three styles of paging."""
import base64
import functools
import json
import re
import zlib

import schemas
import store
from bugs import on
from schemas import Refusal, array, choice, text

LARGEST_PAGE = 50
SIZE = {"type": "integer", "minimum": 1, "default": 20,
        "description": f"A larger size than {LARGEST_PAGE} is taken for {LARGEST_PAGE}."}
PAGING = {
    "offset": {"limit": SIZE, "offset": {"type": "integer", "minimum": 0, "default": 0}},
    "page": {"per_page": SIZE, "page": {"type": "integer", "minimum": 1, "default": 1}},
    "cursor": {"limit": SIZE, "cursor": text(400, description="A next_cursor of the same sort.")},
}
STYLES = {"tax-classes": "offset", "suppliers": "page", "products": "offset", "customers": "page",
          "orders": "cursor", "lines": "offset"}
SORTS = {"tax-classes": ("name", "rate_percent"),
         "suppliers": ("name", "country", "lead_days", "product_count", "created_at"),
         "products": ("name", "sku", "price_cents", "weight_grams", "stock", "created_at"),
         "customers": ("name", "tier", "balance_cents", "created_at"),
         "orders": ("number", "priority", "due_on", "status", "total_cents"),
         "lines": ("quantity", "amount_cents")}
RANKS = {"tier": schemas.TIERS, "status": schemas.STATUSES}
SEARCHED = {"suppliers": ("name", "notes"), "products": ("name", "sku"),
            "customers": ("name", "email"), "orders": ("note",)}
FILTERS = {
    "tax-classes": {},
    "suppliers": {"country": {**schemas.COUNTRY, "description": "In any case."}},
    "products": {"active": {"type": "boolean"}, "supplier_id": schemas.ID,
                 "tax_class_id": choice(*schemas.TAX_RATES),
                 "tag": {**schemas.TAG, "description": "Products that have this tag."},
                 "min_price": {**schemas.PRICE, "description": "In cents, inclusive."},
                 "max_price": {**schemas.PRICE, "description": "In cents, inclusive."}},
    "customers": {"tier": choice(*schemas.TIERS),
                  "email": {**schemas.EMAIL, "description": "In any case."}},
    "orders": {"customer_id": schemas.ID, "priority": schemas.integer(1, 5),
               "status": array(choice(*schemas.STATUSES), 4, minItems=1, description="Any of."),
               "due_before": {**schemas.DATE, "description": "Exclusive. Needs a due date."}},
    "lines": {"product_id": schemas.ID},
}
for _kind, _names in SEARCHED.items():
    FILTERS[_kind]["q"] = text(80, description=f"Part of the {' or '.join(_names)}, in any case.")
SELECTABLE = {
    "products": ("sku", "name", "price_cents", "weight_grams", "active", "stock", "tags",
                 "supplier"),
    "customers": ("name", "email", "tier", "address", "balance_cents", "order_count"),
}
TESTS = {
    "country": lambda row, value: row["country"] == value.upper(),
    "email": lambda row, value: row["email"] == value.lower(),
    "active": lambda row, value: (row["active"] == value
                                  or not value and on["false-filter-ignored"]),
    "tag": lambda row, value: value in (",".join(row["tags"]) if on["tag-filter-substring"]
                                        else row["tags"]),
    "min_price": lambda row, value: row["price_cents"] >= value,
    "max_price": lambda row, value: row["price_cents"] <= value - on["max-price-exclusive"],
    "status": lambda row, value: row["status"] in (value[:1] if on["second-status-ignored"]
                                                   else value),
    "due_before": lambda row, value: row["due_on"] is not None and row["due_on"] < value,
}


def parameters(kind):
    order = "newest" if kind == "orders" else "oldest"
    found = {**FILTERS[kind], **PAGING[STYLES[kind]], "sort": choice(
        *(sign + name for name in SORTS[kind] for sign in ("", "-")),
        description=f"A minus reverses. Text ignores case, enums go as declared, nulls are always "
                    f"last, and ties are oldest first. Without it, {order} first.")}
    if kind in SELECTABLE:
        found["fields"] = array(choice(*SELECTABLE[kind]), 10, minItems=1,
                                description="Show only these, and the id.")
    return found


def holds(kind, value, q):
    value = (value or "").casefold()
    if kind == "customers" and on["search-misses-capitals"]:
        return q in value
    if kind == "suppliers" and on["search-wildcards"]:
        at = 0
        for part in q.casefold().split("%"):
            if not (found := re.compile(re.escape(part).replace("_", ".")).search(value, at)):
                return False
            at = found.end()
        return True
    return q.casefold() in value


def select(kind, rows, query):
    found = rows
    for name in FILTERS[kind].keys() & query.keys() - {"q"}:
        test = TESTS.get(name, lambda row, value: row[name] == value)
        found = [row for row in found if test(row, query[name])]
    if "q" not in query:
        return found
    q = query["q"]
    found = [row for row in found if any(holds(kind, row[name], q) for name in SEARCHED[kind])]
    if kind == "products" and on["search-escapes-filters"]:
        found += [row for row in rows if holds(kind, row["sku"], q)]
    if kind == "customers" and on["search-crosses-tenants"]:
        found += [row for row in store.EVERY[kind].values() if holds(kind, row["email"], q)]
    return list({row["id"]: row for row in found}.values())


def place(row, name):
    """The value that a row is sorted by, and its tie-breaker."""
    value = row[name]
    if name in RANKS:
        value = RANKS[name].index(value)
    elif isinstance(value, str):
        value = value.casefold()
    elif name == "weight_grams" and value is not None and on["weight-sorted-as-text"]:
        value = str(value)
    return [value, row["_at"]]


def ordered(rows, name, descending, flip_ties):
    rows = sorted(rows, key=lambda row: row["_at"], reverse=flip_ties)
    return [*sorted((row for row in rows if row[name] is not None),
                    key=lambda row: place(row, name)[0], reverse=descending),
            *(row for row in rows if row[name] is None)]


def follows(mark, name, descending, row):
    value, at = place(row, name)
    if value == mark[0]:
        return at > mark[1] and not on["cursor-skips-ties"]
    if value is None or mark[0] is None:
        return value is None
    return (value < mark[0]) == descending


def seal(sort, mark):
    data = json.dumps([sort, mark]).encode()
    return base64.urlsafe_b64encode(zlib.crc32(data).to_bytes(4, "big") + data).decode().strip("=")


def unseal(sort, name, cursor):
    try:
        _, (value, at) = json.loads(base64.urlsafe_b64decode(cursor + "==")[4:])
        kinds = (str, type(None)) if name == "due_on" else int
        if seal(sort, [value, at]) == cursor and isinstance(value, kinds) and isinstance(at, int):
            return [value, at]
    except (ValueError, TypeError):
        pass
    raise Refusal(422, "the cursor is not one of this sort")


def project(row, names):
    shown = store.show(row)
    if not names:
        return shown
    return {name: shown[name] for name in ("id", *names)
            if shown[name] or not on["projection-drops-falsy"]}


def page(kind, rows, query):
    found = select(kind, rows, query)
    total = len(rows if kind == "customers" and on["total-ignores-filter"] else found)
    sort = query.get("sort", "-_at" if kind == "orders" else "_at")
    name, descending = sort.lstrip("-"), sort[0] == "-"
    found = ordered(found, name, descending,
                    kind == "products" and query["offset"] > 0 and on["ties-differ-by-page"])
    size = min(query.get("limit") or query["per_page"], LARGEST_PAGE)
    if STYLES[kind] == "offset":
        start = query["offset"]
        more = {"total": total, "limit": size, "offset": start}
    elif STYLES[kind] == "page":
        start = (query["page"] - 1) * size
        more = {"total": total, "per_page": size, "page": query["page"]}
    else:
        if "cursor" in query:
            mark = unseal(sort, name, query["cursor"])
            found = list(filter(functools.partial(follows, mark, name, descending), found))
        start = 0
        more = {"next_cursor": seal(sort, place(found[size - 1], name)) if found[size:] else None}
    return {"data": [project(row, query.get("fields")) for row in found[start:start + size]],
            **more}
