"""The servers, and all that the program is told about each."""
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import contents
from .api import Api
from .inventory import Inventory

TOP = Path(__file__).resolve().parents[2]
MEILISEARCH_KEY = "local-test-master-key"


@dataclass(frozen=True)
class Target:
    name: str  # as in scripts/servers/
    base: str
    document: str  # a path on the server if it starts with a slash, else a file in HPT_SHARED
    operations: int  # how many the allow-list lets through
    creates: str  # matches the operations that make something which the inventory lists
    seed: Callable[[Api], None]
    take_inventory: Callable[[Api, Inventory], None]
    # The allow-list. Other operations call out to other hosts, or run code.
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # for its starter
    credential: str = ""  # if its starter gives none

    @property
    def document_file(self) -> Path | None:
        shared = Path(os.environ.get("HPT_SHARED") or TOP.parent / "shared").resolve()
        return None if self.document.startswith("/") else shared / self.document

    def allows(self, operation: str) -> bool:
        return (any(re.search(each, operation) for each in self.include or ("",))
                and not any(re.search(each, operation) for each in self.exclude))

    def arguments(self, api: Api) -> list[str]:
        origin = api.url.removesuffix(self.base)
        pairs = [("--url", api.url), ("--spec", str(self.document_file or origin + self.document))]
        pairs += [("-H", api.credential)] if api.credential else []
        pairs += [("--other-user", api.other_user)] if api.other_user else []
        pairs += [("--include", each) for each in self.include]
        pairs += [("--exclude", each) for each in self.exclude]
        return [word for pair in pairs for word in pair]


TARGETS = {target.name: target for target in [
    Target("alertmanager", "/api/v2", "servers/alertmanager/openapi.yaml", 9,
           r"POST /(silences|alerts)", contents.seed_alertmanager, contents.list_alertmanager),
    Target("jupyterhub", "/hub/api", "servers/jupyterhub/openapi.yaml", 18,
           r"POST /(users|(users|groups)/\{name\}|users/\{name\}/tokens)",
           contents.seed_jupyterhub, contents.list_jupyterhub,
           include=(r"^[A-Z]+ /(users|groups)",), exclude=(r"/(server|shared)",)),
    Target("powerdns", "/api/v1", "/api/docs", 25,
           r"POST .*/(zones|tsigkeys|cryptokeys|metadata)",
           contents.seed_powerdns, contents.list_powerdns,
           include=(r"^GET /servers(/\{server_id\})?$", r"/zones(/\{zone_id\})?$",
                    r"/(metadata|cryptokeys|tsigkeys|export|rectify)")),
    Target("airflow", "", "/openapi.json", 18, r"POST /api/v2/\w+",
           contents.seed_airflow, contents.list_airflow,
           include=(r"/api/v2/(connections|pools|variables)",),
           exclude=(r"/connections/(test|defaults)",)),
    Target("prefect", "/api", "/api/openapi.json", 124,
           r"(POST|PUT) /(v2/)?\w+/|POST .*/(queues|create_flow_run)",
           contents.seed_prefect, contents.list_prefect,
           include=(r"^[A-Z]+ /(flows|flow_runs|task_runs|deployments|saved_searches|block_types"
                    r"|v2/concurrency_limits|work_pools|work_queues|artifacts|variables)/",),
           exclude=("install_system",)),
    Target("gitea", "/api/v1", "/swagger.v1.json", 41, r"POST .*",
           contents.seed_gitea, contents.list_gitea,
           include=(r" /orgs(/\{org\}(/labels(/\{id\})?|/repos|/teams)?)?$", r" /teams/\{id\}$",
                    r" /repos/\{owner\}/\{repo\}(/forks|/(labels|milestones)(/\{id\})?)?$",
                    r" /repos/\{owner\}/\{repo\}/issues(/\{index\}(/comments(/\{id\})?)?)?$")),
    Target("meilisearch", "", "specs/meilisearch-1.5.yaml", 67,
           r"POST /(indexes|keys)|(POST|PUT) .*/documents",
           contents.seed_meilisearch, contents.list_meilisearch,
           exclude=(r"dumps|snapshots|experimental-features|(POST|DELETE) /tasks",),
           options=("--master-key", MEILISEARCH_KEY),
           credential=f"Authorization: Bearer {MEILISEARCH_KEY}"),
]}
