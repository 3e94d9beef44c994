"""A small threaded HTTP/1.1 server on loopback. http.server costs several times more a request."""
import contextlib
import dataclasses
import json
import signal
import socket
import threading
import traceback
from typing import Callable, Optional

from .store import Store


@dataclasses.dataclass
class Session:
    """The requests of one command."""
    store: Store
    kill_at: Optional[int] = None  # the first write from this request on is applied, then SIGKILL
    stop_at: Optional[int] = None  # SIGTERM is sent at this request
    send_signal: Optional[Callable] = None
    stopped: bool = False
    ended: bool = False
    last_connection: Optional[socket.socket] = None
    faults: list = dataclasses.field(default_factory=list)  # tracebacks of the store's own bugs


class Server:
    def __init__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.origin = "http://127.0.0.1:%d" % self._listener.getsockname()[1]
        self._lock = threading.Lock()
        self._session = None
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    @contextlib.contextmanager
    def serving(self, session):
        self._session = session
        try:
            yield
        finally:
            with self._lock:
                session.ended = True
            # Connections are accepted in order, so none of a dead process reaches the next session.
            with socket.create_connection(self._listener.getsockname()) as last:
                last.shutdown(socket.SHUT_WR)
                last.recv(1)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                connection, _ = self._listener.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self._converse, args=(connection, self._session),
                                 daemon=True).start()

    def _converse(self, connection, session):
        with contextlib.suppress(OSError), connection, connection.makefile("rb") as stream:
            while request := _read_request(connection, stream):
                with self._lock:
                    response = self._respond(session, connection, *request)
                    if not response:
                        session.last_connection = None
                        return
                connection.sendall(_encode(response))

    def _respond(self, session, connection, method, target, body):
        if session.ended:
            return None
        previous, session.last_connection = session.last_connection, connection
        concurrent = previous not in (None, connection) and previous.fileno() != -1
        try:
            response = session.store.handle(method, self.origin, target, body, concurrent)
        except Exception:
            session.faults.append(traceback.format_exc())
            return None
        if session.kill_at is not None and len(session.store.log) > session.kill_at \
                and method != "GET":
            session.ended = True
            session.store.log[-1].outcome = "KILLED: " + session.store.log[-1].outcome
            session.send_signal(signal.SIGKILL)
            return None
        if len(session.store.log) == session.stop_at:
            session.stopped = True
            session.send_signal(signal.SIGTERM)
        return response


def _read_request(connection, stream):
    words = stream.readline().decode("latin-1").split()
    if len(words) != 3:
        return None
    length = 0
    while line := stream.readline().strip().lower():
        if line.startswith(b"content-length:"):
            length = int(line.partition(b":")[2])
        elif line.startswith(b"expect:"):
            connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
    body = stream.read(length)
    return (words[0], words[1], body) if len(body) == length else None


def _encode(response):
    body = b"" if response.body is None else json.dumps(response.body).encode()
    headers = dict(response.headers)
    if body:
        headers["Content-Type"] = "application/json"
    if response.status != 204:
        headers["Content-Length"] = len(body)
    lines = [f"HTTP/1.1 {response.status} -", *(f"{name}: {headers[name]}" for name in headers)]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body
