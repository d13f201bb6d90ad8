#!/usr/bin/env bats
# -o DIR/ protects each of its files as -o FILE does.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "no input or configuration in the folder is replaced" {
	mkdir out && echo 'some words' >out/vocab.txt
	fails 2 'the input is also the output' '' train --size 120 -o out/ out/vocab.txt
	run -2 wptok train --size 120 -o out/ <out/vocab.txt
	same "$(ls -A out; cat out/vocab.txt)" $'vocab.txt\nsome words'
	echo 'cased: true' >out/tokenizer_config.json
	fails 2 'this run reads that file' '' vocab --export -c out/tokenizer_config.json -o out/
}

@test "modes and links in the folder are kept" {
	wptok vocab --export -o out/
	chmod 600 out/tokenizer.json
	echo old >elsewhere && ln -sf ../elsewhere out/vocab.txt
	wptok vocab --export -o out/
	same "$(stat -c %a out/tokenizer.json) $(readlink out/vocab.txt)" '600 ../elsewhere'
	cmp elsewhere "$WPTOK_VOCAB"
}

@test "fetch -o keeps modes and links too" {
	start_hub
	mkdir -p ../hub/acme/tiny/main out && cp "$WPTOK_VOCAB" ../hub/acme/tiny/main
	echo old >elsewhere && chmod 600 elsewhere && ln -s ../elsewhere out/vocab.txt
	wptok fetch acme/tiny -o out
	same "$(stat -c %a elsewhere) $(readlink out/vocab.txt)" '600 ../elsewhere'
	cmp elsewhere "$WPTOK_VOCAB"
}

@test "two names for one file, or a FIFO, leave the folder as it was" {
	mkdir out && echo old >out/tokenizer.json && ln -s tokenizer.json out/vocab.txt
	fails 2 'are one file' '' vocab --export -o out/
	rm out/vocab.txt && mkfifo out/vocab.txt
	fails 2 'that is not a file' '' vocab --export -o out/
	same "$(ls -A out; cat out/tokenizer.json)" $'tokenizer.json\nvocab.txt\nold'
}

@test "--rejects names no file of the folder, and is in place first" {
	mkdir out && ln -s out/tokenizer.json link
	fails 2 'a file of the output' 'a\n\xff\n' train --size 120 -o out/ --rejects out/vocab.txt
	fails 2 'a file of the output' 'a\n\xff\n' train --size 120 -o out/ --rejects link
	mkfifo in
	wptok train -q --size 120 -o out/ --rejects bad in 2>/dev/null 3>&- &
	(until compgen -G '.wptok-*'; do sleep 0.01; done >&2 && mkdir bad && echo a) >in
	code=0 && wait $! || code=$?
	same "$code" 1
	same "$(ls -A out)" ''
}
