"""A loopback server that misbehaves in one way for each path."""
import contextlib
import functools
import http.server
import json
import socket
import struct
import threading
import zlib


@functools.cache
def bomb():
    packer = zlib.compressobj(wbits=31)
    return b"".join(packer.compress(bytes(1 << 20)) for _ in range(64)) + packer.flush()


STREAMS = {
    "events": ("text/event-stream", b"data: 1", b"\r\n\r\ndata: 1", 0.02),
    "flood": ("text/event-stream", b"data: ", b"x" * 65536 + b"\n\ndata: ", 0),
    "lines": ("application/x-ndjson", b"{", b"}\n{", 0.02),
    "watch": ("application/json", b"{", b"}\n{", 0.02),
    "log": ("text/plain", b"a", b"b", 0.02),
    "garbled": ("application/x-ndjson", b"{", b"]\n{", 0.02),
    "unfinished": ("application/json", b"{", b" ", 0.02),
}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def do_GET(self):
        self.server.paths.append(self.path)
        with contextlib.suppress(OSError):
            getattr(self, "on_" + self.path.split("/")[1])()

    def do_POST(self):
        self.do_GET()

    def begin(self, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content_Type": "application/json", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def answer(self, body, status=200, **headers):
        self.begin(status, Content_Length=len(body), **headers)
        self.wfile.write(body)

    def repeat(self, piece, pause):
        self.close_connection = True
        for _ in range(5000):
            self.wfile.write(piece)
            if self.server.closing.wait(pause):
                return

    def on_fine(self):
        self.answer(b"{}")

    def on_hang(self):
        self.server.closing.wait(60)

    def on_drip(self):
        self.begin(Content_Length=5000)
        self.repeat(b" ", 0.01)

    def on_reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close_connection = True

    def on_stale(self):
        """Takes the second request on each connection, and hangs up."""
        self.close_connection = hasattr(self, "used")
        if not self.close_connection:
            self.used = True
            self.answer(b"{}")

    def on_cut(self):
        self.begin(Content_Length=100)
        self.wfile.write(b'{"a":')
        self.close_connection = True

    def on_endless(self):
        self.begin(Content_Type="application/octet-stream")
        self.repeat(b"x" * 65536, 0)

    def on_open(self):
        """/open/KIND never ends, and is always in the middle of an event or a line."""
        kind, first, piece, pause = STREAMS[self.path.split("/")[2]]
        self.begin(Content_Type=kind, Transfer_Encoding="chunked")
        self.wfile.write(b"%x\r\n%s\r\n" % (len(first), first))
        self.repeat(b"%x\r\n%s\r\n" % (len(piece), piece), pause)

    def on_headers(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\n")
        self.repeat(b"X-More: " + b"x" * 1000 + b"\r\n", 0)

    def on_bomb(self):
        self.answer(bomb(), Content_Encoding="gzip")

    def on_brackets(self):
        self.answer(b"[" * 1000000 + b"]" * 1000000)

    def on_deep(self):
        self.answer(b"[" * 2000 + b"]" * 2000, 500)

    def on_large(self):
        self.answer(b"x" * (1 << 20), 500, Content_Type="text/plain")

    def on_utf8(self):
        self.answer(b'{"a": "\xff\xfe"}')

    def on_markup(self):
        self.answer(b"<script>alert(1)</script>\x1b[2J\x1b]0;title\x07\x00", 500,
                    Content_Type="text/html")

    def on_redirect(self):
        self.answer(b"", 302, Location=self.server.elsewhere)

    def on_throttle(self):
        self.answer(b"", 429, Retry_After=86400)

    def on_pause(self):
        self.answer(b"", 429, Retry_After=100)

    def on_echo(self):
        self.answer(json.dumps({"error": self.headers["Authorization"]}).encode(), 500)

    def on_leak(self):
        self.answer(b"Traceback\nDB_PASSWORD=hunter-0002 sid-value-0001", 500,
                    Content_Type="text/plain", Set_Cookie="sid=sid-value-0001; Path=/")

    def on_die(self):
        threading.Thread(target=self.server.shutdown).start()
        self.server.socket.shutdown(socket.SHUT_RDWR)
        self.close_connection = True


@contextlib.contextmanager
def start(tls=None, elsewhere=""):
    """Yields the server: `url`, and the `paths` that were asked for."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = "%s://127.0.0.1:%d" % ("https" if tls else "http", server.server_address[1])
        server.paths, server.closing, server.elsewhere = [], threading.Event(), elsewhere
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()
