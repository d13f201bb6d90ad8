#!/bin/bash
# From the archive and from the .deb, the installed wptok works with the source gone.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# works PREFIX
works() {
	[ "$(cd / && echo 'Hello, world!' | "$1/bin/wptok" -v builtin -c classic -F ids)" = '2 13115 97 16 8556 5 3' ]
	ls "$1"/share/man/man{1/wptok.1,5/wptok.5,7/wptok-recipes.7}* "$1"/share/{bash-completion,zsh,fish}/*/*wptok* >/dev/null
	echo "works: ${1#"$scratch"/}"
}

tar -C "$scratch" -xzf "$1"
cd "$scratch"/wptok-*
./configure --prefix=/opt/wptok
make install DESTDIR="$scratch/removed"
make uninstall DESTDIR="$scratch/removed"
[ -z "$(find "$scratch/removed" -type f)" ]
make install DESTDIR="$scratch/the archive"
make deb
dpkg-deb -x wptok_*.deb "$scratch/deb"
dpkg-deb -f wptok_*.deb Depends | grep libutf8proc | grep libonig
cd /
rm -rf "$scratch"/wptok-*
works "$scratch/the archive/opt/wptok"
works "$scratch/deb/usr"
