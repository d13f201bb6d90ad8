#!/usr/bin/env bats
# Faults end in the right output, or in one clear error with the old file intact.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "non-blocking pipes are waited for" {
	mixed_text 5000 >text
	unblock='import os, sys; os.set_blocking(0, False); os.set_blocking(1, False); os.execvp("wptok", sys.argv)'
	{ sleep 0.2 && cat text; } | python3 -c "$unblock" --offsets | { sleep 0.5 && cat; } | cmp - <(wptok --offsets text)
}

@test "closed descriptors are errors, and are not reused" {
	run -1 bash -c 'echo one | wptok >&-'
	same "$output" 'wptok: stdout: Bad file descriptor'
	run -1 bash -c 'wptok <&-'
	same "$output" 'wptok: stdin: Bad file descriptor'
	echo one two | wptok -n 3 -F ids -o out >&- 2>&-
	same "$(<out)" '2 14 3'
}

@test "a file size limit is an error" {
	mixed_text 2000 >text
	echo old >out
	run -1 bash -c 'ulimit -f 8; wptok -o out text'
	same "$output $(<out)" 'wptok: out: File too large old'
}

@test "a file that shrinks is an error" {
	mixed_text 50000 >text
	# wptok is still waiting to write its first rows when the file is emptied.
	# shellcheck disable=SC2016
	run -1 bash -c 'set -o pipefail; wptok -j1 --offsets text | { read -r _; : >text; cat >/dev/null; }'
	same "$output" 'wptok: text: the file shrank while it was read'
}

@test "a folder or a missing file ends the run after the rows before it" {
	echo one >a
	fails 1 '.: Is a directory' '' -F ids a . a
	same "$out" '2 14 3'
	fails 1 'b: No such file' '' -F ids a b a
	fails 1 '.: Is a directory' '' -o . a
}

@test "the output cannot be an input" {
	echo one >a
	ln -s a link
	fails 2 'a: the input is also the output' '' a -o link
	run -2 bash -c 'wptok <a >>a'
	same "$(<a)" one
}

@test "-o follows a link, and writes straight to a FIFO or a device" {
	mkdir dir
	ln -s new dir/link
	gives 'one\n' '' -F ids -o dir/link
	same "$(readlink dir/link) $(<dir/new)" 'new 2 14 3'
	mkfifo fifo
	echo two | wptok -F ids -o fifo 3>&- &
	same "$(cat fifo)" '2 15 3'
	wait $!
	gives 'one\n' '' -o /dev/null
	[ -p fifo ]
	[ -c /dev/null ]
	echo first >log
	echo one | wptok -F ids -o /dev/stdout >>log
	same "$(<log)" $'first\n2 14 3'
	ln -s loop loop
	fails 1 "loop: $(is_musl && echo Symbolic link loop || echo Too many levels)" '' -o loop
}

# repeated TEXT COUNT
repeated() {
	yes "$1" | head -n "$2" | tr -d '\n'
}

@test "huge words and long runs of marks give the right tokens" {
	{ printf a && repeated $'\xcc\x81\xcc\x96' 500000 && printf '\xe3\x80\xae b\n'; } >marks
	{ repeated a 3000000 && echo ' b'; } >word
	gives '' '1 48|0:500002 1000003:1000004/1 48|0:3000000 3000001:3000002' --no-special -F ids,offsets marks word
	echo 'max-word-length: none' >c.yaml
	gives '' 3000003 -c c.yaml -F length word
}

@test "input past a limit is refused, in little memory" {
	skip_if_sanitized
	ulimit -v 200000
	{ printf '{"t":' && repeated '[' 1000000 && echo; } >deep.jsonl
	{ printf 'keep: ' && repeated '[' 500000; } >deep.yaml
	tokenizer_json '"model": {"vocab": {"a": 16777216}}' >ids.json
	{ echo '[UNK]' && repeated a 1025; } >long.txt
	tokenizer_json '"added_tokens": ["'"$(repeated a 1025)"'"]' >added.json
	yes title | head -n 101 >titles.csv && echo t >>titles.csv
	truncate -s 300M huge.txt
	fails 1 'nested more than 256 deep' '' --text t deep.jsonl
	fails 2 'only plain values' '' -c deep.yaml
	fails 1 'from 0 to 16777215' '' -v ids.json
	fails 1 'longer than 1024 bytes' '' -c tfjs -v long.txt
	fails 1 'longer than 1024 bytes' '' -v added.json
	fails 1 'there is no column "t"' '' --text t titles.csv
	fails 1 'larger than 256 MiB' '' -v huge.txt
	fails 1 'longer than 1000000 bytes' '' --max-record-bytes 1000000 /dev/zero
}

@test "the fuzzers' seeds and findings pass" {
	for seeds in "$ROOT"/tests/fuzz/seeds/*; do
		"$BUILD/tests/fuzz/replay_${seeds##*/}" "$seeds"/*
	done
}

@test "eight threads fit a limit on address space" {
	skip_if_sanitized
	seq 1500000 >text
	(ulimit -v 500000 && wptok -j8 text -o /dev/null)
}

@test "train needs modest memory for long, rare words" {
	skip_if_sanitized
	python3 -c "import hashlib; [print(hashlib.sha1(b'%d' % n).hexdigest()) for n in range(10000)]" >text
	(ulimit -v 150000 && wptok train --size 30000 -j1 text -o out)
	same "$(($(wc -l <out)))" 30000
}

@test "no part of a bad record is written, however large" {
	{ cat "$WPTOK_VOCAB" && seq 70000; } >big.txt
	{ echo one && repeated 'a ' 1200000 && echo 70000; } >text
	fails 1 'text:2: the value 70057' '' -v big.txt -f bin --dtype uint16 text
	same "$(($(wc -c <../stdout)))" 6
	{ echo one && repeated 'a ' 50000 && echo '≠'; } | sed 's/≠/한/' >text
	printf '%s\n' '[UNK]' '[CLS]' '[SEP]' one a ᄒ '##ᅡ' '##ᆫ' >jamo.txt
	fails 1 'text:2: one character makes more tokens' '' chunk -v jamo.txt -n 3 text
	same "$(($(wc -l <../stdout)))" 1
	repeated 'a ' 1200000 >text
	gives '' '' -n 1200001 -f bin --dtype uint16 -o ids text
	same "$(($(wc -c <ids))) $err" '2400002 wptok: 1 record truncated'
}
