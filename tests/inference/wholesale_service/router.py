"""From a parsed HTTP request to a status, headers and a body: credentials, ETags and replays."""
import functools
import json
import re
import urllib.parse

import document
import resources
import store
from bugs import on
from routes import JSON, ROUTES
from schemas import Refusal, check

TENANTS = {"alice-token": "acme", "bob-token": "globex"}
REPLAYS = {}  # (tenant, Idempotency-Key) -> (what was asked, the answer)
PATHS = {}  # segments -> method -> route
for _route in sorted(ROUTES, key=lambda route: route.path.count("{")):
    PATHS.setdefault(tuple(_route.path.split("/")), {})[_route.method] = _route


def not_json(word):
    raise ValueError(word)


def from_text(schema, word):
    if schema["type"] == "integer" and re.fullmatch("-?[0-9]{1,400}", word):
        return int(word)
    if schema["type"] == "boolean":
        return {"true": True, "false": False}.get(word, word)
    return word.split(",") if schema["type"] == "array" else word


class Request:
    def __init__(self, route, tenant, path, query, headers, data):
        self.route, self.kind, self.tenant = route, route.kind, tenant
        self.path, self.headers, self.data = path, headers, data
        self.media_type = headers.get("content-type", JSON).partition(";")[0].strip().lower()
        sent = urllib.parse.parse_qs(query, keep_blank_values=True)
        self.query = {}
        for name, schema in route.query.items():
            if name in sent:
                word = ",".join(sent[name]) if schema["type"] == "array" else sent[name][-1]
                self.query[name] = check(schema, from_text(schema, word), name)
            elif "default" in schema:
                self.query[name] = schema["default"]

    def json(self):
        if self.media_type not in self.route.bodies:
            raise Refusal(415, "the body must be " + " or ".join(self.route.bodies))
        try:
            return json.loads(self.data.decode(), parse_constant=not_json)
        except ValueError:
            raise Refusal(400, "the body is not JSON") from None

    def body(self):
        value = self.json()
        return check(self.route.bodies[self.media_type], value)


def resolve(method, path):
    segments = path.split("/")
    for template, routes in PATHS.items():
        if len(template) == len(segments) and all(
                want == have or want[:1] == "{" and have for want, have in zip(template, segments)):
            if method not in routes:
                allowed = [*routes, *(["HEAD"] if "GET" in routes else [])]
                raise Refusal(405, "no such method here", {"Allow": ", ".join(allowed)})
            return routes[method], {want[1:-1]: urllib.parse.unquote(have)
                                    for want, have in zip(template, segments) if want[:1] == "{"}
    raise Refusal(404, "no such path")


def run(request, path):
    route = request.route
    if route.method != "GET":
        resources.cached_summary.clear()
    shown = route.handler(request)
    if shown is None:
        return route.status, {}, b""
    headers = {}
    if "id" in shown:
        headers["ETag"] = resources.etag(shown)
        if route.status == 201:
            headers["Location"] = f"{path}/{shown['id']}"
    elif route.method == "GET":
        headers["ETag"] = "W/" + resources.etag({"body": shown})
    if route.method == "GET":
        tag, wanted = headers["ETag"], request.headers.get("if-match", "*")
        if not resources.names(wanted, tag.removeprefix("W"), False):  # a weak tag equals none
            raise Refusal(412, "the precondition failed")
        if resources.names(request.headers.get("if-none-match", ""), tag, True):
            return 304, headers, b""
    return route.status, {**headers, "Content-Type": JSON}, json.dumps(shown).encode()


def run_once(request, path):
    """Runs a POST unless its Idempotency-Key has succeeded before."""
    key = check(document.KEY, request.headers["idempotency-key"], "Idempotency-Key")
    if request.route.name == "creditCustomer" and on["replay-credits-twice"]:
        return run(request, path)
    key = (None if on["idempotency-key-shared"] else request.tenant, key)
    asked = [path]
    if request.route.bodies and not on["replay-ignores-body"]:
        asked.append(json.dumps(request.json(), sort_keys=True))
    if key not in REPLAYS:
        REPLAYS[key] = asked, run(request, path)
        return REPLAYS[key][1]
    first, (status, headers, data) = REPLAYS[key]
    if asked != first:
        raise Refusal(422, "the Idempotency-Key was used for another request")
    if request.route.name == "createOrder" and on["replay-creates-again"]:
        run(request, path)
    return status, {**headers, "Idempotent-Replayed": "true"}, data


@functools.cache
def openapi():
    return json.dumps(document.build()).encode()


def problem(refusal):
    return (refusal.status, {**refusal.headers, "Content-Type": "application/problem+json"},
            json.dumps({"status": refusal.status, "detail": refusal.detail}).encode())


def answer(method, target, headers, data):
    path, _, query = target.partition("?")
    if (method, path) == ("GET", "/openapi.json"):
        return 200, {"Content-Type": JSON}, openapi()
    try:
        route, parameters = resolve(method, path)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or token not in TENANTS:
            raise Refusal(401, "a valid token is needed", {"WWW-Authenticate": "Bearer"})
        request = Request(route, TENANTS[token], parameters, query, headers, data)
        with store.LOCK:
            keyed = method == "POST" and "idempotency-key" in headers
            return (run_once if keyed else run)(request, path)
    except RecursionError:
        return problem(Refusal(400, "the body is nested too deeply"))
    except Refusal as refusal:
        return problem(refusal)
