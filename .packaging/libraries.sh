#!/bin/sh
# libraries.sh PREFIX: build utf8proc, libyaml and Oniguruma with $CC and $AR, as static
# libraries with pkg-config files and a file of their notices.
#
# The sources are Debian 12's copies of the makers' archives.  They come from $DEBIAN_MIRROR,
# or the mirror that apt uses, unless they are in .build/sources already.
# shellcheck disable=SC2086 # the commands and flags are lists of words
set -eu
mkdir -p .build/sources "$1/include" "$1/lib/pkgconfig" "$1/work"
sources=$PWD/.build/sources
cd "$1"
prefix=$PWD
: >NOTICES

# unpack PATH SHA256: leave the archive's files in the working folder.
unpack() {
	archive=$sources/${1##*/}
	# shellcheck disable=SC2016
	for mirror in ${DEBIAN_MIRROR:-$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | sort -u)}; do
		[ -s "$archive" ] || { curl -fsL -o "$archive.part" "${mirror%/}/pool/main/$1" && mv "$archive.part" "$archive"; } || :
	done
	echo "$2  $archive" | sha256sum -c --quiet ||
		{ echo "set DEBIAN_MIRROR, or put Debian's ${1##*/} in $sources" >&2 && exit 1; }
	cd "$prefix" && rm -rf work && mkdir work && cd work
	tar -xzf "$archive" --strip-components=1
}

# library MODULE VERSION NAME NOTICE HEADER FLAGS SOURCE...
library() {
	printf 'Name: %s\nDescription: %s\nVersion: %s\nCflags: -I%s/include\nLibs: -L%s/lib -l%s\n' \
		"$1" "$1" "$2" "$prefix" "$prefix" "$3" >"../lib/pkgconfig/$1.pc"
	printf '\n==== %s %s, which is linked into this program ====\n\n' "$1" "$2" | cat - "$4" >>../NOTICES
	cp "$5" ../include
	name=$3 flags=$6
	shift 6
	printf '%s\n' "$@" | xargs -P "$(nproc)" -I{} $CC -O2 -fPIC -w $flags -c -o {}.o {}
	rm -f "../lib/lib$name.a"
	printf '%s.o\n' "$@" | xargs $AR rcs "../lib/lib$name.a"
}

unpack u/utf8proc/utf8proc_2.8.0.orig.tar.gz a0a60a79fe6f6d54e7d411facbfcc867a6e198608f2cd992490e46f04b1bcecc
library libutf8proc 2.8.0 utf8proc LICENSE.md utf8proc.h -DUTF8PROC_STATIC utf8proc.c

unpack liby/libyaml/libyaml_0.2.5.orig.tar.gz fa240dbf262be053f3898006d502d514936c818e422afdcf33921c63bed9bf2e
printf '#define YAML_VERSION_%s\n' 'MAJOR 0' 'MINOR 2' 'PATCH 5' 'STRING "0.2.5"' >src/config.h
library yaml-0.1 0.2.5 yaml License include/yaml.h '-Iinclude -DHAVE_CONFIG_H' src/*.c

unpack libo/libonig/libonig_6.9.8.orig.tar.gz 26372720bab6733c869a9eb69377f73971138dc5e3eff4a81f5ba8aea5435fb2
printf '#define %s\n' 'HAVE_ALLOCA 1' 'HAVE_STDINT_H 1' 'HAVE_INTTYPES_H 1' 'HAVE_SYS_TYPES_H 1' 'HAVE_UNISTD_H 1' \
	'SIZEOF_INT __SIZEOF_INT__' 'SIZEOF_LONG __SIZEOF_LONG__' 'SIZEOF_LONG_LONG __SIZEOF_LONG_LONG__' \
	'SIZEOF_VOIDP __SIZEOF_POINTER__' 'alloca __builtin_alloca' >src/config.h
library oniguruma 6.9.8 onig COPYING src/oniguruma.h '-std=gnu11 -Isrc' src/regcomp.c src/regenc.c src/regerror.c \
	src/regexec.c src/regparse.c src/regsyntax.c src/regversion.c src/st.c src/ascii.c src/utf8.c src/unicode.c \
	src/unicode_*_key.c

cd "$prefix" && rm -rf work
