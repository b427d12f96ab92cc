#!/usr/bin/env bash
# Tries the last commit as its users would, outside the checkout, from the `meson dist` archive and
# from a git URL: installed, as a Meson subproject, and without the baker. Its arguments are Meson
# options for what it installs. The command needs stb, inih, Jansson and libcsv, which
# `tools/run` installs; the builds of the library alone are made without them.
set -euo pipefail
export PYTHONDONTWRITEBYTECODE=1

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
options=("$@")
url=file://$root
commit=$(git -C "$root" rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# shellcheck source=tools/scripts/quietly.sh
source "$root/tools/scripts/quietly.sh"

leaps() { # COMMAND...
    local output
    output=$("$@")
    if [[ $output != *leap* ]]; then
        echo "$* printed no leap: $output" >&2
        return 1
    fi
}

make_archive() {
    quietly meson setup dist clone -Dtests=disabled -Dtools=disabled
    quietly meson dist -C dist --no-tests --formats gztar
    archive=$(echo "$work"/dist/meson-dist/qinggong-*.tar.gz)
    mkdir unpacked
    tar -xf "$archive" -C unpacked --strip-components 1
}

# The build is deleted, and the installation moved into place, so that nothing leans on either.
install_from() { # SOURCE PREFIX MESON_OPTION...
    quietly meson setup build "$1" --prefix "$2" --libdir lib -Dtests=disabled -Drecast=disabled \
        "${options[@]}" "${@:3}"
    quietly meson install -C build --destdir "$work/staged"
    mv "staged$2" "$2"
    if [[ -e build/tools/demo/qinggong-town ]]; then
        build/tools/demo/qinggong-town town.obj town.links
    fi
    rm -rf build staged
}

try_command() { # PREFIX
    local level=$root/../shared/levels/medieval_town.obj
    if [[ ! -e $level ]]; then level=town.obj; fi
    quietly "$1/bin/qinggong" bake "$level" -o level.qgnav
    quietly "$1/bin/qinggong" info level.qgnav
    grep -qF 'cell\-size' "$1/share/man/man1/qinggong.1"
    test -z "$(groff -man -z -ww "$1/share/man/man1/qinggong.1" 2>&1)"
    echo "  the command bakes $(basename "$level"), and has its man page"
}

# Sets `flags`.
ask_pkg_config() { # PREFIX OPTION...
    read -ra flags < <(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config "${@:2}" --cflags --libs qinggong)
}

try_pkg_config() { # PREFIX EXAMPLES
    ask_pkg_config "$1"
    cc "$2/bake_and_path.c" "${flags[@]}" -o shared_example
    leaps env LD_LIBRARY_PATH="$1/lib" ./shared_example
    cc "$2/own_engine.c" "${flags[@]}" -pthread -Wl,-rpath,"$1/lib" -o own_engine
    quietly ./own_engine yard.qgnav

    ask_pkg_config "$1" --static
    cc -static "$2/bake_and_path.c" "${flags[@]}" -o static_example
    leaps ./static_example
    echo "  the first example builds with pkg-config, shared and static"
}

try_cmake() { # PREFIX EXAMPLES
    rm -rf game && mkdir game
    cat >game/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.10)
project(game C)
find_package(qinggong $(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --modversion qinggong) REQUIRED)
foreach(kind qinggong static shared)
  add_executable(with_\${kind} "$2/bake_and_path.c")
  target_link_libraries(with_\${kind} qinggong::\${kind})
endforeach()
END
    mv "$1" moved
    quietly cmake -S game -B game/build -G Ninja -DCMAKE_PREFIX_PATH="$work/moved"
    quietly cmake --build game/build
    for kind in qinggong static shared; do leaps "game/build/with_$kind"; done
    mv moved "$1"
    echo "  and with CMake, from an installation that has been moved"
}

try_installing() { # SOURCE
    local prefix=$work/$1-prefix
    install_from "$1" "$prefix" -Dtools=enabled
    "$1/tools/scripts/check_api.py" "$1" --exports "$prefix"/lib/libqinggong.{a,so}
    echo "  both libraries export the public API and nothing else"
    try_command "$prefix"
    try_pkg_config "$prefix" "$work/$1/examples"
    try_cmake "$prefix" "$work/$1/examples"
}

try_subproject() { # WRAP_LINE...
    rm -rf game && mkdir -p game/subprojects/packagecache
    cp "$archive" game/subprojects/packagecache
    cp clone/examples/bake_and_path.c game
    printf '%s\n' "$@" "[provide]" "dependency_names = qinggong" >game/subprojects/qinggong.wrap
    cat >game/meson.build <<'END'
project('game', 'c')
executable('game', 'bake_and_path.c', dependencies: dependency('qinggong'))
END
    quietly meson setup game/build game --force-fallback-for qinggong
    quietly ninja -C game/build
    leaps game/build/game
    test "$(find game/build/subprojects -name '*.o' | wc -l)" -eq 1
    echo "  as a subproject it builds the library alone"
}

try_without_baker() {
    install_from clone "$work/runtime" -Dbaker=false -Ddefault_library=static
    test "$(nm runtime/lib/libqinggong.a | grep -cE ' (qg_bake|pthread_create)$')" -eq 0
    ask_pkg_config "$work/runtime"
    cc clone/examples/server.c "${flags[@]}" -o server
    quietly ./server yard.qgnav
    echo "  the server example loads and queries"
}

git init -q clone
git -C clone pull -q "$url" "$commit"
make_archive

echo "From $(basename "$archive"):"
try_installing unpacked
try_subproject "[wrap-file]" "directory = $(basename "$archive" .tar.gz)" \
    "source_filename = $(basename "$archive")" "source_url = file://$archive" \
    "source_hash = $(sha256sum <"$archive" | cut -d ' ' -f 1)"

echo "From $url:"
try_installing clone
try_subproject "[wrap-git]" "url = $url" "revision = $commit"

echo "Without the baker:"
try_without_baker
