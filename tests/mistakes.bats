#!/usr/bin/env bats
# A bad record decides nothing, and a probable mistake gets a note whose advice works.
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
		gives 'junk\nmore' '' -i csv --text 2 --rejects bad
		same "$(($(wc -l <bad)))" 2
	done
}

@test "a rejected record neither hides a note nor causes one" {
	feed '{"t":"one"}\n{"t":1}\n' "${SPANS[@]}" --rejects bad
	has "$err" 'no record has the column for spans'
	feed 'one\0\xff\ntwo\n' --rejects bad
	same "$err" 'wptok: 1 bad record left out; see bad'
}

@test "a span's own text shows the unit of its position" {
	for unit in char:3 byte:9 utf16:5 ; do
		record=$(printf '{"t":"😀😀 one two three","s":[{"start":%d,"end":%d,"label":"X","text":"one"}]}' "${unit#*:}" $((${unit#*:} + 3)))
		quietly "$record" '-100 0 1 0 0 -100' "${SPANS[@]}" --position-unit "${unit%:*}"
		feed "$record" "${SPANS[@]}" --position-unit "$([ "$unit" = char:3 ] && echo utf16 || echo char)"
		has "$err" "use --position-unit ${unit%:*}"
	done
	feed '{"t":"one two","s":[{"start":0,"end":3,"label":"X","text":"two"}]}' "${SPANS[@]}"
	has "$err" 'no --position-unit fits'
}

@test "Label Studio's spans are read, and its relations and choices passed over" {
	quietly '{"t":"one two","s":[{"type":"labels","value":{"start":4,"end":7,"text":"two","labels":["X"]}},'\
'{"type":"choices","value":{"choices":["a"]}},{"type":"relation","from_id":"a"}]}' '-100 0 1 -100' "${SPANS[@]}"
	fails 1 'is not [start, end, label]' '{"t":"a","s":[{"type":"rectanglelabels","value":{"x":1}}]}' "${SPANS[@]}"
}

@test "passages in an array get a note, and words do not" {
	for passages in '"one two three","red green blue kites"' '"東京東京東京東京東京東京"'; do
		feed "{\"t\":[$passages]}" -i jsonl --text t
		has "$err" 'an array of passages'
	done
	quietly '{"t":["one two three"]}' '2 14 15 16 3' -i jsonl --text t.0 -F ids
	quietly '{"t":["one two three","red","unbelievable"]}' '9' -i jsonl --text t -F length
}

@test "a doubled opening or closing token gets a note" {
	for job in encode 'encode --pack -n 9' stats; do
		# shellcheck disable=SC2086
		feed 'one\n[CLS] one\none [SEP]\n' $job
		has "$err" 'doubled (2 records, the first at line 2)'
	done
	quietly '[CLS] one [SEP]\n' '2 14 3' --no-special -F ids
	feed 'one [SEP] two\n[SEP] one [CLS]\n' -n 4
	same "$err" 'wptok: 2 records truncated'
}

@test "--pack says when nothing parts the records" {
	tokenizer_json '"post_processor": null' >t.json
	gives 'red\nred\n' '3 3' -v t.json --pack -n 4 --no-pad -F ids
	has "$err" 'nothing between the records; to part them with TOKEN, put "template: A TOKEN"'
	quietly 'red\nred\n' '3 2 3 2' -v t.json --pack -n 4 -F ids -c <(echo 'template: A [SEP]')
}

@test "the error of a misread record has the hint that a note would give" {
	fails 1 'a text is a printed list' "w,y\n\"['a', 'b']\",\"[0, 1]\"\n" -i csv --text w --label y
}

@test "bare ids get no note about the model's limit" {
	mkdir m && cp "$WPTOK_VOCAB" m && echo '{"model_max_length": 3}' >m/tokenizer_config.json
	feed 'one two\n' -v m
	has "$err" "longer than the model's limit"
	feed 'one two\n' -v m -f bin
	same "$err" ''
}
