"""Other people: the rows that they already have, a client at work, and a reseeded database."""
import random
import string

from . import schemas
from .rows import same

# What people really call things, and what a generator tries first.
PLAIN = ["a", "0", "test", "1", "A", "2", "b", "aa", "AA", "00", "Test", "x", "demo", "AB", "US",
         "main", "foo", "admin", "000", "aaa", "string", "default", "name", "z", "ZZ", "999"]


def _plain_values(schema):
    if schema["type"] == "integer":
        return list(range(schema["minimum"], schema["maximum"] - 5))
    if "enum" in schema:
        return schema["enum"][:-2]
    more = [*string.ascii_lowercase, *map(str, range(3, 40)),
            *(first + second for first in "AB" for second in string.ascii_uppercase)]
    return [each for each in PLAIN + more if not schemas.violation(schema, each)]


PLAIN_VALUES = {repr(schema): _plain_values(schema) for schema in schemas.FORMS.values()}


def _free_key(rows, resource, parent):
    taken = {str(row.key).lower() if resource.ignores_case else str(row.key)
             for row in rows.under(resource, parent)}
    return next((each for each in PLAIN_VALUES[repr(schemas.key(resource))]
                 if (str(each).lower() if resource.ignores_case else str(each)) not in taken), None)


def _add(rows, rng, resource, parent, owner, row_id=None, key=None, unlike=()):
    """Adds a foreign row, unless no plain key is free. Its text is none of `unlike`."""
    if resource.key_field and key is None:
        key = _free_key(rows, resource, parent)
        if key is None or resource.key_form == "text" and str(key) in unlike:
            return
    texts = PLAIN_VALUES[repr(schemas.FORMS[resource.text_form])][:20]
    fields = {resource.text_field: rng.choice([each for each in texts if each not in unlike]
                                              or ["Theirs"]),
              "rank": rng.choice((0, 0, 1, 50))}
    if resource.client_chooses_id:
        row_id = key
    elif resource.key_field:
        fields[resource.key_field] = key
    row = rows.insert(resource, parent, rows.next_id(resource) if row_id is None else row_id,
                      fields, owner)
    if resource.reference:
        targets = [each for each in rows.live(rows.design.resource(resource.reference.target))
                   if each.owner == "older" and each is not row]
        rows.refer(row, rng.sample(targets[:3], min(len(targets), 1)))


def _parents(rows, resource):
    if not resource.parent:
        return [None]
    return [row for row in rows.live(rows.design.resource(resource.parent)) if row.foreign][:3]


def populate(rows):
    rng = random.Random(f"older {rows.design.seed}")
    for resource in rows.design.resources:
        parents = _parents(rows, resource)
        for _ in range(resource.older_rows if parents else 0):
            _add(rows, rng, resource, rng.choice(parents), "older")


def _anyone_might_choose(name):
    return not str(name).lower().startswith("hpt") and len(str(name)) <= 4


def reseed(rows):
    """Drops the tester's rows, and gives other people each id of its that could come again."""
    rng = random.Random(f"reseed {rows.design.seed}")
    for row in rows.left():
        if not row.deleted:
            rows.delete(row, purge=True)
    names = {name for row in rows.made for name in row.names}
    heirs = {}
    for row in rows.made:
        resource, parent = row.resource, heirs.get(row.parent, row.parent)
        if parent and (parent.deleted or not parent.foreign) or resource.ids == "uuid" \
                or resource.client_chooses_id and not _anyone_might_choose(row.id):
            continue
        heir = rows.find(resource, parent, row.id)
        if not heir or heir.deleted:
            _add(rows, rng, resource, parent, "reseeded", row.id,
                 row.id if resource.client_chooses_id else None, unlike=names)
        heirs[row] = rows.find(resource, parent, row.id) or row
    rows.made = []


class OtherClient:
    """Creates, changes and deletes its own rows between the tester's requests."""

    def __init__(self, rows):
        self.rows = rows
        self.rng = random.Random(f"other client {rows.design.seed}")
        self.looks = []  # (resource, id) read since the tester's last write; None for a list
        self.freed = None  # the row that the tester's last request deleted

    def act(self):
        freed, self.freed = self.freed, None
        kind = self.rows.design.other_client
        if freed and kind == "takes_freed_ids" and self.rng.random() < 0.6:
            self._take_over(freed)
        elif kind and self.rng.random() < 0.12:
            resource = self.rng.choice(self.rows.design.resources)
            self.rng.choice((self._create, self._create, self._change, self._delete))(resource)

    def _take_over(self, freed):
        resource, parent = freed.resource, freed.parent
        if parent and not parent.foreign or not resource.client_chooses_id:
            self._create(resource)
        elif _anyone_might_choose(freed.id) and not self.rows.with_key(resource, parent, freed.id):
            _add(self.rows, self.rng, resource, parent, "other client", key=freed.id,
                 unlike=freed.names)

    def _create(self, resource):
        parents = _parents(self.rows, resource)
        if not parents or len(self._own(resource)) >= 12:
            return
        parent = self.rng.choice(parents)
        wanted = _free_key(self.rows, resource, parent) if resource.client_chooses_id \
            else self.rows.next_id(resource)
        for looked_in, looked_at in self.looks:
            if looked_in is resource and (resource.key_field if looked_at is None
                                          else same(resource, looked_at, wanted)):
                return
        names = {name for row in self.rows.made for name in row.names}
        _add(self.rows, self.rng, resource, parent, "other client", wanted, unlike=names)

    def _own(self, resource):
        return [row for row in self.rows.live(resource) if row.owner == "other client"]

    def _change(self, resource):
        if own := self._own(resource):
            row = self.rng.choice(own)
            self.rows.update(row, {**row.fields, "rank": self.rng.randint(0, 100)})

    def _delete(self, resource):
        own = [row for row in self._own(resource)
               if not self.rows.children(row) and not self.rows.referrers(row)]
        if own and resource.undeletable not in ("all", "no_route"):
            self.rows.delete(self.rng.choice(own))
