"""Looking into a sandbox that runs apart, and changing what one of its services answers."""
import contextlib
import http.client
import http.server
import json
import threading

import bad_server
import hpt


def page(env, name):
    return hpt.request("GET", f"{env['HIPPOTHESIS_STATUS_URL']}/_sandbox/{name}").json


class Relay(bad_server.Handler):
    """Passes requests on to a service, and lets the test's `edit` change each JSON answer."""

    def do_GET(self):
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        with contextlib.closing(http.client.HTTPConnection(self.server.behind)) as peer:
            peer.request(self.command, self.path, sent or None, dict(self.headers))
            answer = peer.getresponse()
            body = answer.read()
        if sent or (self.server.reads_too and body):
            shown = json.loads(body)
            self.server.edit(self.path, json.loads(sent or "null"), shown)
            body = json.dumps(shown).encode()
        self.answer(body, answer.status)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET


@contextlib.contextmanager
def relayed(env, service, edit, reads_too=False):
    variable = f"HIPPOTHESIS_{service}_URL"
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.behind, server.edit = env[variable].removeprefix("http://"), edit
        server.reads_too = reads_too
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield {**env, variable: f"http://127.0.0.1:{server.server_port}"}
        server.shutdown()
