# shellcheck shell=bash

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return 0
    echo "$output" >&2
    return 1
}
