#!/usr/bin/env bash
# Builds the Godot add-on into PROJECT/addons/qinggong. The whole library is compiled into it.
#
#   tools/bindings/godot/build.sh PROJECT
#
# It needs Python, a C compiler ($CC, with $CFLAGS), and Godot 4.4 or later, as $GODOT or on the path.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$here/../../..
# shellcheck source=tools/scripts/godot.sh
source "$root/tools/scripts/godot.sh"

if (($# != 1)); then echo "usage: $0 PROJECT" >&2 && exit 2; fi
if ! find_godot; then echo "Godot was not found; set GODOT to its program" >&2 && exit 1; fi
read -ra cc <<<"${CC:-cc}"
read -ra flags <<<"-std=c11 -O3 -ffp-contract=off -fPIC -fvisibility=hidden -DQG_API= ${CFLAGS:-}"
case $("${cc[@]}" -dumpmachine) in
*darwin*) library=libqinggong.dylib ;;
*mingw* | *windows*) library=qinggong.dll ;;
*) library=libqinggong.so ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
dump_godot_header "$work"
# shellcheck disable=SC2046 # No source file has a space in its name.
(cd "$root" && python3 -B tools/scripts/amalgamate.py "$work" --runtime $(find src -name '*.c' | sort))
(cd "$work" && "${cc[@]}" "${flags[@]}" -c qinggong.c)
"${cc[@]}" "${flags[@]}" -shared -isystem "$work" -I "$root/include" "$here"/*.c "$work/qinggong.o" \
    -lm -pthread -o "$work/$library"
mkdir -p "$1/addons/qinggong"
# An editor that is open keeps the old library, so that is removed and not written over.
rm -f "$1/addons/qinggong/$library"
cp "$work/$library" "$here/qinggong.gdextension" "$root/LICENSE" "$1/addons/qinggong"
