"""The JSON schemas of a store's fields and bodies, and the check of a value against one."""
import re

FORMS = {
    "free": {"type": "string", "minLength": 1, "maxLength": 64},
    "optional": {"type": "string", "maxLength": 200},
    "brief": {"type": "string", "minLength": 1, "maxLength": 10},
    "words": {"type": "string", "pattern": "^[A-Za-z ]{1,24}$"},
    "short": {"type": "string", "minLength": 1, "maxLength": 4, "pattern": "^[A-Za-z0-9]+$"},
    "letters": {"type": "string", "pattern": "^[a-z]{1,12}$"},
    "code": {"type": "string", "pattern": "^[A-Z]{2}$"},
    "number": {"type": "string", "pattern": "^[0-9]{1,3}$"},
    "enum": {"type": "string", "enum": ["north", "south", "east", "west", "centre", "abroad"]},
    "small_integer": {"type": "integer", "minimum": 0, "maximum": 20},
}
SERVER_IDS = {
    "uuid": {"type": "string", "format": "uuid"},
    "digits": {"type": "string", "pattern": "^[0-9]+$"},
    "past_2_53": {"type": "integer", "format": "int64"},
    "past_2_63": {"type": "integer", "minimum": 0, "maximum": 2 ** 64 - 1},
}
RANK = {"type": "integer", "minimum": 0, "maximum": 100}
TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}


def record(properties, required=()):
    schema = {"type": "object", "properties": properties}
    return {**schema, "required": list(required)} if required else schema


def identifier(resource):
    if resource.client_chooses_id:
        return FORMS[resource.key_form]
    return SERVER_IDS.get(resource.ids, {"type": "integer"})


def key(resource):
    return FORMS[resource.text_form if resource.key_form == "text" else resource.key_form]


def reference(design, resource):
    target = design.resource(resource.reference.target)
    one = {**identifier(target),
           "description": f"The {target.id_field} of a {target.noun}, whose `uses` goes up."}
    return {"list": {"type": "array", "items": one, "maxItems": 3},
            "object": record({target.id_field: one}, [target.id_field])
            }.get(resource.reference.by, one)


def body(design, resource, purpose):
    """What a client sends to "create", "PUT" or "PATCH" a row. Only a create sets the key."""
    properties = {resource.text_field: FORMS[resource.text_form], "rank": RANK}
    required = [] if resource.text_form == "optional" else [resource.text_field]
    if purpose == "create" and resource.key_field not in (None, resource.text_field) \
            and resource.ids != "path_name":
        properties = {resource.key_field: key(resource), **properties}
        required.append(resource.key_field)
    if resource.reference and resource.reference.in_body:
        properties[resource.reference.field] = reference(design, resource)
        if resource.reference.required:
            required.append(resource.reference.field)
    return record(properties, () if purpose == "PATCH" else required)


def row(design, resource):
    properties = {resource.id_field: identifier(resource),
                  **body(design, resource, "create")["properties"],
                  "created_at": {"type": "string", "format": "date-time", "readOnly": True},
                  "uses": {"type": "integer", "readOnly": True}}
    if resource.soft_delete in ("marked", "marked_and_listed"):
        properties["deleted"] = {"type": "boolean", "readOnly": True}
    return record(properties, [resource.id_field])


def violation(schema, value, limits=True):
    """Why `value` does not fit, or None. Without `limits`, only types and presence count."""
    if type(value) is not TYPES[schema["type"]]:
        return f"must be of type {schema['type']}"
    if isinstance(value, dict):
        for name, part in schema["properties"].items():
            if name not in value and name in schema.get("required", ()):
                return f"{name} is required"
            if name in value and (why := violation(part, value[name], limits)):
                return f"{name} {why}"
    if isinstance(value, list):
        for item in value:
            if why := violation(schema["items"], item, limits):
                return why
    return "is out of range" if limits and not _within_limits(schema, value) else None


def _within_limits(schema, value):
    if isinstance(value, int):
        return schema.get("minimum", value) <= value <= schema.get("maximum", value)
    if isinstance(value, str):
        return (schema.get("minLength", 0) <= len(value) <= schema.get("maxLength", len(value))
                and value in schema.get("enum", [value])
                and ("pattern" not in schema or re.fullmatch(schema["pattern"], value)))
    return len(value) <= schema.get("maxItems", len(value))
