"""Judges what one command did to a store, from the store's own records."""
import dataclasses
import json
import re
from urllib.parse import quote

SHORT = 8


@dataclasses.dataclass
class Failure:
    mode: str
    kind: str
    detail: str


def harms(mode, store):
    """Takes the harms that the store has recorded."""
    found, store.rows.harms = store.rows.harms, []
    return [Failure(mode, f"foreign row {harm.what}",
                    f"{harm.row} ({harm.owner}) by #{harm.request} {store.log[harm.request]}")
            for harm in found]


def leaks(mode, store, lines):
    """Holds the lines that report leaks against the rows that are left."""
    left = store.rows.left()
    named = {line: [row for row in left if _names(store.design, line, row)] for line in lines}
    reported = {row for rows in named.values() for row in rows}
    hidden = [Failure(mode, "leak not reported",
                      f"{row} made by #{row.made_by} {store.log[row.made_by]}")
              for row in left if reported.isdisjoint(_with_ancestors(row))]
    return hidden + [Failure(mode, "false leak", line) for line in lines if not named[line]]


def _with_ancestors(row):
    while row:
        yield row
        row = row.parent


def _subjects(design, line):
    """The last resource in the line's first path, or else any that it mentions, or else all."""
    by_plural = {each.plural: each for each in design.resources}
    path = re.search(r"/\S+", line)
    in_path = [by_plural[each] for each in path[0].split("/") if each in by_plural] if path else []
    return in_path[-1:] or [each for each in design.resources if each.noun in line] \
        or design.resources


def _names(design, line, row):
    """Whether the line is about the row's resource, and has the row's id or one of its names."""
    line = re.sub(r"http://[\d.:]+", "", line)
    if row.resource not in _subjects(design, line):
        return False
    flags = re.IGNORECASE if row.resource.ignores_case else 0
    # "a" and "409" occur in any message, so a short word counts only where a value would stand.
    as_value = rf"""(?:[/"'`=#]|": ?|\b(?:id|named|{row.resource.noun}) )"""
    for word in (str(row.id), *row.names):
        before = as_value if len(word) < SHORT else r"(?<![\w-])"
        spellings = {word, quote(word, safe="", errors="replace"), json.dumps(word)[1:-1],
                     json.dumps(word, ensure_ascii=False)[1:-1]}
        if any(re.search(rf"{before}{re.escape(each)}(?![\w-])", line, flags)
               for each in spellings if each.lower() in line.lower()):
            return True
    return False
