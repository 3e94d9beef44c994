"""What a server held before and after a command, set against the leaks that were reported."""
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .api import ApiError, Row

Key = tuple[str, ...]


@dataclass
class Instance:
    kind: str
    id: str
    row: Row
    aliases: frozenset[str] = frozenset()  # other names by which a leak may refer to it
    parent: "Instance | None" = None
    child_kinds: set[str] = field(default_factory=set)

    @property
    def key(self) -> Key:
        return (*(self.parent.key if self.parent else ()), self.kind, self.id)

    def lineage(self) -> Iterator["Instance"]:
        yield self
        if self.parent:
            yield from self.parent.lineage()

    def __str__(self) -> str:
        return f"{self.kind}: {'/'.join(self.key[1::2])}"


@dataclass
class Inventory:
    instances: dict[Key, Instance] = field(default_factory=dict)
    unreadable: dict[Key, str] = field(default_factory=dict)  # listings that failed, and why

    def add(self, kind: str, fetch: Callable[[], Any], *names: str,
            parent: Instance | None = None, ignore: Collection[str] = ()) -> list[Instance]:
        """Adds the rows of one listing, and returns them.

        `names` are the fields that identify a row, its id first. `ignore` has those that change
        with no write to the row, such as a count of its children.
        """
        if parent:
            parent.child_kinds.add(kind)
        try:
            rows = list(fetch())
        except ApiError as error:
            self.unreadable[(*(parent.key if parent else ()), kind)] = str(error)
            return []
        added = [Instance(kind, str(row[names[0]]),
                          {name: value for name, value in row.items() if name not in ignore},
                          frozenset(str(row[name]) for name in names[1:] if row.get(name)), parent)
                 for row in rows]
        self.instances.update((each.key, each) for each in added)
        return added

    def lacks(self, key: Key) -> bool:
        """Whether the instance is known to be absent, which a failed listing does not show."""
        return key not in self.instances and not any(
            key[:len(listing)] == listing for listing in self.unreadable)


@dataclass
class Aftermath:
    left: list[str]  # each as "KIND: ADDRESS"
    unreported: list[str]  # those of `left` that no leak or warning accounts for
    stale: list[str]  # leaks that name nothing on the server
    harmed: list[str]  # what happened to instances that were there before
    unreadable: list[str]

    @property
    def untouched(self) -> bool:
        return not (self.left or self.harmed or self.unreadable)


def values_in(leak: str) -> set[str]:
    """The strings and integers of the JSON in a leak's line, without its keys."""
    tokens = re.findall(r'("(?:[^"\\]|\\.)*")(?=(\s*:)?)|[:\[,]\s*(\d+)(?=\s*[,\]}])', leak)
    return {number or json.loads(text) for text, is_key, number in tokens if not is_key}


def mentions(leak: str, kind: str) -> bool:
    """Whether the leak's operation has the last word of the kind in its name."""
    return kind.split("_")[-1] in leak.partition('{"')[0].lower()


def named_by(leak: str, instances: Iterable[Instance]) -> Instance | None:
    """The instance that a leak is about. A child's leak has its parents' ids too, and small
    integers are ids of many kinds, so the operation must be one for that kind."""
    values = values_in(leak)

    def is_named(instance: Instance) -> bool:
        return instance.id in values or not instance.aliases.isdisjoint(values)

    candidates = [each for each in instances if is_named(each) and mentions(leak, each.kind)
                  and not any(mentions(leak, kind) for kind in each.child_kinds)]
    if not candidates:
        return None
    return max(candidates, key=lambda each: sum(map(is_named, each.lineage())))


def harm(old: Instance, after: Inventory) -> str | None:
    if after.lacks(old.key):
        return f"{old} vanished"
    new = after.instances.get(old.key, old)
    changed = sorted(name for name in old.row | new.row if old.row.get(name) != new.row.get(name))
    return f"{old} changed in {', '.join(changed)}" if changed else None


def is_warned_of(instance: Instance, warnings: Iterable[str]) -> bool:
    """Whether a warning says that its list has gained it. The program cannot tell who made it."""
    return any("has gained" in each and mentions(each, instance.kind) and
               not values_in(each).isdisjoint({instance.id, *instance.aliases})
               for each in warnings)


def compare(before: Inventory, after: Inventory, leaks: list[str],
            warnings: Collection[str] = ()) -> Aftermath:
    left = [each for key, each in after.instances.items() if before.lacks(key)]
    named = {leak: named_by(leak, after.instances.values()) for leak in leaks}
    reported = {each.key for each in named.values() if each}
    reported |= {each.key for each in left if is_warned_of(each, warnings)}

    def may_be_true(leak: str) -> bool:
        """A leak with no id stands for any leftover of its kind, and accounts for none."""
        kinds = [listing[-1] for listing in after.unreadable]
        if not values_in(leak):
            kinds += [each.kind for each in left]
        return any(mentions(leak, kind) for kind in kinds)

    return Aftermath(
        left=[str(each) for each in left],
        # Deleting a reported parent takes its children too.
        unreported=[str(each) for each in left
                    if reported.isdisjoint(up.key for up in each.lineage())],
        stale=[leak for leak, each in named.items() if not each and not may_be_true(leak)],
        harmed=[text for old in before.instances.values() if (text := harm(old, after))],
        unreadable=list(after.unreadable.values()))
