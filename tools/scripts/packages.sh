# shellcheck shell=bash
# Finds out which tools and libraries are missing, and installs them on Debian and Ubuntu.
# Each is named by its Debian package. Source this file, then call `need` or `want`.

compiles() { # COMPILER LANGUAGE HEADER [FLAG...]
    printf '#include <%s>\nint main(void) { return 0; }\n' "$3" |
        "$1" -x "$2" - -o /dev/null "${@:4}"
}

is_present() {
    case $1 in
    build-essential) compiles "${CC:-cc}" c stdio.h ;;
    g++) compiles "${CXX:-c++}" c++ vector ;;
    ninja-build) command -v ninja ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libassimp-dev) pkg-config --exists assimp ;;
    libstb-dev) pkg-config --exists stb ;;
    librecast-dev) test -e /usr/include/recastnavigation/Recast.h ;;
    libclang-rt-dev) compiles clang c stdio.h -fsanitize=address,undefined ;;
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
    "${apt[@]}" update >&2 && "${apt[@]}" install -y --no-install-recommends "$@" >&2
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
