"""Creating, reading, updating and deleting.

A handler takes a router.Request and returns the body of its answer, or raises a Refusal before it
has changed anything.
"""
import hashlib
import json
import re

import lists
import patches
import store
from bugs import on
from schemas import FIELDS, Refusal, check

JSON_PATCH_TYPE = "application/json-patch+json"
cached_summary = {}


def etag(shown):
    if "product_count" in shown and on["etag-misses-counter"]:
        shown = {**shown, "product_count": 0}
    return '"%s"' % hashlib.sha1(json.dumps(shown, sort_keys=True).encode()).hexdigest()[:20]


def names(header, tag, weakly):
    """Whether a precondition's list has the tag."""
    tags = re.findall(r'(?:W/)?"[^"]*"', header)
    if weakly:
        tags, tag = [each.removeprefix("W/") for each in tags], tag.removeprefix("W/")
    return header == "*" or tag in tags


def guard(request, row):
    """Returns the row if the preconditions of a write hold."""
    wanted, unwanted = request.headers.get("if-match"), request.headers.get("if-none-match")
    if (wanted, unwanted) != (None, None):
        tag = etag(store.show(row))
        if wanted is not None and not names(wanted, tag, False) or names(unwanted or "", tag, True):
            raise Refusal(412, "the precondition failed")
    return row


def parent(request, any_tenant=False):
    return store.find(request.tenant, "orders", request.path["order_id"], any_tenant)


def target(request, any_tenant=False):
    kind = request.kind
    row = store.find(request.tenant, kind, request.path[kind[:-1] + "_id"], any_tenant)
    if kind == "lines" and row["order_id"] != parent(request)["id"]:
        raise Refusal(404, "no such line")
    return row


def need_draft(order):
    if order["status"] != "draft":
        raise Refusal(409, f"the order is {order['status']}")


def save(row, fields):
    kind = row["_kind"]
    fields = store.admit(row["_tenant"], kind, check(FIELDS[kind], fields), row)
    return store.show(store.update(row, **fields))


def list_(request):
    if request.kind == "tax-classes":
        rows = list(store.TAX_CLASSES.values())
    elif request.kind == "lines":
        rows = store.lines_of(parent(request, on["foreign-lines-listed"]))
    else:
        rows = store.rows(request.tenant, request.kind)
    return lists.page(request.kind, rows, request.query)


def count(request):
    rows = store.rows(request.tenant, request.kind)
    if request.kind == "products" and on["count-includes-deleted"]:
        rows += store.DELETED_PRODUCTS[request.tenant]
    return {"count": len(lists.select(request.kind, rows, request.query))}


def create(request):
    order = parent(request) if request.kind == "lines" else None
    fields = store.admit(request.tenant, request.kind, request.body())
    if order:
        need_draft(order)
        fields["order_id"] = order["id"]
    if request.kind == "products":
        store.race("race-same-sku")
    return store.show(store.insert(request.tenant, request.kind, fields))


def get(request):
    if request.kind == "products" and on["product-cache-shared"]:
        row = target(request, any_tenant=True)
        if not row.get("_cached"):
            target(request)["_cached"] = True
        return store.show(row)
    return store.show(target(request))


def get_tax_class(request):
    if request.path["tax_class_id"] not in store.TAX_CLASSES:
        raise Refusal(404, "no such tax class")
    return store.show(store.TAX_CLASSES[request.path["tax_class_id"]])


def replace(request):
    row = guard(request, target(request))
    fields = request.body()
    if request.kind == "suppliers":
        if on["put-keeps-omitted"]:
            fields = {**store.writable(row), **request.json()}
        if "if-match" in request.headers:
            store.race("race-both-match")
    save(row, fields)
    if request.kind == "products" and on["put-resets-stock"]:
        row["stock"] = 0
    return store.show(row)


def update(request):
    row = target(request, request.kind == "suppliers" and on["foreign-supplier-patched"])
    if not (request.kind == "customers" and on["patch-ignores-if-match"]):
        guard(request, row)
    patch = request.body()
    if request.media_type == JSON_PATCH_TYPE:
        return json_patch(row, patch)
    if request.kind in ("orders", "lines"):
        need_draft(parent(request))
    return save(row, patches.merge(store.writable(row), patch))


def json_patch(row, operations):
    before = after = store.show(row)
    for operation in operations:
        try:
            after = patches.apply(after, operation)
        except Refusal:
            if on["json-patch-not-atomic"]:
                save(row, after)
            raise
    for name in sorted((before.keys() | after.keys()) - store.writable(row).keys()):
        if name not in before or name not in after or not patches.same(before[name], after[name]):
            raise Refusal(422, f"{name} cannot be written")
    return save(row, after)


def delete(request):
    if request.kind == "suppliers":
        return delete_supplier(request)
    row = guard(request, target(request))
    if request.kind == "lines":
        need_draft(parent(request))
    store.delete(row)


def delete_supplier(request):
    row = store.OWN[request.tenant, "suppliers"].get(request.path["supplier_id"])
    if row is None:
        if "if-match" in request.headers:
            raise Refusal(412, "the precondition failed")
        return
    try:
        guard(request, row)
    except Refusal:
        if on["refused-delete-deletes"]:
            store.delete(row)
        raise
    store.delete(row)


def summary(request):
    if not (cached_summary and on["summary-cache-shared"]):
        cached_summary.update(
            {kind[:-1] + "_count": len(store.OWN[request.tenant, kind])
             for kind in ("suppliers", "products", "customers", "orders")},
            order_total_cents=sum(order["total_cents"]
                                  for order in store.rows(request.tenant, "orders")
                                  if order["status"] != "cancelled"))
    return dict(cached_summary)
