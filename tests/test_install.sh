#!/usr/bin/env bash
# Installs the build that holds the given gsc, moves the tree, and uses it as a user would.
set -euo pipefail

build=$(realpath "$(dirname "$1")")
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT
cd "$top"
unset DESTDIR

expect() {
    "$@" >log 2>&1 || {
        echo "line ${BASH_LINENO[0]}: failed: $*" >&2
        cat log >&2
        exit 1
    }
}

setting() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

expect cmake --install "$build" --prefix "$top/first"
mv first prefix
prefix=$top/prefix
lib=$prefix/$(setting CMAKE_INSTALL_LIBDIR) share=$prefix/share/gsc
PATH=$prefix/bin:$PATH
# A library that was built with sanitizers needs a caller that is.
export CC CFLAGS
CC=$(setting CMAKE_C_COMPILER) CFLAGS=$(setting CMAKE_C_FLAGS)

exports_what_the_headers_declare() {
    diff <(nm -D --defined-only --format=just-symbols "$lib/libgsc.so" | sort) \
        <(sed -nE '/^(static|typedef)/d; s/^[a-z].*[ *](gsc_[a-z_]+)\(.*/\1/p' \
            "$prefix"/include/gsc/*.h | sort) &&
        readelf -d "$lib/libgsc.so" | grep -F 'soname: [libgsc.so.1]'
}

finds_the_hidden_words() {
    "$@" | sed 's/-0\.0/ 0.0/g' >answer
    grep -x 'The first group uses 2 of 4 words.' answer && diff <(grep ^word answer | sort) - <<'END'
word     0.0  0.0  0.0  0.0  0.0  0.0  0.6  0.8
word     0.0  0.0  0.0  0.0  0.6  0.8  0.0  0.0
word     0.0  0.0  0.6  0.8  0.0  0.0  0.0  0.0
word     0.6  0.8  0.0  0.0  0.0  0.0  0.0  0.0
END
}

test_library() {
    local flags
    expect exports_what_the_headers_declare

    read -ra flags <<<"$CFLAGS $(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs gsc)"
    expect "$CC" -std=c99 -pedantic-errors "$share/examples/learn.c" "${flags[@]}" -o learn
    expect finds_the_hidden_words env LD_LIBRARY_PATH="$lib" ./learn

    expect cmake -S "$share/examples" -B example -DCMAKE_PREFIX_PATH="$prefix"
    expect cmake --build example
    expect finds_the_hidden_words example/learn
}

# A run comes to its data set only once it has read and checked every setting.
is_stopped_only_by_the_data() {
    ! gsc "$@" dataset.path=absent --dry-run 2>message && grep 'no data set at absent' message
}

test_stock_files() {
    local file
    for file in "$share"/configs/*; do
        expect is_stopped_only_by_the_data run "$(basename "$file" .yaml)"
    done
    for file in "$share"/experiments/*.yaml; do
        expect is_stopped_only_by_the_data sweep "experiments/$(basename "$file" .yaml)"
    done

    # The names come from the moved tree, also through links, and not from the checkout.
    echo 'extends: hkmeans' >"$share/configs/added.yaml"
    mkdir -p links/bin alone
    ln -s ../prefix/bin/gsc links/first
    ln -s ../first links/bin/gsc
    PATH=$top/links/bin:$PATH expect is_stopped_only_by_the_data run added
    cp "$prefix/bin/gsc" alone
    alone/gsc run hkmeans 2>message || true
    expect grep 'no stock configs were installed' message
    rm "$share/configs/added.yaml"

    make -f "$share/Makefile.data" fashion-mnist FASHION_SOURCE=absent >message 2>&1 || true
    expect grep 'dataset-fashion-mnist' message
}

# completions WORD...: what bash is offered for the last word, one a line.
completions() {
    local COMP_WORDS=(gsc "$@") COMP_CWORD=$# COMPREPLY word=${!#}
    _gsc gsc "${word#=}" 2>/dev/null || true
    printf '%s\n' "${COMPREPLY[@]}" | sort
}

# completes 'WORD...' OFFER...
completes() {
    local words
    read -ra words <<<"$1"
    diff <(completions "${words[@]}") <(printf '%s\n' "${@:2}" | sort)
}

# Prints each line of stdin that the file lacks, and fails if there is one or stdin is empty.
all_are_in() {
    local line count=0 missing=0
    while read -r line; do
        count=$((count + 1))
        grep -qF -- "$line" "$1" || { echo "missing: $line" && missing=1; }
    done
    ((count && !missing))
}

# Writes the text of a man page to the file `page`, and fails if groff warns.
read_page() {
    groff -man -ww -Tascii -P-cbou -rLL=2000n "$prefix/share/man/man1/$1.1" 2>warnings |
        tr -s ' \n' ' ' >page
    diff warnings /dev/null
}

test_manual_and_completion() {
    local command
    # shellcheck source=packaging/completion.sh
    source "$prefix/share/bash-completion/completions/gsc"
    expect read_page gsc
    expect grep -F 'EXIT STATUS' page

    for command in $(gsc --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p'); do
        expect completes "$command" "$command"
        expect read_page "gsc-$command"
        gsc "$command" --help | sed 's/\[OPTION[^ ]*/[OPTION...]/' |
            grep -vE '^(Usage:|Options:|Keys,|$)' | tr -s ' ' >help
        expect all_are_in page <help
        completions "$command" -- >offers
        expect all_are_in offers < <(grep -E '^ -' help | grep -oE -- '--[a-z-]+')
    done
    expect completes "cache cl" clean
    expect completes "run c.yaml tree.dep" tree.depth=
    expect completes "run c.yaml coding.solver =" coordinate fast
    expect completes "run c.yaml dictionary.group = c" class
    expect completes "run c.yaml --kernel av" avx2 avx512
    expect completes "score a b --split t" test train
    expect completes "run c.yaml -o t" ""
    expect completes "run hkm" hkmeans
    touch group-of-mine.yaml
    expect completes "extract group-" group-class group-image group-large group-of-mine.yaml
    expect completes "sweep experiments/byt" experiments/bytes
    expect completes "run experiments/byt" ""
}

test_links() {
    local link count=0
    while read -r link; do
        expect ls "$prefix/share/doc/gsc/${link%%#*}"
        count=$((count + 1))
    done < <(grep -ohP '\]\(\K(?![a-z]+:)[^)\s]+(?=\))' "$prefix"/share/doc/gsc/*.md | sort -u)
    expect test "$count" -gt 20
    expect test -z "$(grep -l @PLAIN@ "$prefix"/share/doc/gsc/*.md)"
}

test_library
test_links
test_stock_files
test_manual_and_completion
