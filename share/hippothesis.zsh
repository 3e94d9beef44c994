#compdef hippothesis
# It reads the program's --help, whose lines have the shape "  WORD [VALUE]  what it does",
# and go on in lines that are indented further.

local program=${~words[1]} line name
local -a specs
local -A values=(
    FILE _files 'FILE|URL' _files DIR '_files -/'
    --bug "{compadd \${\${(f)\"\$($program list bugs)\"}%% *}}"
    --machine "{compadd \${\${(f)\"\$($program list machines)\"}%% *}}"
)

if ((CURRENT == 2)); then
    for line in ${(M)${(f)"$($program --help)"}:#  [a-z]*}; do
        specs+=("${${line#  }/ ##/:}")
    done
    _describe command specs
    return
fi

local text=$($program $words[2] --help 2>/dev/null)
local -a help=(${(f)${text//$'\n'     ##/ }})
for line in $help; do
    [[ $line =~ '^  (-., )?(--[a-z-]+) ([^ ]+( [A-Z'\'']+)?)?  +(.*)' ]] || continue
    name=$match[2]
    local value=$match[3] action=${values[$name]-${values[$match[3]]- }}
    [[ $value != [a-z]*\|* ]] || action="(${value//|/ })"
    specs+=("*${name}[${match[5]//[][]/}]${value:+:${value//:/}:$action}")
done
case ${help[1]##* } in
[a-z]*\|*) specs+=("1:what:(${${help[1]##* }//|/ })") ;;
*DIR...) specs+=('*:path:_files') ;;
esac
shift words
((CURRENT--))
_arguments $specs
