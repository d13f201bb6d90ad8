#!/bin/sh
# Check that includes run one way, in the order that src/README.md lists the
# folders and those within token/, and that only cli/ prints or exits.
cd "$(dirname "$0")/../../src" || exit 1
status=0

# check_order PREFIX NAME...: all that PREFIX holds is named, and includes nothing named before it.
check_order() {
	prefix=$1 above=
	shift
	for path in "$prefix"*/ "$prefix"*.[ch]; do
		name=${path#"$prefix"}
		[ ! -e "$path" ] || echo "$*" | grep -qwF "${name%[ch]}" || { echo "$path is not listed" && status=1; }
	done
	for name; do
		for other in $above; do
			grep -rnF "#include \"$prefix$other" "$prefix$name"* && status=1
		done
		above="$above $name"
	done
}

# shellcheck disable=SC2016,SC2046 # the backquotes are Markdown's, and each name is a word
{
	check_order '' $(sed -n 's/^| `\([a-z]*\/\)` .*/\1/p' README.md)
	check_order token/ $(sed -n 's/^| `token\/\([a-z]\{1,\}[/.]\)c\{0,1\}` .*/\1/p' README.md)
}
for folder in */; do
	[ "$folder" != cli/ ] && grep -rnE '\<(f?printf|f?puts|perror|exit|abort)\(|\(STDERR' "$folder" && status=1
done
exit $status
