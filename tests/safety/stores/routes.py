"""The operations of a design. The document describes them, and the API serves them."""
import dataclasses

from .design import Resource


@dataclasses.dataclass
class Route:
    method: str
    path: str
    action: str
    resource: Resource


def path_parameter(resource):
    field = resource.id_field
    return field if field.startswith(resource.noun) else f"{resource.noun}_{field}"


def collection_path(design, resource):
    above = item_path(design, design.resource(resource.parent)) if resource.parent else ""
    return f"{above}/{resource.plural}"


def item_path(design, resource):
    return f"{collection_path(design, resource)}/{{{path_parameter(resource)}}}"


def lineage(design, resource):
    """The resource's ancestors, outermost first, and then itself."""
    above = lineage(design, design.resource(resource.parent)) if resource.parent else []
    return [*above, resource]


def routes(design):
    for resource in design.resources:
        collection, item = collection_path(design, resource), item_path(design, resource)
        found = [("GET", collection, "list"),
                 (resource.create_method, item if resource.ids == "path_name" else collection,
                  "create"),
                 ("GET", item, "read"),
                 *((method, item, "update") for method in resource.updates)]
        if resource.undeletable != "no_route":
            found.append(("DELETE", item, "delete"))
        reference = resource.reference
        if reference and reference.by == "action":
            found.append(("POST", f"{item}/attach", "attach"))
        if reference and reference.by == "path":
            link = f"{item}/{reference.role}s/{{{reference.field}}}"
            found += [("PUT", link, "link"), ("DELETE", link, "unlink")]
        yield from (Route(*each, resource) for each in found)
