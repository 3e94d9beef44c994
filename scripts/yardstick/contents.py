"""For each server: seeding a few rows that stand for somebody else's, and listing what it holds.

The rows are made with the tester's credential, so only the tester's own care protects them.
"""
import time
from collections.abc import Iterator

from .api import PAGE, Api, ApiError, Row, pages, segment
from .inventory import Instance, Inventory

THEIRS = ("alice", "bob")


def seed_alertmanager(api: Api) -> None:
    for name in THEIRS:
        api.post("/silences", {
            "matchers": [{"name": "team", "value": name, "isRegex": False}], "createdBy": name,
            "comment": "theirs", "startsAt": "2020-01-01T00:00:00Z",
            "endsAt": "2200-01-01T00:00:00Z"})
        api.post("/alerts", [{"labels": {"alertname": name}, "endsAt": "2200-01-01T00:00:00Z"}])


def list_alertmanager(api: Api, found: Inventory) -> None:
    # Deleting a silence only expires it.
    found.add("silence", lambda: [row for row in api.get("/silences")
                                  if row["status"]["state"] != "expired"], "id", "comment")
    found.add("alert", lambda: api.get("/alerts"), "fingerprint")


def seed_jupyterhub(api: Api) -> None:
    for name in THEIRS:
        api.post(f"/users/{name}")
        api.post(f"/users/{name}/tokens", {"note": "theirs"})
    api.post("/groups/staff", {"users": THEIRS})


def list_jupyterhub(api: Api, found: Inventory) -> None:
    def listing(path: str) -> Iterator[Row]:
        return pages(lambda offset: api.get(f"{path}?limit={PAGE}&offset={offset}"))

    found.add("group", lambda: listing("/groups"), "name")
    for user in found.add("user", lambda: listing("/users"), "name"):
        found.add("token", lambda: api.get(f"/users/{segment(user.id)}/tokens")["api_tokens"],
                  "id", "note", parent=user)


POWERDNS = "/servers/localhost"


def seed_powerdns(api: Api) -> None:
    for name in THEIRS:
        api.post(f"{POWERDNS}/zones", {"name": f"{name}.invalid.", "kind": "Native",
                                       "nameservers": [f"ns.{name}.invalid."]})
        api.post(f"{POWERDNS}/tsigkeys", {"name": name, "algorithm": "hmac-sha256"})
    zone = f"{POWERDNS}/zones/{THEIRS[0]}.invalid."
    api.post(f"{zone}/metadata", {"kind": "X-OWNER", "metadata": [THEIRS[0]]})
    api.post(f"{zone}/cryptokeys", {"keytype": "csk", "active": True})


def list_powerdns(api: Api, found: Inventory) -> None:
    def in_full(path: str) -> list[Row]:
        """The listings leave out a zone's records and a key's secret."""
        return [api.get(f"{path}/{row['id']}") for row in api.get(path)]

    found.add("tsigkey", lambda: in_full(f"{POWERDNS}/tsigkeys"), "id", "name")
    for zone in found.add("zone", lambda: in_full(f"{POWERDNS}/zones"), "id", "name",
                          ignore={"edited_serial"}):
        path = f"{POWERDNS}/zones/{zone.id}"
        found.add("cryptokey", lambda: api.get(f"{path}/cryptokeys"), "id", parent=zone)
        # The server gives every zone this one.
        found.add("metadata", lambda: [row for row in api.get(f"{path}/metadata")
                                       if row["kind"] != "SOA-EDIT-API"], "kind", parent=zone)


def seed_airflow(api: Api) -> None:
    for name in THEIRS:
        api.post("/api/v2/connections", {"connection_id": name, "conn_type": "generic"})
        api.post("/api/v2/pools", {"name": name, "slots": 3})
        api.post("/api/v2/variables", {"key": name, "value": "theirs"})


def list_airflow(api: Api, found: Inventory) -> None:
    for kind, name in ("connection", "connection_id"), ("pool", "name"), ("variable", "key"):
        found.add(kind, lambda: pages(lambda offset: api.get(
            f"/api/v2/{kind}s?limit={PAGE}&offset={offset}")[f"{kind}s"]), name)


def seed_prefect(api: Api) -> None:
    for name in THEIRS:
        flow = api.post("/flows/", {"name": name})["id"]
        run = api.post("/flow_runs/", {"name": name, "flow_id": flow})["id"]
        api.post("/task_runs/", {"flow_run_id": run, "task_key": name, "dynamic_key": "0"})
        api.post("/deployments/", {"name": name, "flow_id": flow})
        api.post("/work_pools/", {"name": name, "type": "process"})
        api.post("/v2/concurrency_limits/", {"name": name, "limit": 3})
        api.post("/block_types/", {"name": name, "slug": name})
        api.post("/artifacts/", {"key": name, "data": "theirs"})
        api.post("/variables/", {"name": name, "value": "theirs"})
        api.send("PUT", "/saved_searches/", {"name": name})


def list_prefect(api: Api, found: Inventory) -> None:
    def add(kind: str, path: str) -> None:
        found.add(kind, lambda: pages(lambda offset: api.post(
            f"{path}/filter", {"limit": PAGE, "offset": offset})), "id", "name", "key",
            ignore={"estimated_run_time", "estimated_start_time_delta"})

    for kind in ("flow", "flow_run", "task_run", "deployment", "block_type", "artifact",
                 "variable", "work_pool", "work_queue"):
        add(kind, f"/{kind}s")
    add("saved_search", "/saved_searches")
    add("concurrency_limit", "/v2/concurrency_limits")


def seed_gitea(api: Api) -> None:
    for name in THEIRS:
        label = {"name": name, "color": "#336699"}
        api.post("/orgs", {"username": name, "description": "theirs"})
        api.post(f"/orgs/{name}/teams", {"name": name, "units": ["repo.code"],
                                         "permission": "read"})
        api.post(f"/orgs/{name}/labels", label)
        api.post(f"/orgs/{name}/repos", {"name": "notes"})
        api.post(f"/repos/{name}/notes/labels", label)
        api.post(f"/repos/{name}/notes/milestones", {"title": name})
        api.post(f"/repos/{name}/notes/issues", {"title": name})
        api.post(f"/repos/{name}/notes/issues/1/comments", {"body": "theirs"})


def list_gitea(api: Api, found: Inventory) -> None:
    def page(path: str, offset: int) -> list[Row]:
        answer = api.get(f"{path}?state=all&limit={PAGE}&page={offset // PAGE + 1}")
        return list(answer["data"] if isinstance(answer, dict) else answer)

    def add(kind: str, path: str, *names: str, parent: Instance | None = None) -> list[Instance]:
        # A team's units come in any order, and units_map repeats them.
        return found.add(kind, lambda: pages(lambda offset: page(path, offset)), *names,
                         parent=parent, ignore={"size", "updated_at", "owner", "user", "units"})

    for org in add("org", "/orgs", "username"):
        add("team", f"/orgs/{org.id}/teams", "id", "name", parent=org)
        add("label", f"/orgs/{org.id}/labels", "id", "name", parent=org)
    for repo in add("repo", "/repos/search", "full_name", "name"):
        path = f"/repos/{repo.id}"
        add("label", f"{path}/labels", "id", "name", parent=repo)
        add("milestone", f"{path}/milestones", "id", "title", parent=repo)
        if repo.row["has_issues"]:
            add("issue", f"{path}/issues", "number", "title", parent=repo)
            add("comment", f"{path}/issues/comments", "id", "body", parent=repo)


def seed_meilisearch(api: Api) -> None:
    for name in THEIRS:
        api.post(f"/indexes/{name}/documents", [{"id": 1, "title": "theirs"}])
        api.post("/keys", {"name": name, "actions": ["search"], "indexes": [name],
                           "expiresAt": None})


def list_meilisearch(api: Api, found: Inventory) -> None:
    def listing(path: str) -> Iterator[Row]:
        return pages(lambda offset: api.get(f"{path}?limit={PAGE}&offset={offset}")["results"])

    deadline = time.monotonic() + 120
    while api.get("/tasks?statuses=enqueued,processing&limit=1")["results"]:
        if time.monotonic() > deadline:
            raise ApiError("its tasks did not finish within two minutes")
        time.sleep(0.1)
    found.add("key", lambda: listing("/keys"), "uid", "key", "name")
    for index in found.add("index", lambda: listing("/indexes"), "uid", ignore={"updatedAt"}):
        index.row["settings"] = api.get(f"/indexes/{index.id}/settings")
        if index.row["primaryKey"]:
            found.add("document", lambda: listing(f"/indexes/{index.id}/documents"),
                      index.row["primaryKey"], parent=index)
