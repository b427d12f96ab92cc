#!/usr/bin/env bash
# Usage: test_guide.sh DOCS QINGGONG
set -euo pipefail
name=one_command_draws_every_picture_that_the_guide_shows
echo "[ RUN      ] $name"
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
python3 -B "$1/figures/guide.py" "$2" "$folder"
diff <(ls "$folder") <(grep -o 'figures/guide/[a-z.-]*' "$1/how-it-works.md" | cut -d/ -f3 | sort)
echo "[       OK ] $name"
