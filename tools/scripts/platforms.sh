# shellcheck shell=bash
# Proves that every platform gives the same bits, and passes the library's tests. Source this file
# after packages.sh and quietly.sh. `work` must be a folder with the amalgamation in qinggong/, and in
# expected.txt the fingerprint of this machine's ordinary build on the files in `levels`.
#
# The bits come from the amalgamation, compiled as a stranger would: with none of our flags, and with
# leave to fuse multiplies and adds.
# shellcheck disable=SC2034,SC2154 # tools/run reads all_platforms, and sets root, work and levels

all_platforms=(gcc clang aarch64 windows msvc wasi)

strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
fused_instruction='\b(vfn?m(add|sub)|fn?m(add|sub)|fml[as]|fcmla)'
not_in_msvc='__builtin_|__attribute__|__int128|__typeof|__atomic|__asm|_Atomic|max_align_t|aligned_alloc'

# Sets `compiler`, `link_flags`, `runner` and `binutils`, and installs what they need.
choose_platform() { # NAME
    export PATH=$root/tools/cross:$PATH
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml="
    link_flags=(-lm -pthread) runner=(env) binutils=
    case $1 in
    gcc | clang)
        need "$1"
        compiler=("$1")
        if [[ $(uname -m) == x86_64 ]]; then compiler+=(-march=native); fi
        ;;
    aarch64)
        need gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
        compiler=(aarch64-linux-gnu-gcc) binutils=aarch64-linux-gnu-
        runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
        ;;
    windows | msvc)
        need gcc-mingw-w64-x86-64-win32 wine wine64 clang
        compiler=(x86_64-w64-mingw32-gcc) link_flags=(-static) runner=(wine)
        binutils=x86_64-w64-mingw32-
        if [[ $1 == msvc ]]; then link_flags+=("-Wl,--defsym=__chkstk=___chkstk_ms"); fi
        ;;
    wasi)
        need clang lld llvm wasi-libc libclang-rt-dev-wasm32 nodejs
        compiler=(clang --target=wasm32-wasi) runner=(run_wasi.mjs) binutils=llvm-
        link_flags=("-Wl,-z,stack-size=1048576")
        ;;
    esac
}

refuses() { # SOURCE FLAG WORD
    local output
    if output=$("${compiler[@]}" -E "$2" "$1" 2>&1 >/dev/null) || [[ $output != *"$3"* ]]; then
        echo "$2 is not refused in so many words" >&2
        return 1
    fi
}

# MSVC itself is not to be had. clang imitates it on mingw-w64's headers, and passes for neither
# itself nor GCC, so every fallback is compiled. It would still take GNU C, so what it is left with of
# our own text, without the system's macros, is searched for that.
compile_as_msvc() { # SOURCE OBJECT
    local imitation=(clang --target=x86_64-pc-windows-msvc -std=c11 -U__clang__) ours
    ours=$(sed '/^#include/d' "${1%.c}.h" "$1" | "${imitation[@]}" -E -P -x c -)
    if grep -E "$not_in_msvc" <<<"$ours"; then
        echo "MSVC lacks the above" >&2
        return 1
    fi
    # MSVC's pragmas mean nothing to clang, and its enumerations are signed.
    "${imitation[@]}" -idirafter /usr/x86_64-w64-mingw32/include -isystem "$root/tools/cross" \
        -include msvc.h -O1 "${strict[@]}" -Wvla -Wgnu -Wno-unknown-pragmas -Wno-unused-function \
        -Wno-sign-conversion -c "$1" -o "$2"
}

compile_amalgamation() { # NAME SOURCE OBJECT
    if [[ $1 == msvc ]]; then
        compile_as_msvc "$2" "$3"
        return
    fi
    "${compiler[@]}" -O2 "${strict[@]}" -c "$2" -o "$3"
    "${compiler[@]}" -DQG_NO_BAKER "${strict[@]}" -fsyntax-only "$2"
    "${compiler[@]}" -DQG_NO_THREADS -std=c11 "${strict[@]}" -fsyntax-only "$2"
    refuses "$2" -ffast-math "IEEE 754"
    if [[ $1 == windows ]]; then refuses "$2" -mfpmath=387 x87; fi
    if "${binutils}objdump" -d --no-show-raw-insn "$3" | grep -E "$fused_instruction"; then
        echo "The compiler fused the above" >&2
        return 1
    fi
}

check_bits() { # NAME
    local name=$1 program=$work/fingerprint-$1.exe object=$work/qinggong-$1.o
    compile_amalgamation "$name" "$work/qinggong/qinggong.c" "$object"
    if [[ $name == gcc || $name == clang || $name == aarch64 ]]; then
        "$root/tools/scripts/check_api.py" "$root" --exports "$object"
    fi
    "${compiler[@]}" -O1 -ffp-contract=off -I"$root"/{include,tests,tests/support/stand_in} \
        "$root"/tests/{portable/fingerprint.c,support/scene.c} "$object" "${link_flags[@]}" \
        -o "$program"
    "${runner[@]}" "$program" "${levels[@]}" | tr -d '\r' | diff "$work/expected.txt" -
    echo "$name: the same bits, in $(wc -l <"$work/expected.txt") hashes"
}

# Side by side, but for the installing.
check_all_bits() { # NAME...
    local name job jobs=() status=0
    for name; do
        choose_platform "$name"
        check_bits "$name" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do wait "$job" || status=1; done
    return $status
}

# Those that need no command, and on WebAssembly no threads.
check_tests() { # NAME
    local folder=$work/$1 options=(-Dtools=disabled -Dtests=enabled -Dlibraries=false -Dwerror=true
        -Doptimization=2)
    choose_platform "$1"
    case $1 in
    msvc) return 0 ;;
    gcc | clang) need libcmocka-dev ;;
    *) options+=(--cross-file "$root/tools/cross/$1.ini") ;;
    esac
    if [[ ! -e $folder/build.ninja ]]; then
        (
            if [[ $1 == gcc || $1 == clang ]]; then export CC=$1; fi
            quietly meson setup "$folder" "$root" "${options[@]}"
        )
    fi
    quietly ninja -C "$folder" -k 0
    quietly meson test -C "$folder" --print-errorlogs --timeout-multiplier 20
    echo "$1: $(grep -ac '^\[       OK \]' "$folder/meson-logs/testlog.txt") test cases pass"
}
