"""A JSON API in this process, for a test that describes a small service of its own."""
import contextlib
import dataclasses
import http.server
import json
import threading
import urllib.parse

import hpt


@dataclasses.dataclass
class Request:
    method: str
    path: list
    query: dict
    headers: object
    body: object


class Refusal(Exception):
    """Raised with a status, it is the response."""


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def respond(self):
        url = urllib.parse.urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, urllib.parse.unquote(url.path).split("/")[1:],
                          dict(urllib.parse.parse_qsl(url.query)), self.headers,
                          json.loads(sent or "null"))
        with self.server.service.lock:
            self.server.service.requests.append(request)
            try:
                status, body, *headers = self.server.service.answer(request)
            except Refusal as refusal:
                status, body, headers = refusal.args[0], {"error": "refused"}, []
            text = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(text),
                            **dict(*headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond


class Service:
    """Give it `document()` and `answer(request)`: a status, a body and perhaps headers."""

    def __init__(self, *quirks):
        self.quirks, self.requests, self.lock = set(quirks), [], threading.Condition()

    @contextlib.contextmanager
    def serving(self):
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            server.service, self.url = self, f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()

    def run(self, command, folder, *args, settings=None, **options):
        (folder / "api.json").write_text(json.dumps(self.document()))
        (folder / "settings.json").write_text(json.dumps(settings or {}))
        return hpt.run(command, "--spec", folder / "api.json", "--url", self.url, "--seed", 1,
                       "--config", folder / "settings.json", *args, **options)


def record(required=(), **properties):
    return {"type": "object", "required": list(required), "properties": properties}


def operation(status, shown=None, sent=None, media="application/json", query=(), headers=(),
              required=False):
    """`query` has schemas by name. `required` is of the headers."""
    parameters = [{"name": name, "in": "query", "schema": schema}
                  for name, schema in dict(query).items()]
    parameters += [{"name": name, "in": "header", "required": required,
                    "schema": {"type": "string"}} for name in headers]
    response = {"content": {"application/json": {"schema": shown}}} if shown else {}
    body = {"requestBody": {"required": True, "content": {media: {"schema": sent}}}} if sent else {}
    return {"parameters": parameters, "responses": {str(status): response}, **body}


def succeeded(result):
    """The names of the rules that have succeeded in any machine."""
    return {rule["rule"] for machine in result.report["machines"] for rule in machine["rules"]
            if rule["succeeded"]}
