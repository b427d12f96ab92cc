#!/usr/bin/env bash
# The CMake package's version file, as release 1.4.0, serves only those who ask for such a release.
set -euo pipefail
if ! command -v cmake >/dev/null; then
  echo "Skipped: it needs CMake"
  exit 77
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
sed 's/@version@/1.4.0/; s/@major@/1/; s/@pointer_size@/8/' "$1" >"$folder/qinggong-config-version.cmake"
: >"$folder/qinggong-config.cmake"

serves() { # VERSION
  echo "find_package(qinggong $1 REQUIRED PATHS \"$folder\" NO_DEFAULT_PATH)" >"$folder/ask.cmake"
  cmake -P "$folder/ask.cmake" 2>/dev/null
}

for version in 1.0 1.4 1.0...1.4 '1.0...<2'; do
  serves "$version" || { echo "It should serve $version" && exit 1; }
done
for version in 1.5 2.0 1.0...1.3 '1.0...<1.4' 1.5...2; do
  if serves "$version"; then echo "It should not serve $version" && exit 1; fi
done
