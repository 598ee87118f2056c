# shellcheck shell=bash
# Bash completion for gsc. It takes every command, flag, key and choice from gsc's own help, and
# where it offers nothing, bash completes file names.

# The values that the help on stdin lists for a flag or a key, as "a, b or c".
_gsc_choices() {
    local list='(([a-z0-9-]+, )*[a-z0-9-]+ or [a-z0-9-]+)' entry
    entry=$(awk -v name="$1" '/^  [^ ]|^$/ { on = index($0, " " name "=") } on { print }' |
        tr -s '\n ' ' ')
    entry=${entry// (default)/}
    if [[ $entry =~ Takes\ $list\.\ $ || $entry =~ =(NAME|STAGE)\  ]]; then
        grep -oE "$list\.? \$" <<<"$entry" | sed 's/ or / /; s/[,.]//g'
    fi
}

_gsc_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# The start of a stock config's name, where no file here has it, becomes that config's path.
_gsc_offer_stock() {
    local share
    share=$(realpath -m "$(dirname "${BASH_SOURCE[0]}")/../../gsc")
    [[ $(compgen -f -- "$1") ]] || mapfile -t COMPREPLY < <(compgen -f -- "$share/configs/$1")
}

# Files that start as a key does are offered beside it.
_gsc_offer_keys() {
    _gsc_offer "$(grep -oE '^  [a-z_.]+=' <<<"$1")" "$2"
    ((${#COMPREPLY[@]})) || return 0
    compopt -o nospace
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
}

_gsc() {
    local gsc=${1/#\~/$HOME} word=$2 name=${COMP_WORDS[COMP_CWORD - 1]} help usage
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _gsc_offer "--help --version $("$gsc" --help | awk '/^  [a-z]/ { print $1 }')" "$word"
        return
    fi
    help=$("$gsc" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
    read -r _ _ _ usage < <(sed -n 2p <<<"$help")
    [[ $name == = ]] && name=${COMP_WORDS[COMP_CWORD - 2]} # bash splits words at "="
    [[ $name == -o ]] && name=--output

    if [[ $help == *" $name="* ]]; then
        _gsc_offer "$(_gsc_choices "$name" <<<"$help")" "$word"
    elif [[ $word == -* ]]; then
        _gsc_offer "$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")" "$word"
    elif [[ $usage == [[:lower:]]* ]]; then
        usage=${usage%% *}
        _gsc_offer "${usage//|/ }" "$word"
    elif ((COMP_CWORD == 2)); then
        if [[ $usage == CONFIG* ]]; then _gsc_offer_stock "$word"; fi
    else
        _gsc_offer_keys "$help" "$word"
    fi
}

complete -o default -F _gsc gsc
