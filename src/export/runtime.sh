#!/bin/sh
# What an exported script calls. It gets only the parts that it uses: see hpt_write_runtime().
# shellcheck disable=SC2016,SC2034,SC2119,SC2120,SC2154,SC2317
#:
give_up() {
    printf 'could not test: %s\n' "$*" >&2
    : >"$dir/gave_up"
    exit 3
}

fault() { exit 70; }

# add_caller NAME URL_VARIABLE START: each variable whose name has that start is a header.
add_caller() {
    printenv "$2" | sed 's|/*$||' | grep -E '^https?://' >"$dir/$1.url" ||
        give_up "set $2 to a base URL, such as http://localhost:8080/api"
    : >"$dir/$1.headers"
    : >"$dir/$1.query"
    : >"$dir/$1.cookies"
    for variable in ${3:+$(env | sed -n "s/^\($3[A-Z0-9_]*\)=..*/\1/p")}; do
        printf '%s: %s\n' "$(echo "${variable#"$3"}" | tr _ -)" "$(printenv "$variable")"
    done >"$dir/$1.given"
}

#: credential
# credential CALLER header|cookie|query NAME PREFIX [VARIABLE...]: the value may have the prefix.
credential() {
    who=$1 where=$2 name=$3 prefix=$4 value=
    shift 4
    for variable; do value=${value:-$(printenv "$variable")}; done
    spelling="^$(echo "$name" | tr _. --):"
    if [ -z "$value" ] && [ $# -gt 0 ]; then
        [ -s "$dir/$who.given" ] && return
        give_up "set $1"
    fi
    [ $# -eq 0 ] && grep -qi "$spelling" "$dir/$who.given" && return
    case $value in *' '*) prefix= ;; esac
    [ "$prefix" = '$BASE/' ] && prefix=$(cat "$dir/$who.url")/
    case $where in
    query) printf '&%s=%s' "$name" "$(v=$value jq -rn '$ENV.v | @uri')" >>"$dir/$who.query" ;;
    cookie) printf '%s=%s; ' "$name" "$prefix$value" >>"$dir/$who.cookies" ;;
    header)
        printf '%s: %s\n' "$name" "$prefix$value" >>"$dir/$who.headers"
        grep -vi "$spelling" "$dir/$who.given" >"$dir/rest"
        mv "$dir/rest" "$dir/$who.given"
        ;;
    esac
}

#: log_in
# log_in CALLER CSRF_PATH PATH CSRF_COOKIE CSRF_HEADER SESSION_COOKIE BODY READY_COOKIE READY_TOKEN
log_in() {
    case $8 in
    '') jar= ;;
    *=*) jar=$8 ;;
    *) jar=$6=$8 ;;
    esac
    [ -z "$9" ] || printf 'Authorization: Bearer %s\n' "$9" >>"$dir/$1.headers"
    printf 'Referer: %s/\n' "$(cat "$dir/$1.url")" >>"$dir/$1.headers"
    if [ -z "$8$9" ]; then
        send login GET "$2" --as "$1"
        jar=$(cookies_set)
        send login POST "$3" --as "$1" -H "Cookie: $jar" -H "$5: $(cookie "$4")" --json "$(jq -n "$7")"
        expect login 2xx 3xx
        jar="$4=$(jar="$jar; $(cookies_set)" && cookie "$4"); $6=$(jar=$(cookies_set) && cookie "$6")"
    fi
    printf %s "$jar" >>"$dir/$1.cookies"
    printf '%s: %s\n' "$5" "$(cookie "$4")" >>"$dir/$1.headers"
}
cookies_set() { sed -n 's/^[Ss]et-[Cc]ookie: *\([^;]*\).*/\1;/p' "$dir/login.head" | tr -d '\r\n'; }
cookie() { printf '%s\n' "$jar" | tr ';' '\n' | sed -n "s/^ *$1=//p" | tail -n 1; }

#:
# send NAME METHOD PATH [--as CALLER] [-H LINE] [--json TEXT] [--until FILTER --within SECONDS]
send() {
    name=$1 out=$dir/$1 method=$2 path=$3 who=user condition='' throttled=0 may_miss=''
    shift 3
    : >"$out.headers"
    rm -f "$out.sent"
    while [ $# -gt 0 ]; do
        case $1 in
        --as) who=$2 ;;
        -H) printf '%s\n' "$2" >>"$out.headers" ;;
        --json) echo 'Content-Type: application/json' >>"$out.headers" && printf %s "$2" >"$out.sent" ;;
        --data) printf %s "$2" >"$out.sent" ;;
        --bytes) printf %b "$2" >"$out.sent" ;;
        --until) condition=$2 ;;
        --within) allow "$2" ;;
        --or-after) allow "$2" && may_miss=yes ;;
        esac
        shift 2
    done
    while exchange; do
        if [ "$status" = 429 ] && [ $((throttled += 1)) -le 10 ]; then
            sleep "$throttled"
        elif [ -z "$condition" ] || holds "$condition"; then
            break
        elif grep -Eqi '(status|state)" *: *"(fail|error|cancel)' "$out.body" || ! wait_a_little; then
            [ -z "$may_miss" ] || break
            give_up "$method $path never came to $condition"
        fi
    done
    printf '%.200s -> %s\n' "$method $path" "$status" >"$out.said"
    cat "$out.said" >&2
    case $method.$status in DELETE.2*) printf 'gone %s\n' "${path%%\?*}" >>"$dir/undo" ;; esac
}

exchange() {
    read -r url <"$dir/$who.url"
    read -r more <"$dir/$who.query"
    case $path in *\?*) url=$url$path$more ;; *) url=$url$path${more:+?${more#&}} ;; esac
    set -- -X "$method"
    case $method in HEAD) set -- --head ;; P*) [ -f "$out.sent" ] || set -- "$@" -H 'Content-Length: 0' ;; esac
    [ -f "$out.sent" ] && set -- "$@" --data-binary @"$out.sent"
    [ -s "$dir/$who.cookies" ] && set -- "$@" -b "$(cat "$dir/$who.cookies")"
    for file in head body; do : >"$out.$file"; done
    status=$(cat "$dir/$who.headers" "$dir/$who.given" "$out.headers" |
        curl -q -s --globoff --path-as-is --suppress-connect-headers -m "${HIPPOTHESIS_TIMEOUT:-30}" \
            -H Expect: -H @- -D "$out.head" -o "$out.body" -w '%{http_code}' "$@" --url "$url")
    case $? in
    0) ;;
    8 | 16 | 18 | 28 | 52 | 55 | 56 | 92) status=000 ;;
    *) give_up "$(cat "$dir/$who.url") cannot be reached" ;;
    esac
    echo "$status" >"$out.status"
    # jq 1.6 rounds long integers, so it gets them as strings.
    {
        echo "HTTP $status" && tr -d '\r' <"$out.head" | sed '/^HTTP/d; /^$/d' && echo
        [ "$method" = HEAD ] || LC_ALL=C sed -E \
            's/("([^"\\]|\\.)*"|[0-9]*[.][0-9]+)|(-?[0-9]{16,})/\1'"$left"'\3'"$right/g; s/$left$right//g; s/[$left$right]/\"/g" \
            "$out.body"
    } >"$dir/values/$name"
}
left=$(printf '\001') right=$(printf '\002')

# answered NAME STATUS...: 2xx is a class. What says nothing of the fault must be named to count.
answered() {
    read -r status <"$dir/$1.status"
    shift
    for wanted; do
        case $status in "$wanted") return ;; 401 | 403 | 429 | 50[234]) ;; "${wanted%xx}"??) return ;; esac
    done
    return 1
}

expect() { answered "$@" || give_up "$(cat "$dir/$1.said")"; }

#: fixed_if
# A correct service may refuse what led to the fault.
fixed_if() {
    answered "$1" 405 || ! answered "$@" || exit 0
}

#: fixed_unless
# A race that ends otherwise than it did shows nothing in this round.
fixed_unless() { answered "$@" || exit 0; }

#: must_be_new
must_be_new() {
    grep -qi "${run%?}" "$dir/$1.body" || give_up "$(cat "$dir/$1.said") with something that we did not make"
}

#: must_be_free
must_be_free() {
    [ -n "${HIPPOTHESIS_DISPOSABLE-}" ] && return
    send look "$@"
    answered look 4xx 401 403 ||
        give_up "this would write to $2, which we did not make. Set HIPPOTHESIS_DISPOSABLE=1 to allow it"
}

#:
# query FILTER: jq, with each response and each taken value that the filter names as a variable.
query() {
    filter=$1 program=
    set --
    for file in "$dir"/values/*; do
        case $filter in *"\$${file##*/}"*)
            set -- "$@" --rawfile "${file##*/}" "$file"
            program="$program (\$${file##*/} | load) as \$${file##*/} |"
            ;;
        esac
    done
    jq -rn "$@" "$definitions$program $filter"
}

holds() {
    verdict=$(query "$1") || give_up "a response has another shape than $1 expects"
    [ "$verdict" = true ]
}

definitions='
def load: if startswith("HTTP") | not then fromjson else
    split("\n\n") as $parts | ($parts[1:] | join("\n\n")) as $text | ($parts[0] | split("\n")) as $lines
    | (try [$text | fromjson] catch []) as $json | ($lines[0][5:] | tonumber) as $status
    | {$status, ok: ($status >= 200 and $status < 300), body: $json[0], $text, is_json: ($json != []),
       headers: (reduce ($lines[1:][] | split(":")) as $line ({}; .[$line[0] | ascii_downcase] |=
           (if . then . + ", " else "" end) + ($line[1:] | join(":") | ltrimstr(" "))))} end;
#: like
def like($value; $pattern): ($pattern | type) as $type
    | if $type == "object" or $type == "array" then
          ($value | type) == $type and ($type == "object" or ($value | length) == ($pattern | length))
          and all($pattern | keys[]; like($value[.]; $pattern[.]))
      else $value == $pattern or ([$value, $pattern] | map(type) | sort) == ["number", "string"]
          and ($value | tostring) == ($pattern | tostring) end;
#: matching
def matching($list; $pattern): [$list | arrays[] | select(like(.; $pattern))];
#: among
def among($list; $patterns): [$list | arrays[] | . as $item | select(any($patterns[]; like($item; .)))];
#: mentioning
def mentioning($list; $text): [$list | arrays[] | select(tojson | contains($text))];
#: each
def each($value; $pointer): reduce ($pointer | split("/")[1:][] | gsub("~1"; "/") | gsub("~0"; "~")) as $key
    ([$value]; map(iterables | to_entries[] | select($key == "*" or (.key | tostring) == $key).value));
#: parts
def parts($value): [$value | ..];
#: types
def types($list): $list | map(type);
#: distinct
def distinct($list): $list | unique;
#: count
def count($list): [$list | arrays[]] | length;
#: fits
def fits($text; $regex): $text | tostring | test($regex);
#: seconds_ahead
def seconds_ahead($time): ($time | if type == "number" then if . > 1e11 then . / 1000 else . end
    else .[:10] + "T" + (.[11:] + "00:00:00")[:8] + "Z" | fromdate end) - now;
#: either
def either($first; $second): $first // $second;
#: segment
def segment($url; $from_end): $url // "" | split("?")[0] // "" | rtrimstr("/") | split("/")[-$from_end];
#: turn
def turn($list; $page; $path; $how):
    (each($page.body; $how.items) | map(arrays) | add // []) as $items
    | each($page.body; $how.next // "/next") as $next | ($path | split("?")) as [$start, $query]
    | ($query // "" | split("&")) as $pairs | "\($how.param)=" as $key
    | ([$pairs[] | select(startswith($key)) | ltrimstr($key) | tonumber?][0] // 0) as $now
    | ($how.by == "page" and $items == $list.last) as $is_repeat
    | ([($page.headers.link // "" | capture("<(?<url>[^>]*)>[^<]*rel *= *\"?[^\"<;,]*next").url),
        ($next[0] | (objects | .href), . | strings | select(test("^[/?]|://")))] | map(split("?")[1] // empty)[0]) as $link
    | (if ($page.ok | not) or $is_repeat then null
       elif $link then "\($start)?\($link)"
       elif any($page.body | objects | .. | objects | to_entries[]; .value == false and (.key | test("^has_?(more|next)"; "i"))) then null
       else (if $how.by == "cursor" then $next[0] | select(. != "") // null
             elif $items == [] or $next == [null] then null
             elif $how.by == "page" then $now + 1
             elif $how.by == "offset" then $now + ($items | length)
             elif $how.by == "id" then each($items[-1]; $how.id_at)[0] else null end) as $value
           | $value | values | "\($start)?\($pairs | map(select(startswith($key) | not) + "&") | add // "")\($key)\(tostring | @uri)"
       end // null) as $turned
    | ($list // $page) + {items: ($list.items + if $is_repeat then [] else $items end), last: $items,
                          asked: ($list.asked + [$path]), ended: ($turned == null)}
    | tojson, if (.asked | length) < 200 and (.asked | index($path)) == (.asked | length) - 1 then $turned // "" else "" end;
#:
'

#: take
# take NAME FILTER: sets NAME for a URL, NAME_json for JSON and NAME_text for a header.
take() {
    if ! query "$2 | select(scalars | values | tostring | test(\"^[.]*\$|[[:cntrl:]]\") | not) | tojson,
        @sh \"$1=\(tostring | @uri) $1_json=\(tostring | tojson[1:-1]) $1_text=\(tostring)\"" >"$dir/$1.taken" ||
        [ ! -s "$dir/$1.taken" ]; then
        give_up "there is nothing at $2"
    fi
    head -n 1 "$dir/$1.taken" >"$dir/values/$1"
    sed 1d "$dir/$1.taken" >"$dir/values/$1.sh"
    eval "$(cat "$dir/values/$1.sh")"
}

#: walk
# walk NAME METHOD PATH PAGING [OPTION...]: sends, and gathers the items of every page.
walk() {
    list=$1 verb=$2 next=$3 paging=$4
    shift 4
    echo null >"$dir/values/$list"
    while [ -n "$next" ]; do
        send "page_$list" "$verb" "$next" "$@"
        [ "$(cat "$dir/values/$list")" != null ] || for file in status said body; do
            cp "$dir/page_$list.$file" "$dir/$list.$file"
        done
        asked=$next query "turn(\$$list; \$page_$list; \$ENV.asked; $paging)" >"$dir/$list.turned" ||
            give_up "$(cat "$dir/$list.said") with pages that cannot be read"
        head -n 1 "$dir/$list.turned" >"$dir/values/$list"
        next=$(sed 1d "$dir/$list.turned")
    done
}

#: race
# race FUNCTION...: runs them at the same time. Every other round starts them in the other order.
race() {
    order=
    for branch; do
        if [ $((round % 2)) = 1 ]; then order="$order $branch"; else order="$branch $order"; fi
    done
    for branch in $order; do "$branch" & done
    wait
    [ ! -e "$dir/gave_up" ] || exit 3
    eval "$(cat "$dir"/values/*.sh 2>/dev/null)"
}

#:
allow() { left_ms=$(awk "BEGIN { printf \"%d\", $1 * 1000 }") pause_ms=25; }

wait_a_little() {
    [ "$left_ms" -gt 0 ] || return 1
    pause_ms=$((pause_ms < 2000 ? pause_ms * 2 : pause_ms))
    pause_ms=$((pause_ms < left_ms ? pause_ms : left_ms)) left_ms=$((left_ms - pause_ms))
    sleep "$((pause_ms / 1000)).$(printf %03d $((pause_ms % 1000)))"
}

# undo METHOD PATH [OPTION...] notes a delete for later. An unlock is sent if that is refused.
note() {
    line=
    for word; do line="$line '$(printf '%s\n' "$word" | sed "s/'/'\\\\''/g")'"; done
    printf '%s\n' "${line# }" >>"$dir/undo"
}
undo() { note remove "$@"; }
#: unlock
unlock() { note open "$@"; }
#:

# A deleted id may be somebody else's by now, so it gets another delete only if it shows our name.
remove() {
    case $gone in *" ${2%%\?*} "*) is_gone=yes ;; *) is_gone= ;; esac
    for above in $gone; do
        case $2 in "${above%/}"/*) is_gone=yes ;; esac
    done
    case $is_gone:$2 in yes:*"${run%?}"*) ;; yes:*)
        (shift && send look GET "$@" && answered look 2xx && grep -qi "${run%?}" "$dir/look.body") || return 0
        ;;
    esac
    send look "$@"
    if answered look 428; then
        (shift && send tag GET "$@")
        send look "$@" -H "If-Match: $(query '$tag.headers.etag // "*"')"
    fi
    answered look 2xx 404 410
}

# Newest first. What is refused may go once others have, or once it is no longer busy.
clean_up() {
    [ -s "$dir/undo" ] || return 0
    sed '1!G; h; $!d' "$dir/undo" >"$dir/to_do"
    allow "$patience"
    is_first=yes
    while :; do
        gone=' ' is_busy='' is_stuck=''
        for file in stuck left; do : >"$dir/$file"; done
        while read -r line; do
            case $line in gone\ *)
                gone="$gone${line#gone } " && printf '%s\n' "$line" >>"$dir/left"
                continue
                ;;
            esac
            eval "set -- $line"
            if [ "$1" = open ]; then
                shift
                [ -z "$is_stuck" ] || (send look "$@")
            elif shift && (remove "$@"); then
                is_stuck=
            else
                is_stuck=yes
                answered look 409 423 && is_busy=yes
                printf '%s\n' "$line" >>"$dir/left"
                printf 'left behind: %s %s\n' "$1" "$2" >>"$dir/stuck"
            fi
        done <"$dir/to_do"
        mv "$dir/left" "$dir/to_do"
        [ -s "$dir/stuck" ] || break
        [ -n "$is_first" ] || { [ -n "$is_busy" ] && wait_a_little; } || break
        is_first=
    done
    cat "$dir/stuck" >&2
    : >"$dir/undo"
}

random() { LC_ALL=C tr -dc "$1" </dev/urandom 2>/dev/null | dd bs=1 count="$2" 2>/dev/null; }

umask 077
dir=$(mktemp -d) && mkdir "$dir/values" || exit 3
trap 'clean_up; rm -rf "$dir"' EXIT
trap 'exit 130' HUP INT TERM
for tool in curl jq; do command -v "$tool" >/dev/null || give_up "$tool is not installed"; done
set_up_callers
round=1
while :; do
    run=$(random a-z 6)a fresh=$(random 0-9a-f 8)
    rm -f "$dir"/values/*
    echo "\"$run\"" >"$dir/values/run"
    (reproduce)
    case $? in
    0) [ "$round" -lt "$rounds" ] || break ;;
    70) printf 'FAULT: %s\n' "$fault" && exit 1 ;;
    *) exit 3 ;;
    esac
    clean_up
    round=$((round + 1))
done
echo "The fault did not show. Rounds tried: $round"
