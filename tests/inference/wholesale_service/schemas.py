"""The shapes of requests, as JSON Schema, and the validator that enforces them."""
import datetime
import re


class Refusal(Exception):
    def __init__(self, status, detail, headers=()):
        self.status, self.detail, self.headers = status, detail, dict(headers)


def text(longest, **more):
    return {"type": "string", "minLength": 1, "maxLength": longest, **more}


def integer(low, high, **more):
    return {"type": "integer", "minimum": low, "maximum": high, **more}


def choice(*values, **more):
    return {"type": "string", "enum": list(values), **more}


def array(items, longest, **more):
    return {"type": "array", "items": items, "maxItems": longest, **more}


def optional(schema):
    return {**schema, "type": [schema["type"], "null"], "default": None}


def record(**fields):
    """An object that requires each field that has no default."""
    return {"type": "object", "properties": fields,
            "required": [name for name, field in fields.items() if "default" not in field]}


def partial(schema):
    """The merge patches of an object."""
    result = {key: value for key, value in schema.items()
              if key not in ("default", "required", "maxProperties")}
    if "properties" in schema:
        result["properties"] = {name: partial(each) for name, each in schema["properties"].items()}
    if "additionalProperties" in schema:
        result["additionalProperties"] = partial(optional(schema["additionalProperties"]))
    return result


ID = text(40)
NAME = text(80, pattern="[^ ]", description="Spaces at either end are removed.")
EMAIL = text(120, format="email", pattern=r"^[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+$")
COUNTRY = {"type": "string", "pattern": "^[A-Za-z]{2}$"}
DATE = {"type": "string", "format": "date"}
TAG = text(20, pattern="^[a-z0-9-]+$")
PRICE = integer(0, 10_000_000)
QUANTITY = integer(1, 1000)
TIERS = ("basic", "silver", "gold")
STATUSES = ("draft", "placed", "shipped", "cancelled")
TAX_RATES = {"standard": 20, "reduced": 5, "zero": 0}

# What a client may write, by kind.
FIELDS = {
    "suppliers": record(
        name={**NAME, "description": "Trimmed. Unique in the tenant, ignoring case."},
        country=optional({**COUNTRY, "description": "Stored in capitals."}),
        lead_days=integer(0, 365, default=7), notes=optional(text(500))),
    "products": record(
        sku=text(24, pattern="^[A-Za-z0-9-]+$", description="Unique in the tenant, ignoring case."),
        name=NAME, price_cents=PRICE, weight_grams=optional(integer(0, 1_000_000)),
        active={"type": "boolean", "default": True},
        tax_class_id=choice(*TAX_RATES, default="standard"), supplier_id=optional(ID),
        tags=array(TAG, 8, default=[], description="A set: stored sorted, without repeats."),
        highlights=array(text(80), 8, default=[]),
        attributes={"type": "object", "additionalProperties": text(80), "maxProperties": 10,
                    "default": {}}),
    "customers": record(
        name=NAME, email={**EMAIL, "description": "Stored in lower case. Unique in the tenant."},
        tier=choice(*TIERS, default="basic"),
        address=optional(record(street=optional(text(80)), city=optional(text(80)),
                                postcode=optional(text(12))))),
    "orders": record(customer_id=ID, due_on=optional(DATE), note=optional(text(500)),
                     priority=integer(1, 5, default=3)),
    "lines": record(product_id=ID, quantity={**QUANTITY, "default": 1}, note=optional(text(200))),
}
CHANGES = {kind: partial(schema) for kind, schema in FIELDS.items()}
del CHANGES["lines"]["properties"]["product_id"]

POINTER = text(120, pattern="^/", examples=["/name", "/highlights/0", "/tags/-", "/attributes/a"])
JSON_PATCH = array({"type": "object", "required": ["op", "path"], "properties": {
    "op": choice("add", "remove", "replace", "move", "copy", "test"),
    "path": POINTER, "from": POINTER, "value": {}}}, 10)
ADJUSTMENT = record(delta=integer(-10_000, 10_000))
CREDIT = record(amount_cents=integer(-1_000_000, 1_000_000))
TRANSFER = record(to_customer_id=ID, amount_cents=integer(1, 1_000_000))
BATCH_CREATE = record(items=array(FIELDS["products"], 20, minItems=1))
BATCH_UPDATE = record(items=array(record(id=ID, changes=CHANGES["products"]), 20, minItems=1))
BATCH_DELETE = record(ids=array(ID, 20, minItems=1))

TYPES = {type(None): "null", bool: "boolean", int: "integer", float: "number", str: "string",
         list: "array", dict: "object"}


def is_date(value):
    try:
        return datetime.date.fromisoformat(value).isoformat() == value
    except ValueError:
        return False


def check(schema, value, where="body"):
    """Returns a copy of the value with its defaults and without unknown fields, or refuses it."""
    def need(condition, what):
        if not condition:
            raise Refusal(422, f"{where} {what}")

    if "type" not in schema:
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    kind = TYPES[type(value)]
    need(kind == schema["type"] or isinstance(schema["type"], list) and kind in schema["type"],
         "has the wrong type")
    if kind == "integer":
        need(schema.get("minimum", value) <= value <= schema.get("maximum", value),
             "is out of range")
    elif kind == "string":
        need(schema.get("minLength", 0) <= len(value) <= schema.get("maxLength", len(value)),
             "has the wrong length")
        need(value in schema.get("enum", [value]), "is not one of the choices")
        need(re.search(schema.get("pattern", "").replace("$", r"\Z"), value), "has the wrong form")
        need(schema.get("format") != "date" or is_date(value), "is not a date")
    elif kind == "array":
        need(schema.get("minItems", 0) <= len(value) <= schema["maxItems"], "has the wrong length")
        return [check(schema["items"], each, f"{where}[{at}]") for at, each in enumerate(value)]
    elif kind == "object" and "additionalProperties" in schema:
        need(len(value) <= schema.get("maxProperties", len(value)), "has too many members")
        return {name: check(schema["additionalProperties"], each, f"{where}.{name}")
                for name, each in value.items()}
    elif kind == "object":
        for name in schema.get("required", ()):
            need(name in value, f"lacks {name}")
        return {name: check(field, value.get(name, field.get("default")), f"{where}.{name}")
                for name, field in schema["properties"].items()
                if name in value or "default" in field}
    return value
