# shellcheck shell=bash
# Completion for hippothesis. It asks the program, so it also serves one built on hpt_main():
#   complete -o default -F _hippothesis my-tester

# _hippothesis_words PROGRAM COMMAND PREVIOUS CURRENT: prints the candidates; none means a file.
_hippothesis_words() {
    local help value
    if [ -z "$2" ]; then
        "$1" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p'
        printf '%s\n' --help --version
        return
    fi
    help=$("$1" "$2" --help) || return
    value=$(awk -v flag="$3" '/^  -/ { sub(/,/, "", $1); if ($1 == flag || $2 == flag) {
        sub(/^ *(-. )?--[a-z-]+ /, ""); sub(/^ .*|  .*/, ""); print } }' <<<"$help")
    case $3:$value:$4 in
    --bug:* | --machine:*) "$1" list "${3#--}s" | cut -d ' ' -f 1 ;;
    *:[a-z]*\|*:*) tr '|' '\n' <<<"$value" ;;
    *::-*) sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\) .*/\2/p' <<<"$help" ;;
    *::*) sed -n '1s/.* \([a-z]*|[a-z|]*\)$/\1/p' <<<"$help" | tr '|' '\n' ;;
    esac
}

_hippothesis() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=
    [ "$COMP_CWORD" -le 1 ] || command=${COMP_WORDS[1]}
    # shellcheck disable=SC2207 # the words have no spaces, and zsh has no mapfile
    COMPREPLY=($(compgen -W "$(_hippothesis_words "${COMP_WORDS[0]/#\~/$HOME}" "$command" \
        "$previous" "$current" 2>/dev/null)" -- "$current"))
}

complete -o default -F _hippothesis hippothesis
