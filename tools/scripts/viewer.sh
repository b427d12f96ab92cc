# shellcheck shell=bash
# What building, testing and linting the JavaScript package and the viewer take. Source this file after
# packages.sh and quietly.sh, with `root` set to the project's root.

want_node_modules() {
    local folder=${root:?}/tools/viewer
    want nodejs npm || return 1
    if [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then return 0; fi
    echo "Installing the viewer's npm packages" >&2
    quietly npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund
}

want_webassembly() {
    want clang lld wasi-libc libclang-rt-dev-wasm32 python3 && want_node_modules
}

# Without these the build makes everything else, and `export` says what is missing.
want_viewer() {
    want zlib1g-dev && want_webassembly
}

want_browser() {
    want_viewer && want chromium firefox-esr xvfb xauth libgl1 libegl1 libgl1-mesa-dri
}

# Builds the npm package in a Meson build that has the tools, writes its TypeScript types, and packs
# it into FOLDER. Prints the archive's name.
pack_javascript() { # BUILD FOLDER
    local package=$1/tools/bindings/javascript/package
    quietly ninja -C "$1" tools/bindings/javascript/package.stamp >&2 &&
        rm -f "$package"/*.d.ts &&
        "$root/tools/viewer/node_modules/.bin/tsc" "$package/index.js" --allowJs --declaration \
            --emitDeclarationOnly --strict --skipLibCheck --target es2022 --module nodenext >&2 &&
        npm pack "$package" --pack-destination "$2" --silent
}

# Call it from the project's root. The page's types are checked together with the package's.
lint_javascript() {
    local tools=tools/viewer/node_modules/.bin scripts
    want_node_modules || return 1
    mapfile -t scripts < <(code_files -name '*.js' -o -name '*.[cm]js')
    "$tools/prettier" --log-level warn --config tools/viewer/package.json --check "${scripts[@]}" \
        tools/viewer/page/*.{html,css} &&
        "$tools/eslint" --config tools/viewer/eslint.config.js "${scripts[@]}" &&
        tools/bindings/javascript/make_package.py out/javascript &&
        "$tools/tsc" --project tools/viewer
}
