"""usage: server.py --port PORT [--bug=NAME]... | --list-bugs

A wholesaler's API for two tenants, with bugs that can be switched on. See README.md.
"""
import http
import json
import socketserver
import sys

import bugs
import router
from schemas import Refusal

LONGEST_LINE = 1 << 16
LONGEST_BODY = 1 << 22


class Handler(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        try:
            while self.serve():
                pass
        except ConnectionError:
            pass

    def line(self):
        line = self.rfile.readline(LONGEST_LINE)
        if len(line) == LONGEST_LINE:
            raise ValueError("a line is too long")
        if not line.endswith(b"\n"):
            raise ConnectionError
        return line.decode("latin-1").rstrip("\r\n")

    def take(self, size, so_far=0):
        if not 0 <= size <= LONGEST_BODY - so_far:
            raise ValueError("the body's length is out of range")
        return self.rfile.read(size)

    def read(self):
        method, target, version = self.line().split(" ")
        headers = {}
        while line := self.line():
            name, value = line.split(":", 1)
            name, value = name.lower(), value.strip(" \t")
            headers[name] = f"{headers[name]}, {value}" if name in headers else value
        if headers.get("expect", "").lower() == "100-continue":
            self.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        data = self.take(int(headers.get("content-length", 0)))
        if headers.get("transfer-encoding", "").lower() == "chunked":
            while size := int(self.line().partition(";")[0], 16):
                data += self.take(size, len(data))
                self.line()
            while self.line():
                pass
        return method, target, version, headers, data

    def serve(self):
        """Answers one request, and returns whether the connection stays open."""
        try:
            method, target, version, headers, data = self.read()
        except ValueError:
            self.send(*router.problem(Refusal(400, "the request is malformed")), True, False)
            return False
        keep = version == "HTTP/1.1" and headers.get("connection", "").lower() != "close"
        head = method == "HEAD"
        self.send(*router.answer("GET" if head else method, target, headers, data), not head, keep)
        return keep

    def send(self, status, headers, data, with_body, keep):
        lines = [f"HTTP/1.1 {status} {http.HTTPStatus(status).phrase}",
                 *(f"{name}: {value}" for name, value in headers.items())]
        if status not in (204, 304):
            lines.append(f"Content-Length: {len(data)}")
        if not keep:
            lines.append("Connection: close")
        self.wfile.write("\r\n".join([*lines, "", ""]).encode() + (data if with_body else b""))


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 128


def main(words):
    if words == ["--list-bugs"]:
        print(json.dumps(bugs.BUGS))
        return
    if len(words) < 2 or words[0] != "--port" or not words[1].isdecimal():
        sys.exit(__doc__)
    for word in words[2:]:
        if (name := word.removeprefix("--bug=")) not in bugs.on:
            sys.exit(f"no such bug: {name}")
        bugs.on[name] = True
    Server(("127.0.0.1", int(words[1])), Handler).serve_forever()


if __name__ == "__main__":
    main(sys.argv[1:])
