"""A small store of notes. A test gives it a fault or a habit by overriding a method."""
import contextlib
import http.server
import itertools
import json
import threading
import urllib.parse

import bad_server
import hpt


def content(schema):
    return {"content": {"application/json": {"schema": schema}}}


def record(**properties):
    return {"type": "object", "properties": properties}


def document(base):
    text = {"type": "string", "maxLength": 40}
    sent = {"requestBody": {"required": True, **content(record(title=text, text=text, tag=text))}}
    note = record(id={"type": "string"}, title=text, text=text, tag=text,
                  credit={"type": "integer", "minimum": 0}, owner={"type": "string"})
    page = record(items={"type": "array", "items": note}, total={"type": "integer"})
    paging = [{"name": name, "in": "query", "schema": {"type": "integer", **bounds}}
              for name, bounds in [("offset", {}), ("limit", {"minimum": 1, "maximum": 5})]]
    one, none = {"responses": {"200": content(note)}}, {"responses": {"204": {}}}
    paths = {base + "/notes": {"post": {**sent, "responses": {"201": content(note)}},
                               "get": {"parameters": paging, "responses": {"200": content(page)}}},
             base + "/notes/{id}": {"get": one, "patch": {**sent, **one}, "put": {**sent, **one},
                                    "delete": none}}
    if base:
        folder = content(record(id={"type": "string"}))
        paths.update({"/folders": {"post": {"responses": {"201": folder}}},
                      base: {"get": {"responses": {"200": folder}}, "delete": none}})
    return {"openapi": "3.1.0", "paths": paths}


class Notes:
    """`rows` are the notes of one folder, oldest first. The top of the API is a folder too."""
    nested = False
    others = 0  # notes of other people that each folder starts with

    def __init__(self):
        self.ids = (f"{number:020}" for number in itertools.count(1))
        self.folders = {"": self.new_folder()}

    def new_folder(self):
        return {note["id"]: note for note in (self.new_note() for _ in range(self.others))}

    def new_note(self, **fields):
        return {"title": "", "text": "", "tag": "", **fields, "id": next(self.ids), "credit": 1,
                "owner": "me"}

    def accepts(self, sent):
        return all(isinstance(value, str) and len(value) <= 40 for value in sent.values())

    def patch(self, note, sent):
        note.update(sent)

    def put(self, note, sent):
        note.update(sent)

    def read(self, note):
        return note

    def page(self, rows, offset, limit):
        return {"items": list(rows.values())[offset:offset + limit], "total": len(rows)}

    def respond(self, method, path, query, sent):
        parts = path.strip("/").split("/")
        if parts == ["folders"]:
            self.folders[name := next(self.ids)] = self.new_folder()
            return 201, {"id": name}
        name, parts = (parts[1], parts[2:]) if self.nested else ("", parts)
        if name not in self.folders:
            return 404, None
        if parts:
            return self.in_folder(self.folders[name], method, parts[1:], query, sent)
        if method == "DELETE":
            del self.folders[name]
        return (204, None) if method == "DELETE" else (200, {"id": name})

    def in_folder(self, rows, method, parts, query, sent):
        if not self.accepts(sent):
            return 422, None
        sent = {name: sent[name] for name in ("title", "text", "tag") if name in sent}
        if not parts and method == "GET":
            return 200, self.page(rows, int(query.get("offset", 0)), int(query.get("limit", 5)))
        if not parts:
            note = self.new_note(**sent)
            rows[note["id"]] = note
            return 201, note
        if parts[0] not in rows:
            return 404, None
        if method == "DELETE":
            del rows[parts[0]]
            return 204, None
        if method == "GET":
            return 200, self.read(rows[parts[0]])
        getattr(self, method.lower())(rows[parts[0]], sent)
        return 200, rows[parts[0]]


class Handler(bad_server.Handler):
    def do_GET(self):
        url, notes = urllib.parse.urlsplit(self.path), self.server.notes
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        with self.server.lock:
            if url.path == "/openapi.json":
                status, body = 200, document("/folders/{folder_id}" if notes.nested else "")
            else:
                query = dict(urllib.parse.parse_qsl(url.query))
                status, body = notes.respond(self.command, url.path, query, sent)
            text = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET


@contextlib.contextmanager
def serve(kind):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.notes, server.lock = kind(), threading.Lock()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def campaign(kind, *args, examples=6):
    with serve(kind) as url:
        return hpt.run("campaign", "--spec", url + "/openapi.json", "--url", url, "--seed", 1,
                       "--machine", "inferred-note", "--examples", examples, "--races", 0, *args)


def replay(kind, trace, *args):
    with serve(kind) as url:
        return hpt.run("replay", trace, "--url", url, *args)


def signatures(result):
    return {finding["signature"] for finding in result.findings}


def trace_of(result, signature):
    (name,) = (each["trace"] for each in result.findings if each["signature"] == signature)
    return result.out / name


def baseline(tmp_path, *rows):
    (tmp_path / "known.csv").write_text("\n".join(["signature", *rows]))
    return ["--baseline", tmp_path / "known.csv"]
