#!/usr/bin/env bats
# --rejects.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "--rejects lists bad records, which keep their numbers" {
	gives '{"t":null}\n{"t":"red","l":"x"}\n\xff\n{"t":"one","l":1}\n' '2 14 3|3|1' -i jsonl --text t --label l -F ids -q --rejects bad
	has "$err" '3 bad records left out; see bad'
	same "$(jq -c '[.file, .line, .record, .text]' bad | tail -n 1)" '["-",3,2,"�"]'
	has "$(jq -r .reason bad)" 'the label "x" is not a whole number'
	gives 'red\n' '2 24 3|0' -F ids --rejects bad
	same "$(<bad)$err" ''
}

@test "the rejects are the same on any threads, and appear with -o or not at all" {
	mixed_text 3000 | sed '0~7s/$/\xff/' >in.txt
	wptok -j 1 in.txt --rejects bad1 -f arrow -o out1
	WPTOK_BATCH_BYTES=300 wptok -j 4 in.txt --rejects bad2 -f arrow -o out2
	cmp bad1 bad2
	cmp out1 out2
	same "$(($(wc -l <bad1)))" 428
	fails 1 'never closed' 't\n\xff\n"one\ntwo\n' -i csv --text t --rejects bad -o out
	fails 2 "names the output's own file" '' --rejects ./out -o out
	same "$(ls -A)" $'bad1\nbad2\nin.txt\nout1\nout2'
}

@test "a rejected record does not decide the kind of labels, whatever the read size" {
	for WPTOK_BATCH_BYTES in 1 9999; do
		export WPTOK_BATCH_BYTES
		gives '{"w":["one"],"y":"oops"}\n\n{"w":["one"],"y":[1,2]}\n{"w":["one","two"],"y":[0,1]}\n{"w":[],"y":1}' \
			'-100 0 1 -100|2' -i jsonl --text w --label y --rejects bad -F labels
		same "$(jq -c '[.line, .record, .reason[:16]]' bad | xargs -d '\n')" \
			'[1,0,"the label \"oops\""] [3,1,"2 labels for 1 w"] [5,3,"1 label for 0 wo"]'
		gives '{"w":["one"],"y":[0,1]}\n{"w":["one"],"y":7}\n' '7|1' -i jsonl --text w --label y --rejects bad -F labels
	done
}

@test "nor does one whose label the output cannot hold" {
	job=(-i jsonl --text w --label y --rejects bad -f arrow --dtype uint16 -F labels)
	feed '{"w":["one"],"y":[1]}\n{"w":["one"],"y":7}\n' "${job[@]}"
	same "$(jq .record bad)" 0
}

@test "a rejected first row does not decide the separator" {
	for WPTOK_BATCH_BYTES in 1 9999; do
		export WPTOK_BATCH_BYTES
		for first in junk '\xff,a' '"a"b,c'; do
			gives "$first"'\r\n\r\n1;one\r\n2;two\r\n' '2 14 3|1/2 15 3|2' -i csv --text 2 --rejects bad -F ids
			same "$(jq -c '[.line, .record]' bad)" '[1,0]'
		done
		fails 1 'every record is bad' 'junk\nmore' -i csv --text 2 --rejects bad
		same "$(($(wc -l <bad)))" 2
	done
}

@test "a run that rejects every record fails, lists them and keeps the old output" {
	echo old >out
	for job in encode 'encode --label y' 'chunk -n 9' count words stats; do
		read -ra args <<<"$job"
		fails 1 'every record is bad; bad has the reasons' '{"t":"a"}\n{"t":"b"}\n' "${args[@]}" -i jsonl --text x --rejects bad -o out
		same "$(cat out) $(jq -s length bad)" 'old 2'
	done
	quietly '' '' --rejects bad
}
