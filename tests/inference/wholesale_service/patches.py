"""JSON Merge Patch (RFC 7396) and JSON Patch (RFC 6902). Neither changes its arguments."""
import json
import re

from bugs import on
from schemas import Refusal


def merge(target, patch):
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for name, value in patch.items():
        if value is None:
            result.pop(name, None)
        elif name == "address" and "email" in result and on["merge-replaces-address"]:
            result[name] = value
        else:
            result[name] = merge(result.get(name), value)
    return result


def same(left, right):
    """Equality as in JSON, where true is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return left == right and isinstance(left, bool) == isinstance(right, bool)


def clone(value):
    return json.loads(json.dumps(value))


def locate(document, pointer, adding=False):
    """The container that the pointer ends in, and the key there."""
    if re.search("~(?![01])", pointer):
        raise Refusal(422, f"{pointer} is not a JSON Pointer")
    tokens = [each.replace("~1", "/").replace("~0", "~") for each in pointer.split("/")[1:]]
    container, key = [document], 0
    for at, token in enumerate(tokens, 1):
        container, new = container[key], adding and at == len(tokens)
        if isinstance(container, dict) and (new or token in container):
            key = token
        elif isinstance(container, list) and new and token == "-":
            key = len(container)
        elif (isinstance(container, list) and re.fullmatch("0|[1-9][0-9]*", token)
              and int(token) < len(container) + new):
            key = int(token)
        else:
            raise Refusal(409, f"there is nothing at {pointer}")
    return container, key


def apply(document, operation):
    document, op, path = clone(document), operation["op"], operation["path"]
    needed = {"move": "from", "copy": "from", "remove": "path"}.get(op, "value")
    if needed not in operation:
        raise Refusal(422, f"{op} needs {needed}")
    value = operation.get("value")
    if op == "move" and path.startswith(operation["from"] + "/"):
        raise Refusal(422, "a value cannot move into itself")
    if needed == "from":
        container, key = locate(document, operation["from"])
        value = container.pop(key) if op == "move" else clone(container[key])
    container, key = locate(document, path, adding=op in ("add", "move", "copy"))
    if op == "test":
        if not same(container[key], value):
            raise Refusal(409, f"the test of {path} failed")
    elif op == "remove":
        del container[key]
    elif op == "replace" or isinstance(container, dict):
        container[key] = value
    else:
        container[key:key + (op == "add" and on["json-patch-add-overwrites"])] = [value]
    return document
