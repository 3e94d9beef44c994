"""Has headless Chromium visit a page, and its own DevTools save the traffic as a HAR capture."""
import contextlib
import json
import time

import browser
import hpt

# What "Export HAR (with sensitive data)" does.
EXPORT = """(async () => {
  const [Common, HAR, Logs] = await Promise.all(
    ['core/common/common', 'models/har/har', 'models/logs/logs'].map(
      name => import(`./${name}.js`)));
  let text = '';
  await HAR.Writer.Writer.write({write: async piece => { text += piece; }},
    Logs.NetworkLog.NetworkLog.instance().requests(), {sanitize: false},
    new Common.Progress.Progress());
  return text;
})()"""
COUNT = """import('./models/logs/logs.js').then(
  Logs => Logs.NetworkLog.NetworkLog.instance().requests().filter(each => each.finished).length,
  () => 0)"""


@contextlib.contextmanager
def _in(page, session):
    own, page.session = page.session, session
    try:
        yield
    finally:
        page.session = own


def _until(holds):
    deadline = time.monotonic() + hpt.TIME_LIMIT
    while not holds():
        assert time.monotonic() < deadline, "DevTools never got ready"
        time.sleep(0.1)


def record(url, script):
    """The capture of opening `url` and awaiting `script` there."""
    with browser.start("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1") as page:
        tab = page.call("Target.getTargetInfo")["targetInfo"]["targetId"]
        with _in(page, {}):
            tools = page.call("Target.attachToTarget", flatten=True,
                              **page.call("Target.openDevTools", targetId=tab))

        def count():
            with _in(page, tools):
                answer = page.call("Runtime.evaluate", expression=COUNT, awaitPromise=True)
            return answer["result"].get("value", 0)

        # DevTools records nothing until it has loaded.
        _until(lambda: page.call("Page.navigate", url="data:,") and count())
        page.events.clear()
        page.call("Page.navigate", url=url)
        _until(lambda: page.call("Page.getFrameTree") and page.seen("Page.loadEventFired"))
        page.evaluate(script)
        _until(lambda: count() >= len(page.seen("Network.requestWillBeSent")))
        with _in(page, tools):
            return json.loads(page.evaluate(EXPORT))


def record_calls(url, script, headers):
    """The same for a script that calls `api(method, path, body)`, which gives the parsed answer."""
    return record(url + "/", f"""(async () => {{
      const api = (method, path, body) => fetch({json.dumps(url)} + path, {{
        method, body: body && JSON.stringify(body),
        headers: {{...{json.dumps(headers)}, ...(body && {{'Content-Type': 'application/json'}})}},
      }}).then(response => response.json()).catch(() => null);
      {script}
    }})()""")
