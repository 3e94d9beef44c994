"""The OpenAPI document of a design."""
from . import paging, schemas
from .routes import lineage, path_parameter, routes

ERROR = schemas.record({"error": {"type": "string"}})


def document(design):
    paths = {}
    for route in routes(design):
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(design, route)
    return {"openapi": "3.0.3", "info": {"title": f"Store {design.seed}", "version": "1"},
            "servers": [{"url": design.base_path or "/"}], "paths": paths,
            "components": {"schemas": {each.noun.title(): schemas.row(design, each)
                                       for each in design.resources}}}


def _json(schema):
    return {"content": {"application/json": {"schema": schema}}}


def _response(description, schema=None):
    return {"description": description, **(_json(schema) if schema else {})}


def _row(resource):
    return {"$ref": f"#/components/schemas/{resource.noun.title()}"}


def _item(resource):
    row = _row(resource)
    return schemas.record({"data": row}) if resource.id_returned == "envelope" else row


def _operation(design, route):
    resource = route.resource
    verb = "replace" if (route.action, route.method) == ("update", "PUT") else route.action
    operation = {
        "operationId": f"{verb}_{resource.noun}",
        "parameters": [{"name": path_parameter(each), "in": "path", "required": True,
                        "schema": schemas.identifier(each)}
                       for each in lineage(design, resource)
                       if f"/{each.plural}/{{{path_parameter(each)}}}" in route.path],
        "responses": {str(design.missing_status): _response("There is no such row.", ERROR),
                      "409": _response("It conflicts with the store's state.", ERROR),
                      "422": _response("The request is invalid.", ERROR)}}
    DESCRIBE[route.action](design, route, operation)
    return operation


def _takes(operation, schema):
    operation["requestBody"] = {"required": True, **_json(schema)}


def _list(design, route, operation):
    style = route.resource.paging
    operation["parameters"] += paging.parameters(style, design.page_size)
    response = _response("A page.", paging.schema(style, _row(route.resource)))
    if style == "link_header":
        response["headers"] = {"Link": {"schema": {"type": "string"}}}
    operation["responses"]["200"] = response


def _created(resource, description):
    if resource.id_returned.endswith("location"):
        return {**_response(description), "headers": {"Location": {"schema": {"type": "string"}}}}
    request_id = {"type": "integer", "description": "Identifies this request in the logs."}
    return _response(description, {
        "decoy": {"allOf": [schemas.record({"request_id": request_id}), _row(resource)]},
        "decoy_named_id": schemas.record({"id": request_id, "result": _row(resource)}),
    }.get(resource.id_returned, _item(resource)))


def _create(design, route, operation):
    resource, reference = route.resource, route.resource.reference
    _takes(operation, schemas.body(design, resource, "create"))
    operation["summary"] = f"Create a {resource.noun}"
    if resource.on_duplicate == "overwrite":
        operation["summary"] = f"Create or update a {resource.noun}"
        operation["description"] = \
            f"If a {resource.noun} with the same `{resource.key_field}` exists, it is updated."
    operation["responses"]["201"] = _created(resource, "Created.")
    if resource.on_duplicate != "conflict" and resource.duplicate_status == 200:
        operation["responses"]["200"] = _created(resource, "It already existed.")
    if reference and reference.by == "query":
        operation["parameters"].append({"name": reference.field, "in": "query",
                                        "required": reference.required,
                                        "schema": schemas.reference(design, resource)})


def _read(design, route, operation):
    operation["responses"]["200"] = _response(f"The {route.resource.noun}.", _item(route.resource))


def _update(design, route, operation):
    _takes(operation, schemas.body(design, route.resource, route.method))
    _read(design, route, operation)
    if route.method == "PUT" and route.resource.put_recreates:
        operation["responses"]["201"] = _response("Created again.", _item(route.resource))


def _delete(design, route, operation):
    operation["responses"]["204"] = _response("Done.")


def _attach(design, route, operation):
    field = route.resource.reference.field
    _takes(operation, schemas.record({field: schemas.reference(design, route.resource)}, [field]))
    _read(design, route, operation)


def _link(design, route, operation):
    operation["parameters"].append({"name": route.resource.reference.field, "in": "path",
                                    "required": True,
                                    "schema": schemas.reference(design, route.resource)})
    operation["responses"]["204"] = _response("Done.")


DESCRIBE = {"list": _list, "create": _create, "read": _read, "update": _update, "delete": _delete,
            "attach": _attach, "link": _link, "unlink": _link}
