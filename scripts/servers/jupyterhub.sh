# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # servers.sh and its callers share variables with this file

# start_jupyterhub: sets $url and $credential. It is the hub alone: it has no proxy, nobody can log
# in, and no notebook server can be started.
start_jupyterhub() {
    local program token=local-test-admin-token
    program=$(find_server jupyterhub 5.4.6 jupyterhub-base=5.4.6 'sqlalchemy<2.1') || exit
    url=http://127.0.0.1:$(free_port)
    credential="Authorization: token $token"
    cat >"$scratch/jupyterhub_config.py" <<END
from jupyterhub import proxy, spawner

async def nothing(*args, **options):
    return {}

async def refuse(self):
    raise RuntimeError("this hub starts no servers")

async def exit_status(self):
    return 0

class Unrouted(proxy.Proxy):
    should_start = False
    add_route = delete_route = get_all_routes = nothing

class Idle(spawner.Spawner):
    start, stop, poll = refuse, nothing, exit_status

hub = c.JupyterHub
hub.hub_bind_url = "$url"
hub.bind_url = "http://127.0.0.1:$(free_port)"
hub.authenticator_class, hub.proxy_class, hub.spawner_class = "null", Unrouted, Idle
hub.services = [dict(name="tester", api_token="$token")]
hub.load_roles = [dict(name="admin", services=["tester"])]
END
    say "Starting JupyterHub"
    start_server "$url/hub/api/" 120 env HOME="$scratch" "$program"
}
