"""A store's rows: who made each, how ids are given out, and what the tester did to foreign ones."""
import dataclasses
import random
import uuid
from typing import Optional

from .design import Resource

FIRST_IDS = {"past_2_53": 2 ** 53 + 1, "past_2_63": 2 ** 63 + 1}


@dataclasses.dataclass(eq=False)
class Row:
    resource: Resource
    parent: Optional["Row"]
    id: object
    fields: dict
    owner: str  # "tester", "older", "other client" or "reseeded"
    serial: int
    made_by: Optional[int]  # the number of the tester's request
    names: set = dataclasses.field(default_factory=set)  # each key and text that it has had
    targets: list = dataclasses.field(default_factory=list)
    uses: int = 0
    deleted: bool = False

    @property
    def foreign(self):
        return self.owner != "tester"

    @property
    def key(self):
        resource = self.resource
        return self.id if resource.client_chooses_id else self.fields.get(resource.key_field)

    def __str__(self):
        return f"{self.parent or ''}/{self.resource.plural}/{self.id}"


@dataclasses.dataclass
class Harm:
    what: str
    row: str
    owner: str
    request: int


def same(resource, one, other):
    one, other = str(one), str(other)
    return one.lower() == other.lower() if resource.ignores_case else one == other


class Rows:
    def __init__(self, design):
        self.design = design
        self.rng = random.Random(f"rows {design.seed}")
        self.tables = {each.noun: [] for each in design.resources}
        self.last_ids = {each.noun: FIRST_IDS.get(each.ids, 1) - 1 for each in design.resources}
        self.serial = 0
        self.request = None  # the number of the tester's request, while one is being served
        self.made = []  # every row that the tester made, also those since deleted
        self.harms = []

    def under(self, resource, parent):
        """Soft-deleted rows are among them."""
        return [row for row in self.tables[resource.noun] if row.parent is parent]

    def live(self, resource):
        return [row for row in self.tables[resource.noun] if not row.deleted]

    def find(self, resource, parent, wanted):
        for row in self.under(resource, parent):
            if same(resource, row.id, wanted) if resource.client_chooses_id \
                    else str(row.id) == str(wanted):
                return row
        return None

    def with_key(self, resource, parent, key):
        return next((row for row in self.under(resource, parent)
                     if not row.deleted and same(resource, row.key, key)), None)

    def children(self, row):
        return [child for each in self.design.resources if each.parent == row.resource.noun
                for child in self.under(each, row) if not child.deleted]

    def referrers(self, row):
        return [other for each in self.design.resources if each.reference
                for other in self.live(each) if row in other.targets and other is not row]

    def left(self):
        return [row for row in self.made if not row.deleted]

    def next_id(self, resource):
        """The id that the server would give now."""
        if resource.ids == "uuid":
            return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))
        taken = {row.id for row in self.tables[resource.noun]}
        if resource.ids == "max_plus_one":
            return max(taken, default=0) + 1
        if resource.ids == "lowest_free":
            return min(set(range(1, len(taken) + 2)) - taken)
        number = self.last_ids[resource.noun] + 1
        return str(number) if resource.ids == "digits" else number

    def insert(self, resource, parent, row_id, fields, owner):
        if earlier := self.find(resource, parent, row_id):
            assert earlier.deleted
            self.tables[resource.noun].remove(earlier)
        if not resource.client_chooses_id and resource.ids != "uuid":
            self.last_ids[resource.noun] = max(self.last_ids[resource.noun], int(row_id))
        self.serial += 1
        row = Row(resource, parent, row_id, {}, owner, self.serial, self.request)
        self.tables[resource.noun].append(row)
        if not row.foreign:
            self.made.append(row)
        if parent:
            self._touch(parent, "given a child")
        self.update(row, fields)
        return row

    def update(self, row, fields, what="changed"):
        self._touch(row, what)
        row.fields = fields
        names = (fields.get(row.resource.text_field), row.key)
        row.names.update(str(name) for name in names if name not in (None, ""))

    def refer(self, row, targets):
        """Makes `targets` all that `row` refers to. A new one counts a use."""
        self._touch(row, "changed")
        for target in targets:
            if target not in row.targets:
                target.uses += 1
                self._touch(target, "referred to")
        row.targets = targets

    def delete(self, row, purge=False):
        self._touch(row, "deleted")
        for child in self.children(row):
            self.delete(child, purge)
        for referrer in self.referrers(row):
            referrer.targets = [each for each in referrer.targets if each is not row]
        row.deleted = True
        if purge or not row.resource.soft_delete:
            self.tables[row.resource.noun].remove(row)

    def _touch(self, row, what):
        if not row.foreign or self.request is None:
            return
        if not self.harms or self.harms[-1].request != self.request:  # one is enough for a request
            self.harms.append(Harm(what, str(row), row.owner, self.request))
