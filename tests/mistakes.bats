#!/usr/bin/env bats
# A bad record decides nothing, and a probable mistake gets an error whose advice works.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

SPANS=(-i jsonl --text t --spans s --labels 'O,B-X,I-X' -F labels)

# quietly INPUT EXPECTED ARG...: as `gives`, with nothing on standard error.
quietly() {
	gives "$@" && same "$err" ''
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

@test "some record must have the column for spans, or for an answer" {
	fails 1 'no record has the column "s" that --spans names' '{"t":"one"}\n{"t":"two"}\n' "${SPANS[@]}" -o out
	fails 1 'no record has the column "x.0" that --answer names' '{"t":"a","s":0}\n' -i jsonl --text t --answer s,x.0
	[ ! -e out ]
	quietly '{"t":"one"}\n' '-100 0 -100' "${SPANS[@]}" --as-is
	WPTOK_BATCH_BYTES=1 quietly '{"t":"one"}\n{"t":"two","s":null}\n' '-100 0 -100/-100 0 -100' "${SPANS[@]}" -j3
}

@test "a span's own text shows the unit of its position" {
	for unit in char:3 byte:9 utf16:5 ; do
		record=$(printf '{"t":"😀😀 one two three","s":[{"start":%d,"end":%d,"label":"X","text":"one"}]}' "${unit#*:}" $((${unit#*:} + 3)))
		quietly "$record" '-100 0 1 0 0 -100' "${SPANS[@]}" --position-unit "${unit%:*}"
		feed "$record" "${SPANS[@]}" --position-unit "$([ "$unit" = char:3 ] && echo utf16 || echo char)"
		has "$code $err" "1 wptok: stdin:1: a span's own text is not at its position; use --position-unit ${unit%:*}"
	done
	fails 1 'no --position-unit fits' '{"t":"one two","s":[{"start":0,"end":3,"label":"X","text":"two"}]}' "${SPANS[@]}"
	fails 1 'no --position-unit fits' '{"t":"a\\nb","s":[{"start":0,"end":3,"label":"X","text":"a\\\\nc"}]}' "${SPANS[@]}"
	quietly '{"t":"a\\nb ","s":[{"start":0,"end":4,"label":"X","text":"a\\\\nb"}]}' '-100 1 2 -100' "${SPANS[@]}"
}

@test "Label Studio's spans are read, and its relations and choices passed over" {
	quietly '{"t":"one two","s":[{"type":"labels","value":{"start":4,"end":7,"text":"two","labels":["X"]}},'\
'{"type":"choices","value":{"choices":["a"]}},{"type":"relation","from_id":"a"}]}' '-100 0 1 -100' "${SPANS[@]}"
	fails 1 'is not [start, end, label]' '{"t":"a","s":[{"type":"rectanglelabels","value":{"x":1}}]}' "${SPANS[@]}"
}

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

@test "packing parts the records with the end-of-sequence token, or stops" {
	mkdir m
	tokenizer_json '"post_processor": null' >m/tokenizer.json
	for mode in framed stream whole; do
		job=(-v m "--pack=$mode" -n 9 --no-pad -F ids)
		rm -f m/tokenizer_config.json
		fails 1 'name one with --eos-token, or use --no-special' 'red\n' "${job[@]}"
		gives 'red\nred\n' '3 3' "${job[@]}" --no-special
		gives 'red\nred\n' '3 6 3 6' "${job[@]}" --eos-token .
		echo '{"eos_token": "[SEP]"}' >m/tokenizer_config.json
		gives 'red\nred\n' '3 2 3 2' "${job[@]}"
	done
}

@test "the closing token is learned only where the text ends" {
	job=(--lm-labels -F labels -n 4)
	gives 'one two six\none two\n' '-100 14 15 -100/-100 14 15 3' "${job[@]}"
	gives 'one two six\n' '-100 15 19 3' "${job[@]}" --truncate-side left
	gives 'one two six\n' '-100 14 15 -100|0|0/-100 15 19 3|0|1' "${job[@]}" --overlap 1
	for prefix in '' ' '; do
		gives 'one two six\none\n' '-100 14 15 -100/-100 14 3 -100' "${job[@]}" --pack=whole --prefix "$prefix"
	done
	gives 'one two six\n' '-100 14 15 19/-100 -100 -100 -100' "${job[@]}" --pack=stream
	fails 2 'both of a pair would be learned' '' --lm-labels -p
}

@test "a batch of very many tokens is packed in parts, to the same rows" {
	prefix=$(yes one | head -n 9000 | xargs)
	yes ' two' | head -n 300 >text
	for format in bin arrow; do
		job=(--prefix "$prefix" --pack=stream -n 1000 -f "$format" -F ids text)
		cmp <(wptok -j2 "${job[@]}") <(WPTOK_BATCH_BYTES=50 wptok -j2 "${job[@]}")
	done
	skip_if_sanitized
	yes ' two' | head -n 6000 >text
	same "$(ulimit -v 150000 && wptok -j1 --prefix "$prefix" --pack=stream -n 9003 -F length text | uniq -c | xargs)" '6000 9003'
}

@test "bare ids get no note about the model's limit" {
	mkdir m && cp "$WPTOK_VOCAB" m && echo '{"model_max_length": 3}' >m/tokenizer_config.json
	feed 'one two\n' -v m
	has "$err" "longer than the model's limit"
	feed 'one two\n' -v m -f bin
	same "$err" ''
}
