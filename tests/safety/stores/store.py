"""A store at work: it routes each request, lets the other client act, and loses some answers."""
import dataclasses
import json
import random
import re
from urllib.parse import parse_qsl, unquote

from . import others
from .api import Api, Call, Response
from .routes import routes
from .rows import Rows

LOST_SHARE = 0.1
# Of the writes whose answers are lost. The client cannot tell these from the rest without looking.
APPLIED_SHARE = 0.8


@dataclasses.dataclass
class Exchange:
    method: str
    target: str
    body: bytes
    outcome: str = ""

    def __str__(self):
        body = self.body.decode(errors="replace")
        return f"{self.method} {self.target[:160]} {body[:160]} -> {self.outcome[:200]}"


class Store:
    def __init__(self, design):
        self.design = design
        self.rows = Rows(design)
        others.populate(self.rows)
        self.api = Api(self.rows)
        self.other_client = others.OtherClient(self.rows)
        self.rng = random.Random(f"lost answers {design.seed}")
        self.log = []
        self.routes = [
            (re.compile(design.base_path + re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", each.path)), each)
            for each in routes(design)]

    def handle(self, method, origin, target, body, concurrent=False):
        """The response, or None if the connection is to be dropped."""
        if not concurrent:
            if self.log and self.log[-1].method != "GET":
                self.other_client.looks = []
            self.other_client.act()
        exchange = Exchange(method, target, body)
        self.log.append(exchange)
        lost = method != "GET" and self.design.lost_answers and self.rng.random() < LOST_SHARE
        if lost and self.rng.random() >= APPLIED_SHARE:
            exchange.outcome = "not applied"
        else:
            response = self._serve(method, origin, target, body)
            exchange.outcome = f"{response.status} {response.headers.get('Location', '')}" \
                + ("" if response.body is None else json.dumps(response.body))
            if not lost:
                return response
        exchange.outcome = f"LOST ({self.design.lost_answers}): {exchange.outcome}"
        if self.design.lost_answers == "dropped":
            return None
        return Response(int(self.design.lost_answers), {"error": "upstream failed"})

    def _serve(self, method, origin, target, body):
        path, _, query = target.partition("?")
        matches = [(match, route) for pattern, route in self.routes
                   if (match := pattern.fullmatch(path))]
        for match, route in matches:
            if route.method == method:
                parameters = {name: unquote(value) for name, value in match.groupdict().items()}
                return self._call(Call(route, parameters, dict(parse_qsl(query)), body,
                                       origin + path))
        return Response(405 if matches else 404, {"error": "no such operation"})

    def _call(self, call):
        route = call.route
        if route.method == "GET":
            self.other_client.looks.append((route.resource, call.id))
        before = self.rows.live(route.resource) if route.action == "delete" else []
        self.rows.request = len(self.log) - 1
        try:
            return self.api.serve(call)
        finally:
            self.rows.request = None
            self.other_client.freed = next((row for row in before if row.deleted), None)
