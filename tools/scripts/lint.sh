# shellcheck shell=bash
# The formatters and linters, over all of the project's code. Source this file after viewer.sh, and
# call `lint BUILD_DIR` from the project's root.

# shellcheck source=tools/scripts/godot.sh
source "$(dirname "${BASH_SOURCE[0]}")/godot.sh"

code_files() { # FIND_TEST...
    local folder
    for folder in .ci bench docs examples include src tests tools; do
        if [[ -d $folder ]]; then
            find "$folder" -name node_modules -prune -o -type f \( "$@" \) -print
        fi
    done | sort
}

lint_format() {
    code_files -name '*.[ch]' -o -name '*.inc' -o -name '*.[ch]pp' |
        xargs clang-format --dry-run --Werror
}

# One process for each file: the analyzer carries state from one file to the next. It takes
# most of the time, in proportion to QG_ANALYZER_STEPS, its budget for each function.
lint_tidy() {
    local budget=--extra-arg=max-nodes=${QG_ANALYZER_STEPS:-225000}
    # The bindings' tests are in no build: they are compiled against the installed headers.
    local as_installed=(--extra-arg=-I"$PWD"/{include,include/qinggong,tools/bindings/cpp})
    # The Godot add-on needs the header that Godot writes.
    local left_out='^$'
    if find_godot && dump_godot_header "$1/godot"; then
        as_installed+=(--extra-arg=-isystem"$(cd "$1/godot" && pwd)")
    else
        echo "lint: skipping tools/bindings/godot, since Godot is absent" >&2
        left_out=^tools/bindings/godot/
    fi
    code_files -name '*.c' -o -name '*.cpp' | grep -v "$left_out" |
        xargs -n 1 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy -p "$1" --quiet \
            --extra-arg={-Xclang,-analyzer-config,-Xclang} "$budget" "${as_installed[@]}" 2>&1 |
        sed '/^[0-9]* warnings* generated\.$/d'
}

lint_shell() {
    code_files -name '*.sh' -o -name run | xargs shellcheck --external-sources
}

lint_python() {
    local files
    mapfile -t files < <(code_files -name '*.py')
    if ((${#files[@]} == 0)); then return 0; fi
    want flake8 mypy && flake8 --max-line-length 100 "${files[@]}" &&
        mypy --strict --cache-dir "$1/mypy" "${files[@]}"
}

lint_lua() {
    want lua-check && code_files -name '*.lua' | xargs luacheck --quiet --std luajit --max-line-length 100
}

lint_includes() {
    tools/scripts/check_includes.py .
}

lint_api() {
    tools/scripts/check_api.py .
}

# Runs them all, and returns 1 if any found fault.
lint() {
    local linter status=0
    for linter in format shell python lua javascript includes api tidy; do
        echo "lint: $linter" >&2
        "lint_$linter" "$1" || status=1
    done
    return $status
}
