# What an exported test calls. It gets only the parts that it uses: see hpt_write_runtime().
import http.client
import json
import os
import random
import re
import signal
import string
import sys
import time
import urllib.parse

FAULT, ROUNDS, PATIENCE = "", 1, 0


def reproduce(run, fresh):
    """The test's own steps stand here."""


def set_up_callers():
    """And here, who it sends them as."""


#:
CALLERS = {}
TO_UNDO = []


class CouldNotTest(Exception):
    pass


class Fixed(Exception):
    """This round cannot show the fault."""


def setting(variable):
    if not os.environ.get(variable):
        raise CouldNotTest(f"set {variable}")
    return os.environ[variable]


def add_caller(name, url_variable, start):
    """Each variable whose name has that start is a header."""
    given = {key[len(start):].replace("_", "-"): value for key, value in os.environ.items()
             if start and key.startswith(start) and value}
    CALLERS[name] = {"url": setting(url_variable).rstrip("/"), "given": given, "headers": {},
                     "cookies": {}, "query": {}}


#: credential
def credential(name, where, key, prefix, *variables):
    """The variable's value may have the prefix already."""
    caller, spelling = CALLERS[name], re.sub("[_.]", "-", key).upper()
    value = next((os.environ[each] for each in variables if os.environ.get(each)), "")
    if not value and (caller["given"] if variables else spelling in caller["given"]):
        return
    if variables and not value:
        raise CouldNotTest(f"set {variables[0]}")
    caller["given"].pop(spelling, None)
    prefix = "" if " " in value else prefix.replace("$BASE", caller["url"])
    caller[{"header": "headers", "cookie": "cookies"}.get(where, where)][key] = prefix + value


#: log_in
def log_in(name, csrf_from, path, csrf_cookie, csrf_header, session_cookie, body, cookie, token):
    caller = CALLERS[name]
    cookies, headers = caller["cookies"], caller["headers"]
    cookie, token = os.environ.get(cookie[1:], ""), os.environ.get(token[1:])

    def keep(pairs):
        cookies.update(pair.strip().split("=", 1) for pair in pairs if "=" in pair)
        headers[csrf_header] = cookies.get(csrf_cookie, "")

    headers["Referer"] = caller["url"] + "/"
    if token:
        headers["Authorization"] = "Bearer " + token
    if cookie or token:
        keep((cookie if "=" in cookie else f"{session_cookie}={cookie}").split(";"))
        return
    keep(send("GET", csrf_from, caller=name)["cookies"])
    response = send("POST", path, caller=name,
                    body={key: setting(value[1:]) for key, value in body.items()})
    expect(response, "2xx 3xx")
    keep(response["cookies"])


#:
def exchange(method, path, caller, headers, data):
    url = urllib.parse.urlsplit(caller["url"])
    headers = {"Accept": "*/*", **caller["given"], **caller["headers"], **headers}
    if caller["cookies"]:
        headers["Cookie"] = "; ".join("=".join(pair) for pair in caller["cookies"].items())
    query = urllib.parse.urlencode(caller["query"])
    kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    connection = kind(url.netloc, timeout=float(os.environ.get("HIPPOTHESIS_TIMEOUT", 30)))
    try:
        connection.connect()
    except OSError as error:
        raise CouldNotTest(f"{caller['url']} cannot be reached: {error}") from None
    response = {"status": 0, "headers": {}, "cookies": [], "text": "", "body": None}
    try:
        connection.request(method, url.path + path + (query and "?&"["?" in path] + query), data,
                           {key: value.encode() for key, value in headers.items()})
        reply = connection.getresponse()
        response.update(
            text=reply.read().decode("utf-8-sig", "replace"), status=reply.status,
            headers={key.lower(): reply.getheader(key) for key in reply.headers},
            cookies=[line.split(";")[0] for line in reply.headers.get_all("Set-Cookie", [])])
        response.update(body=json.loads(response["text"]), is_json=True)
    except (OSError, http.client.HTTPException, json.JSONDecodeError):
        response["is_json"] = False
    finally:
        connection.close()
    return {**response, "ok": response["status"] // 100 == 2,
            "said": f"{method} {path} -> {response['status']}"}


def send(method, path, caller="user", headers=(), body=None, data=None, until=None, within=0,
         or_after=0):
    headers = dict(headers)
    if body is not None:
        data = json.dumps(body, ensure_ascii=False).encode()
        headers.setdefault("Content-Type", "application/json")
    for _ in attempts(within or or_after):
        for throttled in range(1, 12):
            response = exchange(method, path, CALLERS[caller], headers, data)
            if response["status"] != 429:
                break
            time.sleep(throttled)
        if not until or until(response):
            print(response["said"][:200], file=sys.stderr)
            if method == "DELETE" and response["ok"]:
                TO_UNDO.append(("gone", method, path.split("?")[0], {}))
            return response
        if re.search('(status|state)" *: *"(fail|error|cancel)', response["text"], re.I):
            break
    if or_after:
        return response
    raise CouldNotTest(f"the wait for {method} {path} did not end as it should")


def attempts(seconds):
    """Yields at once, and then after growing pauses until that much time has been slept."""
    yield
    pause = 0.025
    while seconds > 0:
        pause = min(2 * pause, 4, seconds)
        seconds -= pause
        time.sleep(pause)
        yield


def answered(response, statuses):
    """2xx is a class. What says nothing of the fault must be named to count."""
    status = f"{response['status']:03}"
    return status in statuses or (status[0] + "xx" in statuses
                                  and status not in "401 403 429 502 503 504")


def expect(response, statuses):
    if not answered(response, statuses):
        raise CouldNotTest(response["said"])


#: fixed_if
def fixed_if(response, statuses):
    """A correct service may refuse what led to the fault."""
    if answered(response, statuses) and response["status"] != 405:
        raise Fixed


#: fixed_unless
def fixed_unless(response, statuses):
    """A race that ends otherwise than it did shows nothing in this round."""
    if not answered(response, statuses):
        raise Fixed


#: must_be_new
def must_be_new(response, run):
    if run[:6] not in response["text"].lower():
        raise CouldNotTest(response["said"] + " with something that we did not make")


#: must_be_free
def must_be_free(method, path, **options):
    if not (os.environ.get("HIPPOTHESIS_DISPOSABLE")
            or answered(send(method, path, **options), "4xx 401 403")):
        raise CouldNotTest(f"this would write to {path}, which we did not make. "
                           "Set HIPPOTHESIS_DISPOSABLE=1 to allow it")


#: take
def take(value):
    if not isinstance(value, (str, int, float)) or re.search(r"^[.]*$|[\x00-\x1f]", str(value)):
        raise CouldNotTest("a response lacks a value that a later request needs")
    return value


#: quote
def quote(value):
    return urllib.parse.quote(str(value), safe="")


#: each
def each(value, pointer):
    """All that a JSON pointer leads to, where * is each member."""
    found = [value]
    for step in pointer.split("/")[1:]:
        step = step.replace("~1", "/").replace("~0", "~")
        found = [member for whole in found if isinstance(whole, (dict, list))
                 for key, member in (whole.items() if isinstance(whole, dict) else enumerate(whole))
                 if step in ("*", str(key))]
    return found


#: at
def at(value, pointer):
    return next(iter(each(value, pointer)), None)


#: like
def like(value, pattern):
    """Whether a value has all that a pattern has. It may have more keys, and 7 is like "7"."""
    if isinstance(pattern, dict):
        return isinstance(value, dict) and all(like(value.get(k), v) for k, v in pattern.items())
    if isinstance(pattern, list):
        return (isinstance(value, list) and len(value) == len(pattern)
                and all(map(like, value, pattern)))
    if {type(value), type(pattern)} == {int, str}:
        return str(value) == str(pattern)
    return value == pattern and isinstance(value, bool) == isinstance(pattern, bool)


#: items_of
def items_of(value):
    return value if isinstance(value, list) else []


#: matching
def matching(items, pattern):
    return [item for item in items_of(items) if like(item, pattern)]


#: among
def among(items, patterns):
    return [item for item in items_of(items) if any(like(item, one) for one in patterns)]


#: mentioning
def mentioning(items, text):
    return [item for item in items_of(items) if text in json.dumps(item, ensure_ascii=False)]


#: parts
def parts(value):
    return [value] + [part for member in each(value, "/*") for part in parts(member)]


#: types
def types(items):
    names = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
    return [names.get(type(item), "number") for item in items]


#: distinct
def distinct(items):
    return [item for place, item in enumerate(items) if item not in items[:place]]


#: count
def count(items):
    return len(items_of(items))


#: fits
def fits(text, regex):
    return bool(re.search(regex, str(text)))


#: seconds_ahead
def seconds_ahead(moment):
    if isinstance(moment, str):
        import calendar
        text = moment[:10] + (moment[11:] + "00:00:00")[:8]
        moment = calendar.timegm(time.strptime(text, "%Y-%m-%d%H:%M:%S"))
    return (moment / 1000 if moment > 1e11 else moment) - time.time()


#: either
def either(first, second):
    return second if first is None else first


#: segment
def segment(url, from_end):
    segments = str(url or "").split("?")[0].rstrip("/").split("/")
    return urllib.parse.unquote(segments[-from_end]) if from_end <= len(segments) else None


#: jq
def jq(program, variables):
    """A business rule is written in jq, so this needs that program."""
    import subprocess
    try:
        done = subprocess.run(["jq", f"[{program}] | all"], input=json.dumps(variables),
                              capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise CouldNotTest(f"jq could not judge the rule: {error}") from None
    return done.stdout.strip() == "true"


#: walk
def next_page(page, items, path, paging):
    start, _, query = path.partition("?")
    following = each(page["body"], paging.get("next", "/next"))
    value = following[0] if following else None
    header = re.search(r'<([^>]*)>[^<]*rel *= *"?[^"<;,]*next', page["headers"].get("link", ""))
    link = header[1] if header else at(value, "/href") or value
    if isinstance(link, str) and "?" in link and (header or re.search("^[/?]|://", link)):
        return start + "?" + link.split("?")[1]
    if isinstance(page["body"], dict) and re.search(r'"has_?(more|next)\w*" *: *false',
                                                    page["text"], re.I):
        return None
    by, key = paging.get("by"), paging.get("param", "") + "="
    pairs = [pair for pair in query.split("&") if pair]
    if by != "cursor":
        now = next((int(pair[len(key):]) for pair in pairs if pair.startswith(key)), 0) \
            if by in ("page", "offset") else 0
        value = None if not items or following == [None] else {
            "page": now + 1, "offset": now + len(items),
            "id": at(items[-1], paging.get("id_at", ""))}.get(by)
    others = [pair for pair in pairs if not pair.startswith(key)]
    return None if value in (None, "") else start + "?" + "&".join([*others, key + quote(value)])


def walk(method, path, paging, **options):
    """Sends, and gathers the items of every page."""
    first, gathered, asked, last = None, [], [], None
    while path and len(asked) == len(set(asked)) and len(asked) < 200:
        page = send(method, path, **options)
        first = first or page
        items = items_of(at(page["body"], paging["items"]))
        asked.append(path)
        if not page["ok"] or (paging.get("by") == "page" and items == last):
            path = None
            break
        gathered += items
        path, last = next_page(page, items, path, paging), items
    return {**first, "items": gathered, "ended": not path}


#: race
def race(*branches):
    """Runs them at the same time. Most rounds hold one back a little, since windows differ."""
    import concurrent.futures
    import threading
    start = threading.Barrier(len(branches))

    def run(branch):
        start.wait()
        time.sleep(random.choice([0, 0, 0.001, 0.004]) * random.random())
        branch()

    with concurrent.futures.ThreadPoolExecutor(len(branches)) as pool:
        list(pool.map(run, random.sample(branches, len(branches))))


#: undo
def undo(method, path, **options):
    TO_UNDO.append(("remove", method, path, options))


#: unlock
def unlock(method, path, **options):
    """It is sent if the delete that is noted next is refused."""
    TO_UNDO.append(("open", method, path, options))


#:
def remove(method, path, options, gone, run):
    """A deleted id may be somebody else's by now, so it is deleted again only if it is ours."""
    own, look = path.split("?")[0].rstrip("/") + "/", {"caller": options.get("caller", "user")}
    if run[:6] not in path and any(own.startswith(each.rstrip("/") + "/") for each in gone):
        shown = send("GET", path, **look)
        if not (shown["ok"] and run[:6] in shown["text"].lower()):
            return 404
    status = send(method, path, **options)["status"]
    if status == 428:
        tag = send("GET", path, **look)["headers"].get("etag", "*")
        status = send(method, path, **{**options, "headers": {"If-Match": tag}})["status"]
    return status


def clean_up(run):
    """Newest first. What is refused may go once others have, or once it is no longer busy."""
    to_do = TO_UNDO[::-1]
    for turn, _ in enumerate(attempts(PATIENCE or 0.001)):
        gone, left, statuses, is_stuck = [], [], [], False
        for entry in to_do:
            verb, method, path, options = entry
            try:
                if verb == "gone":
                    gone.append(path)
                    left.append(entry)
                elif verb == "open" and is_stuck:
                    send(method, path, **options)
                elif verb == "remove":
                    statuses.append(remove(method, path, options, gone, run))
                    is_stuck = statuses[-1] // 100 != 2 and statuses[-1] not in (404, 410)
                    left += [entry] * is_stuck
            except CouldNotTest:
                left.append(entry)
        to_do = left
        if all(entry[0] == "gone" for entry in left) or (turn and not {409, 423} & set(statuses)):
            break
    for verb, method, path, _ in to_do:
        if verb == "remove":
            print("left behind:", method, path, file=sys.stderr)
    TO_UNDO.clear()


def look_for_fault():
    """Raises AssertionError if the fault shows, and CouldNotTest for anything else."""
    try:
        set_up_callers()
        for _ in range(ROUNDS):
            run = "".join(random.SystemRandom().choices(string.ascii_lowercase, k=6)) + "a"
            try:
                reproduce(run, os.urandom(4).hex())
            except Fixed:
                pass
            finally:
                clean_up(run)
    except (AssertionError, CouldNotTest):
        raise
    except Exception as error:
        raise CouldNotTest(repr(error)) from error


def run_under_pytest():
    import pytest
    try:
        look_for_fault()
    except CouldNotTest as error:
        pytest.exit(f"could not test: {error}", returncode=3)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        look_for_fault()
    except CouldNotTest as error:
        print("could not test:", error, file=sys.stderr)
        sys.exit(3)
    except AssertionError:
        print("FAULT:", FAULT)
        sys.exit(1)
    print(f"The fault did not show. Rounds tried: {ROUNDS}")
