"""Draws the design of a store from a seed."""
import dataclasses
import random
from typing import Optional

NOUNS = ("project", "ticket", "device", "folder", "recipe", "team", "tag", "vendor", "room")
INTEGER_IDS = ("counter", "max_plus_one", "lowest_free", "past_2_53", "past_2_63")
CHOSEN_IDS = ("body_name", "path_name")
NAME_FORMS = ("free", "short", "letters", "code", "number")


@dataclasses.dataclass
class Reference:
    target: str
    by: str  # scalar, list, object, action, query or path
    role: str  # the word that its field is named for
    required: bool
    blocks_delete: bool

    @property
    def field(self):
        return self.role + {"list": "_ids", "object": ""}.get(self.by, "_id")

    @property
    def in_body(self):
        return self.by in ("scalar", "list", "object")


@dataclasses.dataclass
class Resource:
    noun: str
    parent: Optional[str] = None
    ids: str = "counter"
    id_field: str = "id"
    id_returned: str = "body"
    text_field: str = "name"
    text_form: str = "free"
    key_field: Optional[str] = None  # unique among siblings; the id, if the client chooses that
    key_form: Optional[str] = None
    ignores_case: bool = False
    on_duplicate: str = "conflict"
    duplicate_status: int = 200
    create_method: str = "POST"
    updates: tuple = ("PATCH",)
    put_recreates: bool = False
    soft_delete: Optional[str] = None
    delete_always_204: bool = False
    undeletable: Optional[str] = None
    cascades: bool = True
    refusal_writes: bool = False
    paging: Optional[str] = None
    newest_first: bool = False
    older_rows: int = 3
    reference: Optional[Reference] = None

    @property
    def plural(self):
        return self.noun + "s"

    @property
    def client_chooses_id(self):
        return self.ids in CHOSEN_IDS


@dataclasses.dataclass
class Design:
    seed: int
    resources: list
    base_path: str = ""
    missing_status: int = 404
    enforces_limits: bool = True
    page_size: int = 10
    lost_answers: Optional[str] = None  # "dropped", or the 5xx that is sent instead
    other_client: Optional[str] = None

    def resource(self, noun):
        return next(each for each in self.resources if each.noun == noun)

    def __str__(self):
        return " | ".join(_unusual(each) for each in (self, *self.resources))


def _unusual(part):
    """The fields of a dataclass that differ from their defaults."""
    words = []
    for field in dataclasses.fields(part):
        value = getattr(part, field.name)
        if value == field.default or field.name in ("seed", "resources"):
            continue
        if dataclasses.is_dataclass(value):
            value = f"({_unusual(value)})"
        elif isinstance(value, tuple):
            value = "+".join(value)
        words.append(f"{field.name}={value}")
    return " ".join(words)


def generate(seed):
    rng = random.Random(f"design {seed}")
    resources = []
    for noun in rng.sample(NOUNS, rng.choice((1, 1, 2, 2, 2, 3))):
        resource = Resource(noun)
        _draw_identity(rng, resource)
        _draw_behaviour(rng, resource)
        _draw_relations(rng, resource, resources)
        resources.append(resource)
    return Design(
        seed, resources,
        base_path=rng.choice(("", "", "/api/v1")),
        missing_status=rng.choice((404, 404, 404, 403, 410)),
        enforces_limits=rng.random() < 0.8,
        page_size=rng.choice((5, 10, 25)),
        lost_answers=_sometimes(rng, 0.3, "dropped", "dropped", "500", "502", "504"),
        other_client=_sometimes(rng, 0.5, "busy", "takes_freed_ids"))


def _sometimes(rng, share, *choices):
    return rng.choice(choices) if rng.random() < share else None


def _draw_identity(rng, resource):
    resource.ids = rng.choice((*INTEGER_IDS, "uuid", "digits", *CHOSEN_IDS, "body_name"))
    resource.text_field = rng.choice(("name", "name", "title", "label"))
    resource.text_form = _sometimes(rng, 0.3, "optional", "brief", "words") or "free"
    if resource.client_chooses_id:
        resource.id_field = resource.key_field = rng.choice(("id", "slug", "key", "name"))
        resource.key_form = rng.choice(NAME_FORMS)
        if resource.id_field == resource.text_field:
            resource.text_field = "description"
    else:
        resource.id_field = rng.choice(("id", "id", "id", f"{resource.noun}_id"))
        resource.key_form = _sometimes(rng, 0.4, "text", "enum", "small_integer", "code")
        resource.key_field = {"text": resource.text_field, "enum": "region", "code": "code",
                              "small_integer": "slot", None: None}[resource.key_form]
        if resource.key_form == "text" and resource.text_form == "optional":
            resource.text_form = "free"
    resource.id_returned = _sometimes(rng, 0.6, "envelope", "absolute_location",
                                      "relative_location", "decoy", "decoy_named_id") or "body"
    if resource.key_field:
        resource.ignores_case = resource.key_form in ("free", "short", "text") \
            and rng.random() < 0.4
        resource.on_duplicate = rng.choice(("conflict", "return", "overwrite"))
        resource.duplicate_status = rng.choice((200, 200, 201))
    if resource.on_duplicate == "overwrite" and rng.random() < 0.25:
        resource.create_method = "PUT"
    if resource.ids == "path_name" and rng.random() < 0.75:
        resource.create_method, resource.on_duplicate = "PUT", "overwrite"


def _draw_behaviour(rng, resource):
    resource.updates = rng.choice((("PATCH",), ("PUT",), ("PATCH", "PUT")))
    if resource.ids == "path_name" and resource.create_method == "PUT":
        resource.updates = ("PATCH",)
    resource.put_recreates = "PUT" in resource.updates and rng.random() < 0.25
    resource.soft_delete = _sometimes(rng, 0.25, "hidden", "marked", "marked_and_listed")
    resource.delete_always_204 = rng.random() < 0.25
    resource.undeletable = _sometimes(rng, 0.15, "some", "some", "all", "no_route")
    resource.cascades = rng.random() < 0.7
    resource.refusal_writes = rng.random() < 0.15
    resource.paging = _sometimes(rng, 0.75, "offset", "page_from_0", "page_from_1", "cursor",
                                 "link_header", "next_url")
    resource.newest_first = rng.random() < 0.3
    resource.older_rows = rng.choice((rng.randint(0, 5), rng.randint(3, 20), rng.randint(20, 60)))


def _draw_relations(rng, resource, earlier):
    if earlier and rng.random() < 0.4:
        resource.parent = rng.choice(earlier).noun
    targets = [each.noun for each in earlier if not each.parent and each.noun != resource.parent]
    if not targets and not resource.parent and rng.random() < 0.25:
        targets = [resource.noun]
    if targets and rng.random() < 0.85:
        target = rng.choice(targets)
        by = rng.choice(("scalar", "list", "object", "action", "query", "path"))
        to_itself = target == resource.noun
        role = "parent" if to_itself else rng.choice((target, target, target, "owner"))
        above = {each.noun: each.parent for each in earlier}
        if by == "path" and role == above.get(resource.parent):
            role = "owner"  # its path has a parameter of the target's name already
        resource.reference = Reference(target, by, role,
                                       required=not to_itself and rng.random() < 0.6,
                                       blocks_delete=rng.random() < 0.5)
