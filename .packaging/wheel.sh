#!/bin/sh
# wheel.sh ROOT VERSION WHEEL PLATFORM...: make a wheel, here, of what is installed in ROOT.
set -eu
folder=$1.wheel
data=$folder/wptok-$2.data info=$folder/wptok-$2.dist-info

rm -rf "$folder"
mkdir -p "$data/data" "$info"
cp -pR "$1/bin" "$data/scripts"
cp -pR "$1/share" "$data/data"
cat - README.md >"$info/METADATA" <<EOF
Metadata-Version: 2.1
Name: wptok
Version: $2
Summary: A Unix filter that turns text into a model's inputs, exactly as Hugging Face does
Description-Content-Type: text/markdown

EOF
cat >"$info/WHEEL" <<EOF
Wheel-Version: 1.0
Generator: wptok
Root-Is-Purelib: false
EOF
wheel=$3
shift 3
printf 'Tag: py3-none-%s\n' "$@" >>"$info/WHEEL"
"$wheel" pack "$folder"
