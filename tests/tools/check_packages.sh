#!/bin/bash
# check_packages.sh SOURCE.tar.gz PROGRAM.tar.gz WHEEL: each way to install gives a wptok that
# works outside the checkout, and so do the .deb and a clone of the last commit.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# works PREFIX
works() {
	wptok=("$1/bin/wptok" -v builtin)
	cd /
	[ "$(echo 'Hello, world!' | "${wptok[@]}" -c classic -F ids)" = '2 13115 97 16 8556 5 3' ]
	[ "$(printf 't\n\x93\x8c\x8b\x9e\n' | "${wptok[@]}" -i csv --text t --encoding shift_jis -F tokens)" = '[CLS] 東 京 [SEP]' ]
	chat=(-i jsonl --chat m --chat-template "$scratch/chat.jinja" --lm-labels -F 'tokens,labels')
	[ "$(echo '{"m": [{"role": "user", "content": "Why?"}, {"role": "assistant", "content": "Rain"}]}' | "${wptok[@]}" "${chat[@]}")" = \
		$'[CLS] why ? [SEP] [CLS] rain [SEP]\t-100 -100 -100 -100 -100 13960 3' ]
	ls "$1"/share/man/man{1/wptok.1,5/wptok.5,7/wptok-recipes.7}* "$1"/share/{bash-completion,zsh,fish}/*/*wptok* >/dev/null
	echo "works: ${1#"$scratch"/}"
}

# is_portable PREFIX GLIBC: it needs nothing but that glibc, and has the libraries' notices.
is_portable() {
	needs=$(objdump -p "$1/bin/wptok")
	[ -z "$(awk '$1 == "NEEDED" && $2 !~ /^(libc|libm|libpthread|libdl)[.]so|^ld-linux/' <<<"$needs")" ]
	[ "$(grep -o 'GLIBC_[0-9.]*' <<<"$needs" | cat - <(echo "GLIBC_$2") | sort -V | tail -n 1)" = "GLIBC_$2" ]
	[ "$(grep -cE '^==== (libutf8proc|yaml|oniguruma)' "$1/share/doc/wptok/NOTICES")" = 3 ]
}

echo '{% for m in messages %}[CLS]{{ m.content }}[SEP]{% endfor %}{{ "[CLS]" if add_generation_prompt }}' >"$scratch/chat.jinja"
git clone -q "file://$PWD" "$scratch/wptok.git"
glibc=${3##*manylinux_} && glibc=$(cut -d_ -f1,2 <<<"$glibc" | tr _ .)
python3 -m venv "$scratch/wheel"
"$scratch/wheel/bin/pip" install -q --no-index "$3"
"$scratch/wheel/bin/pip" install -q --no-index --platform "manylinux2014_$(uname -m)" --only-binary :all: --target "$scratch/old-pip" "$3"
mkdir "$scratch/program"
tar -C "$scratch/program" --strip-components=1 -xzf "$2"
tar -C "$scratch" -xzf "$1"
for prefix in "$scratch/wheel" "$scratch/program"; do
	works "$prefix"
	is_portable "$prefix" "$glibc"
done

cd "$scratch"/wptok-*
./configure --prefix=/opt/wptok
make install DESTDIR="$scratch/removed"
make uninstall DESTDIR="$scratch/removed"
[ -z "$(find "$scratch/removed" -type f)" ]
make install DESTDIR="$scratch/the archive"
make deb
dpkg-deb -x wptok_*.deb "$scratch/deb"
dpkg-deb -f wptok_*.deb Depends | grep libutf8proc | grep libonig
cd "$scratch/wptok.git"
./configure --prefix="$scratch/clone"
make install
cd /
rm -rf "$scratch"/wptok[-.]*
works "$scratch/clone"
works "$scratch/the archive/opt/wptok"
works "$scratch/deb/usr"
# Each chooses the best kernel that this machine runs.
[ "$(for p in wheel program deb/usr; do "$scratch/$p/bin/wptok" --version | cut -d, -f1; done | sort -u | wc -l)" = 1 ]
