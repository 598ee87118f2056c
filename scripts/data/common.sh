# shellcheck shell=bash
# What the recipes of Makefile.data share.

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

# Sets `work` to an empty folder in which to build a data set, and from which one rename puts it in
# place. A second run waits for the first, and clears what a killed one has left.
start_work() {
    mkdir -p -- "${DATA:?run this through Makefile.data}"
    exec 9<"$DATA"
    flock 9
    work=$(realpath -- "$DATA")/.unfinished
    trap 'rm -rf "$work"' EXIT
    rm -rf "$work"
    mkdir "$work"
}
