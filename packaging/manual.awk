# Reads gsc's version and then each command's help, and prints `template` with them filled in.

function roff(text) {
    gsub(/\\/, "&e", text)
    gsub(/-/, "\\-", text)
    gsub(/~/, "\\(ti", text)
    gsub(/\^/, "\\(ha", text)
    return "\\&" text
}

# The options that every command has are the common ones.
function print_options(command, common,    i) {
    for (i = 1; i <= option_count[command]; i++)
        if ((takers[options[command, i]] == commands) == common)
            print options[command, i]
}

function print_commands(    command) {
    for (command = 1; command <= commands; command++) {
        printf "%s", about[command]
        print_options(command, 0)
    }
}

NR == 1 { version = $0; next }
/^Usage:$/ { part = "usage"; commands++; next }
/^Options:$/ { part = "options"; next }
/^Keys, / { part = "keys"; keys = ""; next }
!NF { next }

part == "usage" {
    sub(/^ +/, "")
    about[commands] = ".SS gsc " $2 "\n"
    sub(/ \[OPTION[^ ]*/, "")
    about[commands] = about[commands] "\\fB" roff($0) "\\fR\n.PP\n"
    part = "about"
    next
}

part == "about" { about[commands] = about[commands] roff($0) "\n" }

part == "options" {
    split($0, columns, /  +/)
    option = ".TP\n\\fB" roff(columns[2]) "\\fR\n" roff(columns[3]) "."
    options[commands, ++option_count[commands]] = option
    takers[option]++
}

part == "keys" {
    is_name = /^  [^ ]/
    sub(/^ +/, "")
    keys = keys (is_name ? ".TP\n\\fB" roff($0) "\\fR" : roff($0)) "\n"
}

END {
    while ((getline < template) > 0) {
        sub(/@VERSION@/, version)
        if ($0 == "@COMMANDS@")
            print_commands()
        else if ($0 == "@OPTIONS@")
            print_options(1, 1)
        else if ($0 == "@KEYS@")
            printf "%s", keys
        else
            print
    }
}
