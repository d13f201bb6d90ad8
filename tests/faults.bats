#!/usr/bin/env bats
# Faults end in the right output, or in one clear error with the old file intact.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

faulty() {
	[ -x "$BUILD/wptok-faulty" ] || skip 'this linker has no --wrap'
	FAULT=$1 FAULT_MARK=../fired WPTOK_BATCH_BYTES=2000 "$BUILD/wptok-faulty" "${@:2}"
}

# survives ARG...: fail each allocation, read, write and thread creation in turn.
survives() {
	wptok "$@" -q -o ../expected
	faulty grudging:0 "$@" -q -o out
	cmp out ../expected
	for kind in alloc read write thread; do
		for ((n = 1; ; n++)); do
			echo old >out
			code=0
			faulty $kind:$n "$@" -q -o out 2>../stderr || code=$?
			mapfile -t lines <../stderr
			if [ $code = 0 ]; then
				cmp out ../expected && same "${#lines[@]}" 0
			else
				same "$code ${#lines[@]} ${lines[0]:0:6} $(<out)" '1 1 wptok: old'
			fi || { echo "at $kind:$n: ${lines[*]}" && return 1; }
			[ -e ../fired ] || break
			rm ../fired
		done
		[ $n -gt 1 ] || [ $kind = thread ]
	done
	same "$(compgen -G '.wptok-*')" ''
}

@test "encode survives every fault" {
	mixed_text 120 >text
	survives -j3 --offsets -F ids,tokens text
	survives -j1 --pack -n 9 -f npy text
}

@test "reading tables survives every fault" {
	printf 'Title\nt,k,l\n"caf\xe9 ""a""",x,1.5\n' >a.csv
	echo '{"t": ["kites", "\u00e9"], "k": [1], "l": ["B-x", "O"]}' >a.jsonl
	printf 'a \xff\n' >a.conll
	survives a.csv --encoding latin1 --text t --keep k --label l --float-labels
	survives a.jsonl --text t --keep k --label l --labels O,B-x,I-x --align bio -n 4 --overlap 1
	survives -i conll a.conll --keep 2 --invalid replace --json
}

@test "loading models survives every fault" {
	model=$HOME/.local/share/wptok/models--acme--tiny
	mkdir -p "$model"
	cp "$WPTOK_VOCAB" "$model/vocab.txt"
	echo '{"cls_token": "one"}' >"$model/tokenizer_config.json"
	echo '{"caf\u00e9s": 99}' >"$model/added_tokens.json"
	tokenizer_json '"added_tokens": ["\u00e9"]' >t.json
	printf 'config: tfjs\nvocab: t.json\nfields: [tokens]\n' >c.yaml
	echo 'Cafés ﬁ á̖' >text
	survives -v tiny text
	survives -c c.yaml text
	survives vocab -v t.json --export
}

@test "the other commands survive every fault" {
	echo 'Kites fly. ΟΔΟΣ, www.a.org ☃' | tee stop >text
	echo 2 27 28 9 3 >ids
	survives decode ids
	survives chunk -n 5 --overlap 1 text
	survives words --stop-words stop text
	survives stats text
	survives train --size 130 text
	survives train -c word-lm text
	survives -f pretty text
}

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
	fails 1 'loop: Too many levels' '' -o loop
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
	bash -c 'ulimit -v 200000; wptok --version' || skip 'a sanitizer needs more address space'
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
	bash -c 'ulimit -v 200000; wptok --version' || skip 'a sanitizer needs more address space'
	seq 1500000 >text
	(ulimit -v 500000 && wptok -j8 text -o /dev/null)
}

@test "train needs modest memory for long, rare words" {
	bash -c 'ulimit -v 200000; wptok --version' || skip 'a sanitizer needs more address space'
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
