# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # servers.sh and its callers share variables with this file

# start_alertmanager: sets $url. It asks for no credential, and its one receiver notifies nobody.
start_alertmanager() {
    local root address
    root=$(unpack_packages alertmanager prometheus-alertmanager) || exit
    address=127.0.0.1:$(free_port)
    url=http://$address

    # Debian compiles in the folder of the templates. This copy has a relative path of the same
    # length in its place.
    perl -0777 -pe 's{/usr/share/prometheus/alertmanager}{usr//share/prometheus/alertmanager}g' \
        "$root/usr/bin/prometheus-alertmanager" >"$scratch/alertmanager"
    chmod +x "$scratch/alertmanager"
    ln -s "$root/usr" "$scratch/usr"
    cat >"$scratch/alertmanager.yml" <<END
receivers:
  - name: silent
route:
  receiver: silent
END
    start_server "$url/-/ready" 60 ./alertmanager --web.listen-address "$address" \
        --config.file alertmanager.yml --storage.path data --cluster.listen-address ''
}
