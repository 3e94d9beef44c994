"""The orders' lifecycle, adjustments of stock and credit, and batches."""
import patches
import store
from bugs import on
from resources import guard, need_draft, save, target
from schemas import Refusal


def adjust_stock(request):
    product = guard(request, target(request))
    delta = request.body()["delta"]
    stock = product["stock"] + delta
    if delta < 0 and stock < 0:
        if on["refused-adjustment-applied"]:
            store.update(product, stock=stock)
        raise Refusal(409, "there is not that much in stock")
    store.race("race-lost-adjustment")
    return store.show(store.update(product, stock=stock))


def add_credit(customer, amount):
    if customer["balance_cents"] + amount < 0:
        raise Refusal(409, "the balance is too low")
    store.update(customer, balance_cents=customer["balance_cents"] + amount)


def credit(request):
    customer = guard(request, target(request))
    add_credit(customer, request.body()["amount_cents"])
    return store.show(customer)


def transfer(request):
    sender = guard(request, target(request))
    body = request.body()
    amount = body["amount_cents"]
    try:
        receiver = store.find(request.tenant, "customers", body["to_customer_id"], status=422)
    except Refusal:
        if on["refused-transfer-debits"] and amount <= sender["balance_cents"]:
            add_credit(sender, -amount)
        raise
    if receiver is sender:
        raise Refusal(422, "a transfer needs two customers")
    add_credit(sender, -amount)
    if on["transfer-credits-double"] and not sender["balance_cents"]:
        amount *= 2
    add_credit(receiver, amount)
    return store.show(sender)


def move_stock(order, sign):
    for line in store.lines_of(order):
        product = store.EVERY["products"][line["product_id"]]
        store.update(product, stock=product["stock"] + sign * line["quantity"])


def place(request):
    order = guard(request, target(request))
    need_draft(order)
    if not order["line_count"]:
        raise Refusal(409, "the order has no lines")
    store.race("race-placed-twice")
    move_stock(order, -1)
    return store.show(store.update(order, status="placed", placed_at=store.now()))


def ship(request):
    order = guard(request, target(request))
    status = order["status"]
    if status != "placed" and not (status == "cancelled" and on["cancelled-order-ships"]):
        if on["refused-ship-stamps"]:
            order["shipped_at"] = store.now()
        raise Refusal(409, f"the order is {status}")
    return store.show(store.update(order, status="shipped", shipped_at=store.now()))


def cancel(request):
    order = guard(request, target(request))
    if order["status"] == "shipped":
        raise Refusal(409, "the order is shipped")
    if order["status"] == "placed" and not on["cancel-keeps-stock"]:
        move_stock(order, 1)
    return store.show(store.update(order, status="cancelled"))


def batch_create(request):
    admitted, skus = [], set()
    try:
        for item in request.body()["items"]:
            fields = store.admit(request.tenant, "products", item)
            if fields["sku"].casefold() in skus and not on["batch-repeats-sku"]:
                raise Refusal(409, "the batch repeats a sku")
            skus.add(fields["sku"].casefold())
            admitted.append(fields)
    except Refusal:
        for fields in admitted if on["batch-not-atomic"] else ():
            store.insert(request.tenant, "products", fields)
        raise
    return {"data": [store.show(store.insert(request.tenant, "products", fields))
                     for fields in admitted]}


def batch_update(request):
    results, changes = [], {}
    for item in request.body()["items"]:
        changes = {**(changes if on["batch-update-carries-over"] else {}), **item["changes"]}
        try:
            row = store.find(request.tenant, "products", item["id"])
            result = {"status": 200,
                      "product": save(row, patches.merge(store.writable(row), changes))}
        except Refusal as refusal:
            result = {"status": refusal.status, "detail": refusal.detail}
        results.append({"id": item["id"], **result})
    return {"results": results}


def batch_delete(request):
    results, stopped = [], False
    for key in request.body()["ids"]:
        try:
            row = store.find(request.tenant, "products", key, on["foreign-batch-delete"])
            if not stopped:
                store.delete(row, keep_count=on["batch-delete-keeps-count"])
            results.append({"id": key, "status": 204})
        except Refusal as refusal:
            stopped |= refusal.status == 404 and on["batch-delete-stops-early"]
            results.append({"id": key, "status": refusal.status, "detail": refusal.detail})
    return {"results": results}
