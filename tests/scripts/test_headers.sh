#!/usr/bin/env bash
# Each public header compiles alone, with every _INIT macro in use, as C99 and as C++. C++ finds the
# functions by their C names, and nothing is used that other languages find hard to bind.
set -euo pipefail
include=$1
strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -Wno-unused-variable -I"$include")
read -ra cc <<<"${CC:-cc}"
read -ra cxx <<<"${CXX:-c++}"

program() { # HEADER
    echo "#include <qinggong/$(basename "$1")>"
    sed -nE 's/^#define (QG_\w+)_INIT\b.*/\L\1 a_\1\E = \1_INIT;/p' "$1"
}

compiles_as() { # TITLE COMPILER...
    local header
    echo "[ RUN      ] each_header_compiles_alone_as_$1"
    for header in "$include"/qinggong/*.h; do
        program "$header" | "${@:2}" "${strict[@]}" -fsyntax-only -
    done
    echo "[       OK ] each_header_compiles_alone_as_$1"
}

echo "[ RUN      ] the_api_is_plain_enough_to_bind"
code=$("${cc[@]}" -E "$include/qinggong/qinggong.h" |
    awk '/^# [0-9]/ { ours = /qinggong\/[a-z_]+\.h"/; next } ours')
[[ $code == *qg_bake* ]]
if grep -E '\b(union|inline|long|va_list)\b|\.\.\.|: *[0-9]+ *[;,]' <<<"$code"; then exit 1; fi
echo "[       OK ] the_api_is_plain_enough_to_bind"

compiles_as c99 "${cc[@]}" -x c -std=c99
if ! command -v "${cxx[0]}" >/dev/null; then
    echo "C++ is skipped, for want of a compiler."
    exit 0
fi
compiles_as cplusplus "${cxx[@]}" -x c++ -std=c++11

# A second declaration with another linkage is an error.
echo "[ RUN      ] every_function_has_c_linkage"
{
    echo "#include <qinggong/qinggong.h>"
    sed -nE 's/^QG_API [^(]*[ *](qg_\w+)\(.*/extern "C" decltype(\1) \1;/p' "$include"/qinggong/*.h
} | "${cxx[@]}" -x c++ -std=c++11 "${strict[@]}" -fsyntax-only -
echo "[       OK ] every_function_has_c_linkage"
