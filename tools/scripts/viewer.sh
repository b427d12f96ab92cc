# shellcheck shell=bash
# What building, testing and linting the viewer take. Source this file after packages.sh and
# quietly.sh, with `root` set to the project's root.

# Without these the build makes everything else, and `export` says what is missing.
want_viewer() {
    want clang lld wasi-libc libclang-rt-dev-wasm32 libjs-three zlib1g-dev python3
}

want_node_modules() {
    local folder=${root:?}/tools/viewer
    want nodejs npm || return 1
    if [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then return 0; fi
    echo "Installing the viewer's npm packages" >&2
    quietly npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund
}

want_browser() {
    want_viewer && want chromium && want_node_modules
}

# Call it from the project's root.
lint_javascript() {
    local tools=tools/viewer/node_modules/.bin scripts
    want_node_modules || return 1
    mapfile -t scripts < <(code_files -name '*.js' -o -name '*.[cm]js')
    "$tools/prettier" --log-level warn --config tools/viewer/package.json --check "${scripts[@]}" \
        tools/viewer/*.ts tools/viewer/page/*.{html,css} &&
        "$tools/eslint" --config tools/viewer/eslint.config.js "${scripts[@]}" &&
        "$tools/tsc" --project tools/viewer
}
