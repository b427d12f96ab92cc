# shellcheck shell=bash
# Finds out which tools and libraries are missing, and installs them on Debian and Ubuntu.
# Each is named by its Debian package. Source this file, then call `need` or `want`.

compiles() { # COMPILER LANGUAGE HEADER [FLAG...]
    local compiler
    read -ra compiler <<<"$1" # It may be several words, such as "ccache gcc".
    printf '#include <%s>\nint main(void) { return 0; }\n' "$3" |
        "${compiler[@]}" -x "$2" - -o /dev/null "${@:4}"
}

is_present() {
    case $1 in
    build-essential) compiles "${CC:-cc}" c stdio.h ;;
    g++) compiles "${CXX:-c++}" c++ vector ;;
    ninja-build) command -v ninja ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libassimp-dev) pkg-config --exists assimp ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    libstb-dev) pkg-config --exists stb ;;
    libinih-dev) pkg-config --exists inih ;;
    libjansson-dev) pkg-config --exists jansson ;;
    libcsv-dev) compiles "${CC:-cc}" c csv.h ;;
    librecast-dev) test -e /usr/include/recastnavigation/Recast.h ;;
    libclang-rt-dev) compiles clang c stdio.h -fsanitize=address,undefined ;;
    libclang-rt-dev-wasm32) test -e "$(clang --target=wasm32-wasi -print-libgcc-file-name)" ;;
    wasi-libc) clang --target=wasm32-wasi -E -x c - <<<'#include <wasi/api.h>' ;;
    gcc-aarch64-linux-gnu) command -v aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) compiles aarch64-linux-gnu-gcc c stdio.h ;;
    gcc-mingw-w64-x86-64-win32) command -v x86_64-w64-mingw32-gcc ;;
    wine64) command -v wine64 || test -e /usr/lib/wine/wine64 ;;
    qemu-user) command -v qemu-aarch64 ;;
    xvfb) command -v xvfb-run ;;
    libgl1 | libegl1 | libgl1-mesa-dri) dpkg -s "$1" ;;
    lld) command -v wasm-ld ;;
    llvm) command -v llvm-ar ;;
    nodejs) command -v node ;;
    mono-mcs) command -v mcs ;;
    mono-runtime) command -v mono ;;
    python3-numpy) /usr/bin/python3 -c 'import numpy' ;;
    lua-check) command -v luacheck ;;
    groff-base) command -v groff ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

missing_of() {
    local package
    for package; do is_present "$package" || printf '%s ' "$package"; done
}

is_debian() {
    command -v apt-get >/dev/null && test -e /etc/debian_version
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    if ((EUID != 0)); then apt=(sudo "${apt[@]}"); fi
    echo "Installing $*" >&2
    if [[ -z ${lists_are_fresh:-} ]]; then "${apt[@]}" update >&2 && lists_are_fresh=yes; fi
    "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# Installs whichever of the packages are missing. If any still is, names it and returns 1.
want() {
    local missing
    read -ra missing <<<"$(missing_of "$@")"
    if ((${#missing[@]} == 0)); then return 0; fi
    if is_debian && apt_install "${missing[@]}"; then
        read -ra missing <<<"$(missing_of "$@")"
        if ((${#missing[@]} == 0)); then return 0; fi
    fi
    echo "Missing, by their Debian names: ${missing[*]}" >&2
    return 1
}

# As `want`, but ends the script if anything is still missing.
need() {
    want "$@" && return 0
    echo "Install them with your system's package manager, and run this again." >&2
    exit 1
}
