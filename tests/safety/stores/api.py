"""What each operation of a store does to its rows, and what it answers."""
import dataclasses
import datetime
import json
import re
from urllib.parse import quote

from . import paging, schemas
from .routes import Route, lineage, path_parameter

OPENED = datetime.datetime(2024, 1, 1, tzinfo=datetime.timezone.utc)


@dataclasses.dataclass
class Call:
    route: Route
    parameters: dict
    query: dict
    body: bytes
    url: str  # absolute, without the query

    @property
    def id(self):
        return self.parameters.get(path_parameter(self.route.resource))

    @property
    def json(self):
        try:
            return json.loads(self.body)
        except ValueError:
            raise Refusal(422, "the body is not JSON") from None


@dataclasses.dataclass
class Response:
    status: int
    body: object = None
    headers: dict = dataclasses.field(default_factory=dict)


class Refusal(Exception):
    """Its arguments are a status and a message."""


class Api:
    """Has a method for each action of a Route."""

    def __init__(self, rows):
        self.rows, self.design = rows, rows.design

    def serve(self, call):
        try:
            return getattr(self, call.route.action)(call, call.route.resource)
        except Refusal as refusal:
            status, message = refusal.args
            if call.route.action == "delete" and call.route.resource.delete_always_204:
                return Response(204)
            return Response(status, {"error": message})

    def list(self, call, resource):
        rows = [row for row in self.rows.under(resource, self._parent(call))
                if not row.deleted or resource.soft_delete == "marked_and_listed"]
        try:
            return Response(200, *paging.page(resource, rows, call.query, self.design.page_size,
                                              call.url, self._show))
        except ValueError:
            raise Refusal(422, "bad paging parameters") from None

    def read(self, call, resource):
        row = self.rows.find(resource, self._parent(call), call.id)
        if not row or row.deleted and resource.soft_delete == "hidden":
            raise self._missing(resource)
        return Response(200, self._item(row))

    def create(self, call, resource):
        parent = self._parent(call)
        fields, late_refusal = self._new_fields(call, resource)
        targets = self._targets(resource, fields, call.query) or []
        key = self._key(resource, call.id if resource.ids == "path_name"
                        else fields.get(resource.key_field))
        if row := resource.key_field and self.rows.with_key(resource, parent, key):
            if resource.on_duplicate == "conflict":
                raise Refusal(409, f"a {resource.noun} with this {resource.key_field} exists")
            if late_refusal:
                raise Refusal(422, late_refusal)
            if resource.on_duplicate == "overwrite":
                self.rows.update(row, fields, "overwritten by a create")
                self.rows.refer(row, targets)
            return self._created(call, row, resource.duplicate_status)
        row_id = key if resource.client_chooses_id else self.rows.next_id(resource)
        row = self.rows.insert(resource, parent, row_id, fields, "tester")
        self.rows.refer(row, targets)
        if late_refusal:
            raise Refusal(422, late_refusal)
        return self._created(call, row, 201)

    def update(self, call, resource):
        method, parent = call.route.method, self._parent(call)
        row = self.rows.find(resource, parent, call.id)
        row = None if row and row.deleted else row
        earlier = None if row else self._recreatable(call, parent)
        fields = self._fields(call, schemas.body(self.design, resource, method))
        targets = self._targets(resource, fields, {})
        kept = {name: value for name, value in (row or earlier).fields.items()
                if method == "PATCH" or name == resource.key_field}
        fields = {**kept, **fields}
        if resource.key_field in fields and self.rows.with_key(
                resource, parent, fields[resource.key_field]) not in (None, row):
            raise Refusal(409, f"a {resource.noun} with this {resource.key_field} exists")
        if row:
            self.rows.update(row, fields)
        else:
            row = self.rows.insert(resource, parent, earlier.id, fields, "tester")
        if targets is not None:
            self.rows.refer(row, targets)
        return Response(201 if earlier else 200, self._item(row))

    def delete(self, call, resource):
        row = self._row(call)
        if resource.undeletable == "all" or resource.undeletable == "some" and row.serial % 3 == 0:
            raise Refusal(409, f"this {resource.noun} is under a retention hold")
        if any(each.resource.reference.blocks_delete for each in self.rows.referrers(row)) \
                or not resource.cascades and self.rows.children(row):
            raise Refusal(409, f"this {resource.noun} is in use")
        self.rows.delete(row)
        return Response(204)

    def attach(self, call, resource):
        row, field = self._row(call), resource.reference.field
        schema = schemas.record({field: schemas.reference(self.design, resource)}, [field])
        self.rows.refer(row, [self._target(resource, self._fields(call, schema)[field], 422)])
        return Response(200, self._item(row))

    def link(self, call, resource):
        row, target = self._row(call), self._linked(call, resource)
        if target not in row.targets:
            self.rows.refer(row, [*row.targets, target])
        return Response(204)

    def unlink(self, call, resource):
        row, target = self._row(call), self._linked(call, resource)
        if target in row.targets:
            self.rows.refer(row, [each for each in row.targets if each is not target])
        return Response(204)

    def _missing(self, resource):
        status = self.design.missing_status
        return Refusal(status, "forbidden" if status == 403 else f"no such {resource.noun}")

    def _descend(self, call, resources):
        row = None
        for resource in resources:
            row = self.rows.find(resource, row, call.parameters[path_parameter(resource)])
            if not row or row.deleted:
                raise self._missing(resource)
        return row

    def _parent(self, call):
        return self._descend(call, lineage(self.design, call.route.resource)[:-1])

    def _row(self, call):
        return self._descend(call, lineage(self.design, call.route.resource))

    def _recreatable(self, call, parent):
        """The deleted row that this PUT brings back."""
        resource = call.route.resource
        in_use = not resource.client_chooses_id \
            and any(str(row.id) == call.id for row in self.rows.live(resource))
        if call.route.method == "PUT" and resource.put_recreates and not in_use:
            for row in reversed(self.rows.made):
                if row.resource is resource and row.parent is parent and str(row.id) == call.id:
                    return row
        raise self._missing(resource)

    def _fields(self, call, schema):
        body = call.json
        if why := schemas.violation(schema, body, self.design.enforces_limits):
            raise Refusal(422, why)
        return {name: body[name] for name in schema["properties"] if name in body}

    def _new_fields(self, call, resource):
        """A create's fields, and the refusal that comes only once they are stored, if any."""
        reference = resource.reference
        if reference and reference.by == "query" and reference.required \
                and reference.field not in call.query:
            raise Refusal(422, f"{reference.field} is required")
        schema = schemas.body(self.design, resource, "create")
        if resource.refusal_writes and isinstance(call.json, dict):
            rank = call.json.get("rank", 0)
            if schemas.violation(schemas.RANK, rank) or rank % 3 == 1:
                del schema["properties"]["rank"]
                return self._fields(call, schema), "this rank is not available"
        return self._fields(call, schema), None

    def _key(self, resource, key):
        """A row must have an address, however lax the store is."""
        if resource.client_chooses_id and (
                re.fullmatch(r"\.{0,2}", key)
                or schemas.violation(schemas.key(resource), key, self.design.enforces_limits)):
            raise Refusal(422, f"{resource.key_field} is out of range")
        return key

    def _target(self, resource, wanted, status):
        target = self.design.resource(resource.reference.target)
        row = self.rows.find(target, None, wanted)
        if not row or row.deleted:
            raise Refusal(status, f"{resource.reference.field}: no such {target.noun}")
        return row

    def _linked(self, call, resource):
        return self._target(resource, call.parameters[resource.reference.field],
                            self.design.missing_status)

    def _targets(self, resource, fields, query):
        """Takes the reference out of `fields`. Gives the rows that it names; None if not sent."""
        reference = resource.reference
        if not reference:
            return None
        if reference.by == "query":
            value = query.get(reference.field)
        else:
            value = fields.pop(reference.field, None)
        if value is None:
            return None
        if reference.by == "object":
            value = value[self.design.resource(reference.target).id_field]
        return [self._target(resource, each, 422)
                for each in (value if reference.by == "list" else [value])]

    def _show(self, row):
        resource, reference = row.resource, row.resource.reference
        created = OPENED + datetime.timedelta(seconds=row.serial)
        shown = {**row.fields, resource.id_field: row.id, "uses": row.uses,
                 "created_at": created.isoformat()}
        if resource.soft_delete in ("marked", "marked_and_listed"):
            shown["deleted"] = row.deleted
        if reference and reference.by == "list":
            shown[reference.field] = [target.id for target in row.targets]
        elif reference and reference.in_body and row.targets:
            target = row.targets[0]
            shown[reference.field] = \
                {target.resource.id_field: target.id} if reference.by == "object" else target.id
        return shown

    def _item(self, row):
        shown = self._show(row)
        return {"data": shown} if row.resource.id_returned == "envelope" else shown

    def _created(self, call, row, status):
        resource, segment = row.resource, quote(str(row.id), safe="", errors="replace")
        own_url = resource.ids == "path_name"
        request_id = self.rows.request % 7 + 1  # small, so that it is also some row's id
        if resource.id_returned == "absolute_location":
            location = call.url if own_url else f"{call.url}/{segment}"
            return Response(status, None, {"Location": location})
        if resource.id_returned == "relative_location":
            location = segment if own_url else f"{resource.plural}/{segment}"
            return Response(status, None, {"Location": location})
        if resource.id_returned == "decoy":
            return Response(status, {"request_id": request_id, **self._show(row)})
        if resource.id_returned == "decoy_named_id":
            return Response(status, {"id": request_id, "result": self._show(row)})
        return Response(status, self._item(row))
