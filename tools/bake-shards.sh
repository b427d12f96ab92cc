#!/usr/bin/env bash
# Bakes a level in shards with GNU parallel, and merges them. A shard's file appears only when it is
# whole, so the files are all the state there is: run this again, and it bakes those that are missing.
set -euo pipefail

usage() {
  cat >&2 <<'USAGE'
Usage: bake-shards.sh COUNT NAV [PARALLEL OPTION...] -- LEVEL... [BAKE FLAG...]

Bakes COUNT shards into the folder NAV.shards, merges them into NAV, and removes them. If some
fail, run the same command again. Other machines must see this folder under the same path.
$QINGGONG names the command, if it is not qinggong. Bake one body at a time.

Example:
  bake-shards.sh 16 town.qgnav --sshlogin :,ada,ben --workdir "$PWD" -- town.obj --radius 0.3
USAGE
  exit 2
}

fail() {
  echo "bake-shards: $1" >&2
  exit 1
}

[[ $# -ge 4 && $1 =~ ^[1-9][0-9]{0,4}$ ]] || usage
count=$1 output=$2 folder=$2.shards qinggong=${QINGGONG:-qinggong}
shift 2
options=(--jobs 1) # on each machine, since a bake uses all its cores
while [[ $# -gt 0 && $1 != -- ]]; do
  options+=("$1")
  shift
done
[[ $# -ge 2 ]] || usage
shift
[[ $(parallel --version 2>&1) == *"GNU parallel"* ]] || fail "it needs GNU parallel"

mkdir -p -- "$folder"
shards=() missing=()
for ((i = 1; i <= count; i++)); do
  shards+=("$folder/$i-of-$count.shard")
  [[ -e $folder/$i-of-$count.shard ]] || missing+=("$i")
done
# At least one is always baked, so that merge can tell if the others are of an older level.
[[ ${#missing[@]} -gt 0 ]] || missing=(1)

echo "bake-shards: baking ${#missing[@]} of $count shards" >&2
# GNU parallel replaces {}, {1} and the like in a command that it is given as arguments, and a file's
# name may hold those. So each job comes as a whole command on standard input, quoted for the shell.
for i in "${missing[@]}"; do
  for word in "$qinggong" bake --shard "$i/$count" -o "$folder/$i-of-$count.shard" "$@"; do
    printf "'%s' " "${word//\'/\'\\\'\'}"
  done
  printf '\0'
done | parallel "${options[@]}" --null >&2 ||
  fail "some shards failed; run this again to bake only those"

"$qinggong" merge -o "$output" -- "${shards[@]}" ||
  fail "the merge failed; if the input has changed, remove $folder and run this again"
rm -f -- "${shards[@]}" "$folder"/*.shard.*.tmp
rmdir -- "$folder" || true
