#!/usr/bin/env bats
# -f megatron.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

read_back() {
	python3 "$ROOT/tests/tools/read_megatron.py" "$1"
}

@test "a row is a document, an empty one too" {
	gives 'hello world\n\nred\n' '' -f megatron -o corpus.v1 --no-special
	same "$(ls)" $'corpus.v1.bin\ncorpus.v1.idx'
	same "$(read_back corpus.v1)" $'uint16\n5 6\n\n24'
	gives '' '' -f megatron -o none
	same "$(read_back none)" uint16
}

@test "the documents are the rows, whatever makes those" {
	mixed_text 600 >in.txt && seq 9000 >>in.txt
	for options in '' '-n 9 --overlap 2' '-n 20 --truncate error --rejects bad' '-n 50 --pack=stream' '-n 64 --pack=whole --no-pad'; do
		read -ra options <<<"$options"
		WPTOK_BATCH_BYTES=5000 wptok -j 4 "${options[@]}" -q -f megatron -o out in.txt
		read_back out | tail -n +2 | cmp - <(wptok "${options[@]}" -q -F ids in.txt | cut -f 1)
	done
}

@test "ids have 16 bits below 65,500 entries, added tokens included" {
	{ printf '[UNK]\n' && seq 65498; } >vocab.txt
	gives '65498\n' '' -v vocab.txt --no-special -f megatron -o out
	same "$(read_back out)" $'uint16\n65498'
	gives '65498<x>\n' '' -v vocab.txt --no-special --add-token '<x>' -f megatron -o out
	same "$(read_back out)" $'int32\n65498 65499'
}

@test "a failed run leaves both old files" {
	gives 'red\n' '' -f megatron -o out
	fails 1 'invalid UTF-8' 'one\n\377\n' -f megatron -o out
	same "$(read_back out; ls -A)" $'uint16\n2 24 3\nout.bin\nout.idx'
	mkdir new.idx
	fails 2 'new.idx: that is not a file' 'red\n' -f megatron -o new
	[ ! -e new.bin ]
}

@test "it needs a prefix of its own, and takes only ids" {
	for place in - /dev/null dir/; do
		fails 2 'needs -o PREFIX' '' -f megatron -o $place
	done
	fails 2 'needs -o PREFIX' '' -f megatron
	fails 2 "the vocabulary's size decides" '' -f megatron -o out --dtype int32
	fails 2 'has no place in -f megatron' '' -f megatron -o out --lm-labels
	fails 2 "names the output's own file" '' -f megatron -o out --rejects out.idx
	echo red >in.idx
	fails 2 'the input is also the output' '' -f megatron -o in in.idx
	same "$(ls -A)" in.idx
}
