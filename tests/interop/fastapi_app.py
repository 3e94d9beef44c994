"""A correct FastAPI service: a few of admin_lambda's routes, and experiments, which it lacks.

usage: REQUEST_LOG=FILE python3 fastapi_app.py PORT
"""
import itertools
import json
import os
import sys
import time
import unicodedata
import uuid
from datetime import datetime, timezone
from typing import Literal, Optional

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Response
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

TOKEN = "fastapi-test-token"
ACCOUNT = "acme"
INDEX = "shop"


class Problem(BaseModel):
    detail: str


class SearchConfig(BaseModel):
    filter: str = Field(default_factory=str, min_length=1, max_length=512)


class NewQueryConfig(BaseModel):
    query: str = Field(min_length=1, max_length=256)
    quote_mode: Optional[Literal["no_quotes", "phrase", "token", "tokens_except_first",
                                 "tokens_except_last"]] = None
    search_config: Optional[SearchConfig] = None

    class Config:
        @staticmethod
        def schema_extra(schema):
            """Pydantic 1 leaves null out of an Optional field's schema."""
            fields = schema["properties"]
            fields["quote_mode"].update(nullable=True, enum=[*fields["quote_mode"]["enum"], None])
            fields["search_config"] = {**SearchConfig.schema(), "nullable": True}


class QueryConfig(NewQueryConfig):
    id: str
    normalized_query: str
    created_at: datetime


class QueryConfigPage(BaseModel):
    items: list[QueryConfig]
    next_cursor: Optional[str] = Field(None, nullable=True)


class Batch(BaseModel):
    items: list[NewQueryConfig] = Field(min_items=1, max_items=25)


class BatchResult(BaseModel):
    status: int
    item: Optional[QueryConfig] = None
    error: Optional[str] = None


class BatchResults(BaseModel):
    results: list[BatchResult]


class Record(BaseModel):
    system_account_id: str = ACCOUNT
    index_name: str = INDEX
    index_id: str = f"{ACCOUNT}-{INDEX}"
    set_up: bool = True


class Records(BaseModel):
    items: list[Record]


class NewExperiment(BaseModel):
    name: str = Field(min_length=1, max_length=64)
    hypothesis: str = Field("", max_length=500)
    running: bool = False


class ExperimentChange(BaseModel):
    # Only the fields that were sent are used. A default of None would make null acceptable.
    name: str = Field(default_factory=str, min_length=1, max_length=64)
    hypothesis: str = Field(default_factory=str, max_length=500)
    running: bool = Field(default_factory=bool)


class Experiment(NewExperiment):
    id: uuid.UUID
    created_at: datetime


class NewVariant(BaseModel):
    label: str = Field(min_length=1, max_length=64)
    weight: int = Field(50, ge=0, le=100)


class Variant(NewVariant):
    id: int


configs = {}
experiments = {}
variants = {}  # by experiment, then by id
serial_numbers = itertools.count(1)


async def authenticate(credentials=Depends(HTTPBearer(auto_error=False))):
    if not credentials or credentials.credentials != TOKEN:
        raise HTTPException(401, "Not authenticated", {"WWW-Authenticate": "Bearer"})


async def known_index(system_account_id: str, index_name: str):
    if (system_account_id, index_name) != (ACCOUNT, INDEX):
        raise HTTPException(404, "No such index")


def find(table, key):
    if key not in table:
        raise HTTPException(404, "Not found")
    return table[key]


def store_config(new, config_id, created_at):
    bare = "".join(letter for letter in unicodedata.normalize("NFD", new.query)
                   if unicodedata.category(letter) != "Mn")
    normalized = unicodedata.normalize("NFC", bare.lower())
    if any(other["normalized_query"] == normalized and other["id"] != config_id
           for other in configs.values()):
        raise HTTPException(409, "This query already has a config")
    configs[config_id] = {
        "quote_mode": None, "search_config": None, **new.dict(exclude_unset=True),
        "id": config_id, "normalized_query": normalized, "created_at": created_at}
    return configs[config_id]


app = FastAPI(title="Admin API", dependencies=[Depends(authenticate)],
              responses={status: {"model": Problem} for status in (401, 404, 409)})
app.router.redirect_slashes = False
query_configs = APIRouter(
    prefix="/api/v1/accounts/{system_account_id}/indexes/{index_name}/query-configs",
    dependencies=[Depends(known_index)], tags=["query_configs"])
lab = APIRouter(prefix="/api/v1/experiments", tags=["experiments"])


@app.get("/api/v1/admin/indexes", response_model=Records, tags=["index_settings"])
async def list_indexes():
    return Records(items=[Record()])


@query_configs.post("", status_code=201, response_model=QueryConfig,
                    response_model_exclude_unset=True)
async def create_config(new: NewQueryConfig):
    return store_config(new, f"{next(serial_numbers):09}", datetime.now(timezone.utc))


@query_configs.post("/batch", status_code=207, response_model=BatchResults,
                    response_model_exclude_unset=True)
async def create_configs(batch: Batch):
    results = []
    for new in batch.items:
        try:
            results.append({"status": 201, "item": await create_config(new)})
        except HTTPException as refusal:
            results.append({"status": refusal.status_code, "error": refusal.detail})
    return {"results": results}


@query_configs.get("", response_model=QueryConfigPage, response_model_exclude_unset=True)
async def list_configs(limit: int = Query(50, ge=1, le=100),
                       cursor: str = Query(None, regex="^[0-9]{9}$")):
    rest = [config for config in configs.values() if config["id"] > (cursor or "")]
    return {"items": rest[:limit], "next_cursor": rest[limit - 1]["id"] if rest[limit:] else None}


@query_configs.get("/{config_id}", response_model=QueryConfig, response_model_exclude_unset=True)
async def get_config(config_id: str):
    return find(configs, config_id)


@query_configs.put("/{config_id}", response_model=QueryConfig, response_model_exclude_unset=True)
async def replace_config(config_id: str, new: NewQueryConfig):
    return store_config(new, config_id, find(configs, config_id)["created_at"])


@query_configs.delete("/{config_id}", status_code=204, response_class=Response)
async def delete_config(config_id: str):
    del configs[find(configs, config_id)["id"]]


@lab.post("", status_code=201, response_model=Experiment)
async def create_experiment(new: NewExperiment):
    experiment = Experiment(**new.dict(), id=uuid.uuid4(), created_at=datetime.now(timezone.utc))
    experiments[experiment.id] = experiment
    variants[experiment.id] = {}
    return experiment


@lab.get("", response_model=list[Experiment])
async def list_experiments(skip: int = Query(0, ge=0), limit: int = Query(20, ge=1, le=100)):
    return list(experiments.values())[skip:skip + limit]


@lab.get("/{experiment_id}", response_model=Experiment)
async def get_experiment(experiment_id: uuid.UUID):
    return find(experiments, experiment_id)


@lab.patch("/{experiment_id}", response_model=Experiment)
async def change_experiment(experiment_id: uuid.UUID, change: ExperimentChange):
    changed = find(experiments, experiment_id).copy(update=change.dict(exclude_unset=True))
    experiments[experiment_id] = changed
    return changed


@lab.delete("/{experiment_id}", status_code=204, response_class=Response)
async def delete_experiment(experiment_id: uuid.UUID):
    find(experiments, experiment_id)
    del experiments[experiment_id], variants[experiment_id]


@lab.post("/{experiment_id}/variants", status_code=201, response_model=Variant)
async def create_variant(experiment_id: uuid.UUID, new: NewVariant):
    variant = Variant(**new.dict(), id=next(serial_numbers))
    find(variants, experiment_id)[variant.id] = variant
    return variant


@lab.get("/{experiment_id}/variants", response_model=list[Variant])
async def list_variants(experiment_id: uuid.UUID):
    return list(find(variants, experiment_id).values())


@lab.get("/{experiment_id}/variants/{variant_id}", response_model=Variant)
async def get_variant(experiment_id: uuid.UUID, variant_id: int):
    return find(find(variants, experiment_id), variant_id)


@lab.put("/{experiment_id}/variants/{variant_id}", response_model=Variant)
async def replace_variant(experiment_id: uuid.UUID, variant_id: int, new: NewVariant):
    find(find(variants, experiment_id), variant_id)
    variants[experiment_id][variant_id] = Variant(**new.dict(), id=variant_id)
    return variants[experiment_id][variant_id]


@lab.delete("/{experiment_id}/variants/{variant_id}", status_code=204, response_class=Response)
async def delete_variant(experiment_id: uuid.UUID, variant_id: int):
    find(find(variants, experiment_id), variant_id)
    del variants[experiment_id][variant_id]


app.include_router(query_configs)
app.include_router(lab)


async def logged_app(scope, receive, send):
    """Logs a request before its answer leaves, so a client that has the answer sees the line."""
    async def log_and_send(message):
        if message["type"] == "http.response.start":
            headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
            with open(os.environ["REQUEST_LOG"], "a") as log:
                print(json.dumps({
                    "time": time.time(), "method": scope["method"], "path": scope["path"],
                    "query": scope["query_string"].decode("latin-1"), "headers": headers,
                    "status": message["status"]}), file=log)
        await send(message)

    await app(scope, receive, log_and_send)


if __name__ == "__main__":
    uvicorn.run(logged_app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
