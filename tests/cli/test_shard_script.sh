#!/usr/bin/env bash
# tools/bake-shards.sh, with local jobs: it loses a shard, resumes, and gives the bytes of one bake.
set -euo pipefail
script=$1 real=$QINGGONG
if ! command -v parallel >/dev/null; then
  echo "Skipped: it needs GNU parallel"
  exit 77
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export HOME=$folder QINGGONG=$folder/flaky # parallel keeps notes in $HOME

# It logs the shards that it is asked for, and is killed by those named in the file "lost".
cat >flaky <<FLAKY
#!/bin/sh
[ "\$1" != bake ] || echo "\$3" >>asked
if [ "\$1" = bake ] && grep -qx "\$3" lost; then kill -KILL \$\$; fi
exec "$real" "\$@"
FLAKY
chmod +x flaky

write_level() {
  printf 'v 0 0 0\nv 0 0 60\nv %s 0 60\nv %s 0 0\nf 1 2 3 4\n' "$1" "$1" >"a level.obj"
}

# Expects an exit status, and the shards that were asked for.
expect() {
  local status=0
  : >asked
  "$script" 4 "my town.qgnav" --jobs 2 -- "a level.obj" --radius 0.3 2>errors || status=$?
  cat errors
  [[ $status == "$1" && $(sort asked | xargs) == "$2" ]]
}

write_level 60
"$real" bake "a level.obj" --radius 0.3 -o whole.qgnav
echo 3/4 >lost
expect 1 "1/4 2/4 3/4 4/4"
[[ ! -e "my town.qgnav" ]]
: >lost
expect 0 "3/4"
cmp "my town.qgnav" whole.qgnav
[[ ! -e "my town.qgnav.shards" ]]

# Shards that are left from an older level never reach the output.
echo 3/4 >lost
expect 1 "1/4 2/4 3/4 4/4"
: >lost
write_level 70
expect 1 "3/4"
grep -q "3-of-4.shard was baked from another input" errors
cmp "my town.qgnav" whole.qgnav

# Names reach the command as they are, whatever GNU parallel or a shell would make of them.
cp "a level.obj" "it's {1} {} \$HOME.obj"
"$real" bake "a level.obj" -o whole.qgnav
"$script" 2 "out{.}.qgnav" -- "it's {1} {} \$HOME.obj"
cmp "out{.}.qgnav" whole.qgnav
