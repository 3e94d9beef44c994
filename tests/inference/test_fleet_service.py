"""The fleet service itself, without Hippothesis.

Each function under @trace is the shortest trace of the bug that it is named for, and returns
whether the service behaved.
"""
import re
import runpy

import jsonschema
import pytest

import hpt
import library

LIBRARY_TEST = runpy.run_path(str(hpt.SOURCE / "tests/inference/test_library_service.py"))
BUGS = {bug["name"]: bug for bug in library.bugs("fleet")}
TRACES = {}


def trace(function):
    TRACES[function.__name__.replace("_", "-")] = function
    return function


class Api(LIBRARY_TEST["Api"]):
    """Counts steps as for the library, with the fleet's document and envelope."""

    def send(self, method, path, body=None):
        answer = hpt.request(method, self.url + path, body)
        [item] = [item for template, item in self.document["paths"].items()
                  if re.fullmatch(re.sub("{.*?}", "[^/]+", template), path.partition("?")[0])]
        schema = item[method.lower()]["responses"][str(answer.status)]["schema"]
        validator = jsonschema.Draft4Validator({**self.document, **schema})
        assert not [error for error in validator.iter_errors(answer.json)
                    if not (error.instance is None and error.schema.get("x-nullable"))]
        return answer

    def read(self, path):
        return self.write("GET", path, expect=(200, 404, 410)).json.get("result", {})

    def add(self, collection, key, **fields):
        return f"{collection}/{self.write('POST', collection, **fields).json['result'][key]}"

    def depot(self, **fields):
        return self.add("/v2/depots", "depotId", **{"displayName": "a", **fields})

    def vehicle(self, depot=None, plate="AB12"):
        return self.add((depot or self.depot()) + "/vehicles", "plate", plate=plate, model="a")

    def order(self, vehicle, **fields):
        return self.add(vehicle + "/workOrders", "orderNo", summary="a", **fields)

    def route(self, depot=None, **fields):
        return self.add((depot or self.depot()) + "/routes", "uuid", title="a", **fields)

    def copy(self, route):
        return self.add(route + "/duplicate", "uuid").replace(route[-36:] + "/duplicate/", "")


@trace
def null_keeps_phone(api):
    api.write("PATCH", depot := api.depot(phone="1"), phone=None)
    return api.read(depot)["phone"] is None


@trace
def repeated_stop_dropped(api):
    return api.read(api.route(stops=["a", "b", "a"]))["stops"] == ["a", "b", "a"]


@trace
def hours_rounded_down(api):
    return api.read(api.order(api.vehicle(), hours=1.5))["hours"] == 1.5


@trace
def rename_resets_bays(api):
    api.write("PATCH", depot := api.depot(bays=9), displayName="b")
    return api.read(depot)["bays"] == 9


@trace
def refused_weights_stored(api):
    api.write("PUT", vehicle := api.vehicle(), expect=[400], plate="AB12", model="a", grossKg=500)
    return api.read(vehicle)["grossKg"] == 12000


@trace
def patch_hits_same_plate(api):
    other = api.vehicle()
    api.write("PATCH", api.vehicle(), model="b")
    return api.read(other)["model"] == "a"


@trace
def third_route_evicts_first(api):
    depot = api.depot()
    return bool(api.read([api.route(depot) for _ in range(3)][0]))


@trace
def taken_plate_wipes_orders(api):
    order = api.order(api.vehicle(depot := api.depot()))
    api.write("POST", depot + "/vehicles", expect=[400], plate="AB12", model="a")
    return bool(api.read(order))


@trace
def routes_outlive_depot(api):
    route = api.route(depot := api.depot())
    api.write("DELETE", depot)
    return not api.read(route)


@trace
def next_vehicle_revives_last(api):
    api.write("DELETE", vehicle := api.vehicle(depot := api.depot()))
    api.vehicle(depot, "CD34")
    return not api.read(vehicle)


@trace
def route_put_through_any_depot(api):
    own, other = api.depot(), api.depot()
    return api.step("PUT", api.route(own).replace(own, other), title="b").status == 404


@trace
def has_more_ends_early(api):
    api.order(vehicle := api.vehicle())
    api.order(vehicle)
    return api.read(vehicle + "/workOrders?maxResults=1")["paging"]["hasMore"]


@trace
def duplicate_of_first_version(api):
    api.write("PUT", route := api.route(), title="b")
    return api.read(api.copy(route))["title"] == "b"


@trace
def duplicate_takes_source_along(api):
    api.write("DELETE", api.copy(route := api.route()))
    return bool(api.read(route))


@trace
def race_same_order_number(api):
    orders = api.vehicle() + "/workOrders"
    api.together(*[("POST", orders, {"summary": "a"})] * 2)
    # `together` keeps only statuses. This read stands in for the numbers in its two answers.
    return len(api.send("GET", orders).json["result"]["entries"]) == 2


@trace
def race_lost_vehicle(api):
    vehicles = api.depot() + "/vehicles"
    api.together(*[("POST", vehicles, {"plate": each, "model": "a"}) for each in ("AB12", "CD34")])
    return len(api.read(vehicles)["entries"]) == 2


@pytest.fixture(scope="module")
def correct():
    with library.start(service="fleet") as url:
        yield url


def behaves(url, name):
    api = Api(url)
    behaved = TRACES[name](api)
    assert api.steps == BUGS[name]["steps"]
    return behaved


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_shows_in_its_listed_number_of_steps_only_when_on(correct, name):
    attempts = range(LIBRARY_TEST["RACE_ATTEMPTS"] if BUGS[name]["law"] == "race" else 1)
    assert all(behaves(correct, name) for _ in attempts)
    with library.start(name, service="fleet") as url:
        assert not all(behaves(url, name) for _ in attempts)


def test_the_correct_service_is_surprising_only_in_harmless_ways(correct):
    api = Api(correct)
    depot = api.depot(displayName=" a ")
    api.write("PUT", depot + "/fuelPolicy", cardPin="1234", monthlyCapLitres=0)
    policy = api.read(depot + "/fuelPolicy")
    assert policy["monthlyCapLitres"] == 0 and policy["receiptsRequired"]
    assert "cardPin" not in policy

    api.write("POST", (vehicle := api.vehicle(depot)) + "/weighIn")
    assert api.read(depot + "/vehicles?take=1")["entries"][0]["payloadKg"] == 10215
    api.write("PATCH", order := api.order(vehicle), hours=2)
    api.write("DELETE", order)
    api.write("PATCH", vehicle, state="RETIRED")
    api.write("POST", vehicle + "/workOrders", expect=[400], summary="a")
    assert api.read(vehicle + "/workOrders")["entries"] == []

    newest, older = api.read("/v2/depots?maxResults=2")["entries"]
    assert (newest["displayName"], newest["vehicleCount"]) == ("a", 1)
    token = api.read("/v2/depots?maxResults=1")["paging"]["nextPageToken"]
    assert api.read(f"/v2/depots?pageToken={token}")["entries"][0] == older
