#!/bin/sh
# deb.sh FOLDER VERSION: make a Debian package of what is installed in FOLDER/root.
set -eu
top=$PWD
cd "$1"
architecture=$(dpkg --print-architecture)

# dpkg-shlibdeps will not run without a source package's control file.
mkdir -p debian root/DEBIAN
touch debian/control
depends=$(dpkg-shlibdeps -O root/usr/bin/wptok)

strip root/usr/bin/wptok
gzip -9n root/usr/share/man/man*/*
cat >root/DEBIAN/control <<EOF
Package: wptok
Version: $2
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-local build} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk root/usr | cut -f1)
Depends: ${depends#*=}
Recommends: curl, ca-certificates
Section: text
Priority: optional
Description: turn text into a model's inputs
 A Unix filter that applies WordPiece, BPE or Unigram exactly as Hugging
 Face tokenizers does, and writes ids, masks, segments and offsets.
EOF
chmod -R u=rwX,go=rX root
dpkg-deb --root-owner-group --build root "$top/wptok_$2_$architecture.deb"
