#!/usr/bin/env bash
# clang for WASI. Meson groups static libraries for the linker; wasm-ld needs no groups, and refuses
# them.
arguments=()
for argument; do
    if [[ $argument != -Wl,--@(start|end)-group ]]; then arguments+=("$argument"); fi
done
exec clang --target=wasm32-wasi "${arguments[@]}"
