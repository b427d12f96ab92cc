#!/usr/bin/env bash
# A command built without the viewer says what it lacks, and writes nothing.
set -euo pipefail
name=export_names_what_a_build_without_the_viewer_lacks
echo "[ RUN      ] $name"
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
printf 'v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n' >floor.obj
"$QINGGONG" bake floor.obj -o floor.qgnav
status=0
"$QINGGONG" export floor.qgnav -o floor.html 2>errors || status=$?
((status == 1))
grep 'floor.html: this build has no viewer, for want of [a-z]' errors
[[ ! -e floor.html ]]
echo "[       OK ] $name"
