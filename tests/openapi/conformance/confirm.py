"""usage: confirm.py GENERATOR COUNT DOCUMENT...

Runs conformance-requests on each document, and has python3-jsonschema judge a sample of its
requests against the document as written. Nothing here comes from the loader under test.
"""
import collections
import json
import re
import subprocess
import sys
from typing import Any, Iterator

import jsonschema
import yaml

SAMPLE = 5  # requests of each operation


class Loader(yaml.CSafeLoader):
    """PyYAML reads YAML 1.1, where `on` is true and 2024-01-01 a date."""

    yaml_implicit_resolvers = {
        first: [(tag, regex) for tag, regex in resolvers
                if not tag.endswith((":timestamp", ":value"))
                and (first in "tfTF" or not tag.endswith(":bool"))]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


def is_modern(root: Any) -> bool:
    return str(root.get("openapi")).startswith("3.1")


def follow(root: Any, node: Any) -> Any:
    while "$ref" in node:
        pointer, node = node["$ref"], root
        for key in pointer.split("/")[1:]:
            node = node[key.replace("~1", "/").replace("~0", "~")]
    return node


def as_json_schema(root: Any, node: Any, anchor: Any = None) -> None:
    """Rewrites, in place, what OpenAPI adds to JSON Schema, and drops what is no schema."""
    if isinstance(node, dict) and node.get("$recursiveAnchor"):
        anchor = node
    for key, child in list(node.items() if isinstance(node, dict) else enumerate(node)):
        if key == "properties" and isinstance(child, dict):
            node[key] = {name: s for name, s in child.items() if isinstance(s, (dict, bool))}
            child = list(node[key].values())
        if isinstance(child, (dict, list)):
            as_json_schema(root, child, anchor)
    if not isinstance(node, dict):
        return
    if isinstance(node.get("required"), list) and isinstance(node.get("properties"), dict):
        node["required"] = [name for name in node["required"]
                            if not follow(root, node["properties"].get(name, {})).get("readOnly")]
    if node.pop("$recursiveRef", None):
        node["allOf"] = [anchor]
    for flag, bound in ("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum"):
        if is_modern(root) and isinstance(node.get(flag), bool) and node.pop(flag):
            node[flag] = node.pop(bound)
    if node.get("type") == "any":
        del node["type"]
    if node.get("items", {}) is None:
        del node["items"]
    if node.get("type") == "file":
        node["type"] = "string"


def judge_class(root: Any) -> Any:
    base = jsonschema.Draft202012Validator if is_modern(root) else jsonschema.Draft4Validator

    def unless_null(check: Any) -> Any:
        def checked(judge: Any, expected: Any, value: Any, schema: Any) -> Any:
            nullable = schema.get("nullable") or schema.get("x-nullable")
            return () if value is None and nullable else check(judge, expected, value, schema)
        return checked

    return jsonschema.validators.extend(
        base, {keyword: unless_null(check) for keyword, check in base.VALIDATORS.items()})


def demands(root: Any, request: Any) -> Iterator[tuple[Any, str, bool, Any]]:
    """For each thing declared: where its value is, its name, whether required, and its schema."""
    item = follow(root, root["paths"].get(request["path"]) or next(
        item for path, item in root["paths"].items()
        if re.sub(r"/:(\w+)", r"/{\1}", "/" + path.lstrip("/").split("#")[0]) == request["path"]))
    operation, arguments = item[request["method"].lower()], request["arguments"]
    declared = [follow(root, p)
                for p in item.get("parameters", []) + operation.get("parameters", [])]
    for (place, name), parameter in {(p["in"], p["name"]): p for p in declared}.items():
        schema = parameter.get("schema") or {k: v for k, v in parameter.items() if k != "required"}
        required = parameter.get("required", False)
        if place == "body":
            yield arguments, "body", required, schema
        elif "{%s}" % name in request["path"]:
            yield arguments["path"], name, True, schema
        elif place != "path" and name.lower() not in ("accept", "content-type", "authorization"):
            group = arguments.get("body" if place == "formData" else place, {})
            yield group, name, required, schema
    body = follow(root, operation.get("requestBody", {}))
    if body.get("content"):
        schema = body["content"][request["media_type"]].get("schema", {})
        yield arguments, "body", body.get("required", False), schema


def confirm(path: str, lines: list[bytes]) -> bool:
    with open(path, encoding="utf-8") as file:
        root = json.load(file) if path.endswith(".json") else yaml.load(file, Loader)
    as_json_schema(root, root)
    judge, resolver = judge_class(root), jsonschema.RefResolver("", root)
    requests = collections.defaultdict(list)
    for request in map(json.loads, lines):
        requests[request["method"], request["path"]].append(request)
    sample = [request for drawn in requests.values() for request in drawn[-SAMPLE:]]
    faults = 0
    for request in sample:
        for group, name, required, schema in demands(root, request):
            errors = ["missing"] if required and name not in group else []
            if name in group:
                found = judge(schema, resolver=resolver).iter_errors(group[name])
                errors = [f"{error.json_path}: {error.message[-200:]}" for error in found]
            for error in errors[:1]:
                faults += 1
                print(f"  {request['method']} {request['path']}: {name}: {error}")
    print(f"{path}: jsonschema found {faults} faults in {len(sample)} requests", flush=True)
    return bool(sample) and not faults


def main(generator: str, count: str, *documents: str) -> int:
    passed, good, total = True, 0, 0
    for path in documents:
        run = subprocess.run([generator, path, count], stdout=subprocess.PIPE, check=True)
        *lines, last = run.stdout.splitlines()
        good += json.loads(last)["good"]
        total += json.loads(last)["operations"]
        passed &= confirm(path, lines)
    print(f"{good} of {total} operations gave {count} valid requests; 99% must")
    return 0 if passed and total and good >= 0.99 * total else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
