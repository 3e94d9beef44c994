# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # servers.sh and its callers share variables with this file

# start_powerdns: sets $url and $credential. It neither polls for updates nor transfers zones.
start_powerdns() {
    local root libraries port key=local-test-api-key
    root=$(unpack_packages powerdns pdns-server pdns-backend-sqlite3 sqlite3) || exit
    libraries=$(echo "$root"/usr/lib/*-linux-gnu*)
    port=$(free_port)
    url=http://127.0.0.1:$port
    credential="X-API-Key: $key"

    LD_LIBRARY_PATH=$libraries "$root/usr/bin/sqlite3" -cmd 'PRAGMA synchronous = OFF' \
        "$scratch/zones.db" <"$root/usr/share/pdns-backend-sqlite3/schema/schema.sqlite3.sql" >&2 ||
        untested "Could not set PowerDNS up."
    cat >"$scratch/pdns.conf" <<END
api=yes
api-key=$key
webserver=yes
webserver-address=127.0.0.1
webserver-port=$port
local-address=127.0.0.1
local-port=$(free_port)
socket-dir=$scratch
module-dir=$libraries/pdns
launch=gsqlite3
gsqlite3-database=$scratch/zones.db
gsqlite3-dnssec=yes
gsqlite3-pragma-synchronous=0
disable-syslog=yes
primary=no
secondary=no
security-poll-suffix=
END
    start_server "$url/" 60 env LD_LIBRARY_PATH="$libraries" "$root/usr/sbin/pdns_server" \
        --config-dir="$scratch"
}
