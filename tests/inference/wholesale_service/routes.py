"""The table of operations, from which both the router and the document are made."""
import collections

import actions
import lists
import resources
import schemas
from schemas import CHANGES, FIELDS

JSON = "application/json"
# `bodies` has a schema for each media type, `query` one for each parameter, and `answer` names one.
Route = collections.namedtuple(
    "Route", "method path name kind handler status answer description bodies query")
ROUTES = []
DELETES = {
    "suppliers": "Its products lose their supplier. Answers 204 also if there is no such supplier.",
    "products": "409 while an order line refers to it.",
    "customers": "409 while the customer has orders.",
    "orders": "Deletes its lines too, and leaves the stock alone. 409 while it is placed.",
    "lines": "409 unless the order is a draft.",
}


def route(method, path, name, kind, handler, answer, description="", status=200, body=None,
          bodies=None, query=None):
    ROUTES.append(Route(method, "/v1" + path, name, kind, handler, status, answer, description,
                        {JSON: body} if body else bodies or {}, query or {}))


def resource(kind, path):
    one = kind[:-1].title()
    item = f"{path}/{{{kind[:-1]}_id}}"
    drafts = "409 unless the order is a draft." if kind in ("orders", "lines") else ""
    patches = {"application/merge-patch+json": CHANGES[kind], JSON: CHANGES[kind]}
    if kind == "products":
        patches[resources.JSON_PATCH_TYPE] = schemas.JSON_PATCH
    route("GET", path, f"list{one}s", kind, resources.list_, one + "Page",
          query=lists.parameters(kind))
    route("POST", path, "create" + one, kind, resources.create, one,
          drafts if kind == "lines" else "", 201, FIELDS[kind])
    if kind in ("products", "orders"):
        route("GET", path + "/count", f"count{one}s", kind, resources.count, "Count",
              query=lists.FILTERS[kind])
    route("GET", item, "get" + one, kind, resources.get, one)
    if not drafts:
        route("PUT", item, "replace" + one, kind, resources.replace, one,
              "A field that is left out gets its default.", body=FIELDS[kind])
    route("PATCH", item, "update" + one, kind, resources.update, one, drafts, bodies=patches)
    route("DELETE", item, "delete" + one, kind, resources.delete, None, DELETES[kind], 204)


def action(kind, verb, handler, description, body=None):
    one = kind[:-1]
    route("POST", f"/{kind}/{{{one}_id}}/{verb}", verb.partition("-")[0] + one.title(), kind,
          handler, one.title(), description, body=body)


route("GET", "/tax-classes", "listTaxClasses", "tax-classes", resources.list_, "TaxClassPage",
      "The same for every tenant.", query=lists.parameters("tax-classes"))
route("GET", "/tax-classes/{tax_class_id}", "getTaxClass", "tax-classes", resources.get_tax_class,
      "TaxClass")
resource("suppliers", "/suppliers")
resource("products", "/products")
action("products", "adjust-stock", actions.adjust_stock,
       "Adds delta to the stock. 409 for a negative delta that would leave it below 0.",
       schemas.ADJUSTMENT)
route("POST", "/products/batch", "createProducts", "products", actions.batch_create, "Products",
      "Creates all of them or none.", 201, schemas.BATCH_CREATE)
route("POST", "/products/batch-update", "updateProducts", "products", actions.batch_update,
      "Results", "Applies each merge patch on its own, in order.", 207, schemas.BATCH_UPDATE)
route("POST", "/products/batch-delete", "deleteProducts", "products", actions.batch_delete,
      "Results", "Deletes each on its own, in order.", 207, schemas.BATCH_DELETE)
resource("customers", "/customers")
action("customers", "credit", actions.credit,
       "Adds to the balance. 409 if that would leave it below 0.", schemas.CREDIT)
action("customers", "transfer", actions.transfer,
       "Moves credit to another customer. 409 if the balance is too low.", schemas.TRANSFER)
resource("orders", "/orders")
action("orders", "place", actions.place,
       "A draft with lines becomes placed, and its quantities leave the stock. Otherwise 409.")
action("orders", "ship", actions.ship, "A placed order becomes shipped. Otherwise 409.")
action("orders", "cancel", actions.cancel,
       "Cancels the order, and returns the stock of a placed one. 409 if it is shipped.")
resource("lines", "/orders/{order_id}/lines")
route("GET", "/summary", "getSummary", "summary", resources.summary, "Summary",
      "The tenant's totals. The sum leaves out cancelled orders.")
