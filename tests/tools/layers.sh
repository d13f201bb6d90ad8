#!/bin/sh
# Check that includes run one way, in the order that src/README.md lists the
# folders, and that only cli/ prints or exits.
cd "$(dirname "$0")/../../src" || exit 1
status=0
above=
# shellcheck disable=SC2016 # the backquotes are Markdown's
folders=$(sed -n 's/^| `\([a-z]*\)\/` .*/\1/p' README.md)
for folder in */; do
	echo "$folders" | grep -qx "${folder%/}" || { echo "$folder is not listed" && status=1; }
done
for folder in $folders; do
	for other in $above; do
		grep -rn "#include \"$other/" "$folder" && status=1
	done
	[ -n "$above" ] && grep -rnE '\<(f?printf|f?puts|perror|exit|abort)\(|\(STDERR' "$folder" && status=1
	above="$above $folder"
done
exit $status
