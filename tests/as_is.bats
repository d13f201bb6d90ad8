#!/usr/bin/env bats
# The errors that judge by the look of the input, and --as-is.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "a first record of passages, or of whole columns, is not read as words" {
	for passages in '"one two three","red green blue kites"' '"東京東京東京東京東京東京"' '"one two","red kite"'; do
		fails 1 'is an array of passages or a whole column' "{\"t\":[$passages]}" -i jsonl --text t --rejects bad
		quietly "{\"t\":[$passages]}" 0 -i jsonl --text t --as-is -F record
		quietly "{\"t\":[\"a\"]}\n{\"t\":[$passages]}" 0/1 -i jsonl --text t -F record
	done
	quietly '{"t":["one two three"]}' '2 14 15 16 3' -i jsonl --text t.0 -F ids
	quietly '{"t":["one two three","red","unbelievable"]}' '9' -i jsonl --text t -F length
}

@test "nor is a printed list read with its brackets" {
	for list in "['a', 'b']" "['a' 'b']" '[""a""]' "[{'role': 'user'}]"; do
		for job in 'encode --text w' 'encode --text y --prefix={w}' 'words --text w --pretokenized' 'stats --text y,w'; do
			read -ra args <<<"$job"
			fails 1 'stdin:2: a text is a printed list' "w,y\n\"$list\",a\n" "${args[@]}" -i csv
		done
	done
	WPTOK_BATCH_BYTES=1 fails 1 'stdin:2: a text is a printed list' '\xff\n["a"]\n' --rejects bad
	quietly '[1]\n["a"]\n' 0/1 -F record
	quietly '["a"]' 5 count
}

@test "a first text that has the template's outer token already is an error" {
	for job in encode 'encode --pack -n 9' stats; do
		read -ra args <<<"$job"
		fails 1 'stdin:1: the text opens with [CLS], which the template adds too; use --no-special' ' [CLS] one\n' "${args[@]}"
		fails 1 'closes with [SEP]' 'one [SEP] \n' "${args[@]}" --rejects bad
	done
	fails 1 'closes with [SEP]' 'a,b\none,two[SEP]\n' -i csv --text a --target b
	fails 1 'leave out --eos' 'one[MASK]\n' --eos --eos-token '[MASK]'
	fails 1 'use --no-special without --eos' 'one[SEP]\n' --eos --eos-token '[SEP]'
	fails 2 '--prefix opens with [CLS]' '' --prefix ' [CLS] '
	quietly '[CLS] one [SEP]\n' '2 14 3' --no-special -F ids
	quietly '[CLS] one\n' '2 2 14 3' --as-is -F ids
	quietly '[CLS]\n' 5 --split-special -F length
	quietly '[SEP] one [CLS]\n[CLS] one\n' 5/4 -F length
}
