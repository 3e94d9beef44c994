"""The OpenAPI document."""
import re

import lists
import schemas
from routes import JSON, ROUTES
from schemas import FIELDS, ID, choice, record

KEY = schemas.text(255)
STRING = {"type": "string"}
INTEGER = {"type": "integer"}
COUNT = {"type": "integer", "minimum": 0}
TIME = {"type": "string", "format": "date-time"}
ABOUT = """Suppliers, products, customers and orders. A token sees one tenant, and the things of
other tenants do not exist for it. Unknown and read-only fields of a request are ignored, except by
JSON Patch. A reference to something that does not exist gets 422, and a taken value 409. `version`
and `updated_at` follow a thing's own changes, not those of its counters or embedded names."""


def ref(name):
    return {"$ref": "#/components/schemas/" + name}


def many(items):
    return {"type": "array", "items": items}


def nullable(schema):
    return {**schema, "type": [schema["type"], "null"]}


def stored(kind, **computed):
    computed = {"id": ID, **computed, "version": INTEGER, "created_at": TIME, "updated_at": TIME}
    fields = {**FIELDS[kind]["properties"],
              **{name: {**schema, "readOnly": True} for name, schema in computed.items()}}
    return {"type": "object", "properties": fields, "required": list(fields)}


def components():
    embedded = record(id=ID, name=STRING)
    copied = {"description": "The product's, when the line was made."}
    found = {
        "TaxClass": record(id=ID, name=STRING, rate_percent=COUNT),
        "Supplier": stored("suppliers", product_count=COUNT),
        "Product": stored("products", supplier=nullable(embedded),
                          stock={**INTEGER, "description": "Negative for back orders."}),
        "Customer": stored("customers", balance_cents=COUNT, order_count=COUNT),
        "Order": stored("orders", customer=embedded, number=INTEGER, line_count=COUNT,
                        status=choice(*schemas.STATUSES), total_cents=COUNT,
                        placed_at=nullable(TIME), shipped_at=nullable(TIME)),
        "Line": stored("lines", order_id=ID, product_name={**STRING, **copied},
                       unit_price_cents={**COUNT, **copied}, amount_cents=COUNT),
        "Count": record(count=COUNT),
        "Products": record(data=many(ref("Product"))),
        "Results": record(results=many({
            **record(id=ID, status=INTEGER, product=ref("Product"), detail=STRING),
            "required": ["id", "status"]})),
        "Summary": record(supplier_count=COUNT, product_count=COUNT, customer_count=COUNT,
                          order_count=COUNT, order_total_cents=COUNT),
        "Problem": record(status=INTEGER, detail=STRING),
    }
    paging = {"offset": {"total": COUNT, "limit": COUNT, "offset": COUNT},
              "page": {"total": COUNT, "per_page": COUNT, "page": COUNT},
              "cursor": {"next_cursor": nullable(STRING)}}
    for kind, style in lists.STYLES.items():
        name = item = "TaxClass" if kind == "tax-classes" else kind[:-1].title()
        if kind in lists.SELECTABLE:
            item = name + "Selection"
            found[item] = {**found[name], "required": ["id"]}
        found[name + "Page"] = record(data=many(ref(item)), **paging[style])
    return found


def parameter(name, where, schema):
    found = {"name": name, "in": where, "required": where == "path", "schema": dict(schema)}
    if "description" in schema:
        found["description"] = found["schema"].pop("description")
    if schema["type"] == "array":
        found.update(style="form", explode=False)
    return found


def operation(route):
    parameters = [*(parameter(name, "path", ID) for name in re.findall("{(.*?)}", route.path)),
                  *(parameter(name, "query", schema) for name, schema in route.query.items())]
    success = {"description": "Done."}
    refusal = {"content": {"application/problem+json": {"schema": ref("Problem")}}}
    responses = {str(route.status): success, "4XX": {"description": "Refused.", **refusal}}
    if route.answer:
        success["content"] = {JSON: {"schema": ref(route.answer)}}
    if route.method == "GET" or route.answer == route.kind[:-1].title():
        success["headers"] = {"ETag": {"schema": STRING}}
        if route.status == 201:
            success["headers"]["Location"] = {"schema": STRING}
    if route.method == "GET":
        parameters.append(parameter("If-None-Match", "header", STRING))
        responses["304"] = {"description": "Not modified."}
    elif f"{{{route.kind[:-1]}_id}}" in route.path:
        parameters.append(parameter("If-Match", "header", STRING))
        responses["412"] = {"description": "The ETag is not the current one.", **refusal}
    if route.method == "POST":
        parameters.append(parameter("Idempotency-Key", "header", {
            **KEY, "description": "Once it has succeeded, the same request gets the first answer "
                                  "again and any other gets 422."}))
    found = {"operationId": route.name, "tags": [route.kind], "parameters": parameters,
             "responses": responses}
    if route.description:
        found["description"] = route.description
    if route.bodies:
        found["requestBody"] = {"required": True, "content": {
            media_type: {"schema": schema} for media_type, schema in route.bodies.items()}}
    return found


def build():
    paths = {}
    for route in ROUTES:
        paths.setdefault(route.path, {})[route.method.lower()] = operation(route)
    return {"openapi": "3.1.0", "security": [{"bearer": []}], "paths": paths,
            "info": {"title": "Wholesale", "version": "1", "description": ABOUT},
            "components": {"schemas": components(),
                           "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}}}
