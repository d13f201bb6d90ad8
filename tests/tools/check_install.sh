#!/bin/bash
# Run each of the README's sh blocks in a clone and a home folder of its own.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

awk -v to="$scratch/step" '/^```/ { step = $0 == "```sh" ? to (++n) ".sh" : ""; next } step { print >step }' README.md
for step in "$scratch"/step*.sh; do
	home=${step%.sh}
	git clone -q "file://$PWD" "$home/wptok"
	(cd "$home/wptok" && HOME=$home MAKEFLAGS='' sh -e "$step") | tee "$home/output"
	if grep -q 'Hello, world!' "$step"; then
		[ "$(tail -n 1 "$home/output" | cut -f1)" = '2 13115 97 16 8556 5 3' ]
	fi
	echo "works: ${home##*/}"
done
