#!/usr/bin/env bats
# --pack.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "--pack joins records with the closing token, and pads the last row" {
	gives '\none two\n\nsix\nten ten\n' '2 14 15 3 3|1 0 0 1 1/2 19 3 23 3|1 0 1 0 1/2 23 3 0 0|1 0 1 1 1' -n 5 --pack -F ids,special
	gives 'one two\nsix\n' '14 15/19' -n 2 --pack --no-special --no-pad -F ids
	gives '\n' '' -n 4 --pack
	fails 2 'no field offsets' '' -n 4 --pack --offsets
	fails 2 'is for single texts' '' -n 4 --pack -p
	fails 2 'and any text' '' -n 2 --pack
}

@test "packed rows are the same on any thread count" {
	mixed_text 2000 >text
	WPTOK_BATCH_BYTES=99 wptok -j4 -n 33 --pack text | cmp - <(wptok -j1 -n 33 --pack text)
}

@test "packed rows far longer than the output buffer are whole, or an error" {
	echo one | wptok -n 3000000 --pack -F ids >out
	same "$(($(wc -w <out))) $(tr -d '0 ' <out)" '3000000 2143'
	[ -w /dev/full ] || skip 'no /dev/full'
	for pack in --pack -q; do
		fails 1 'No space left on device' 'one\n' -n 3000000 $pack -o /dev/full
	done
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

@test "--pack=stream cuts the framed records every -n tokens, and loses none" {
	gives 'one two\n\nsix\nten ten ten ten ten\n' \
		'14 15 9 19|0 1 2 0|0 0 1 0/9 23 23 23|0 0 1 2|1 0 0 0/23 23 9 0|0 1 2 0|0 0 1 1' \
		"${GPT[@]}" --pack=stream -n 4 -F ids,positions,special
	same "$err" ''
	gives 'one\n' '2/14/3' --pack=stream -n 1 -F ids
	gives 'one\nsix\n' '2 14 3 2|4/19 3|2' --pack=stream -n 4 --no-pad -F ids,length
	gives 'one\nsix\n' '0 0 2 14 3 2 19 3|0 0 0 1 2 0 1 2' --pack=stream -n 8 --pad-side left -F ids,positions
}

@test "--pack=whole never splits a record, and says what it cut and how full the rows are" {
	gives 'one\nsix\ntwo two\nten ten ten ten ten ten\n\none\n' \
		'14 9 19 9 0|1 1 1 1 0/15 15 9 0 0|1 1 1 0 0/23 23 23 23 9|1 1 1 1 1/14 9 0 0 0|1 1 0 0 0' \
		"${GPT[@]}" --pack=whole -n 5 -F ids,mask
	same "$err" 'wptok: 1 record truncated, 4 rows 70.0% full'
	gives 'one two six\n' '15 19 9' "${GPT[@]}" --pack=whole -n 3 -F ids --truncate-side left
	fails 1 'stdin:2:' 'one\none two six\n' "${GPT[@]}" --pack=whole -n 3 --truncate error
	gives 'one\n\xff\nten ten ten ten\nsix\n' '14 9 19 9' "${GPT[@]}" --pack=whole -n 4 -F ids --truncate error --rejects bad
	same "$(jq .line bad)" $'2\n3'
}

@test "--pack=framed is bare --pack, and YAML can give any mode" {
	gives 'one\nsix\n' '2 14 3 19 3' --pack=framed -n 5 -F ids
	gives 'one\nsix\n' '14 9 19 9' "${GPT[@]}" --pack -n 4 -F ids
	gives 'one two\n' '2 15 3' -n 3 -F ids --truncate-side left -c <(echo 'pack: whole')
	gives 'one two\n' '2 15 3' -n 3 -F ids --pack=whole -c <(echo 'truncate-side: left')
	gives 'one two\n' '2 14 15/3 0 0' -n 3 -F ids --pack=stream -c <(echo 'truncate-side: left')
	fails 1 'stream: No such file or directory; a value for --pack needs "=", as in --pack=stream' '' -n 3 --pack stream
}

@test "packed rows keep the segments of the template" {
	tokenizer_json '"post_processor": {"type": "TemplateProcessing", "pair": [{"Sequence": {"id": "A", "type_id": 0}},
	    {"Sequence": {"id": "B", "type_id": 1}}], "special_tokens": {"E": {"id": "E", "ids": [2], "tokens": ["[SEP]"]}},
	    "single": [{"Sequence": {"id": "A", "type_id": 1}}, {"SpecialToken": {"id": "E", "type_id": 2}}]}' >t.json
	gives 'reds\nred\n' '3 4|1 1/2 3|2 1/2 7|2 0' -v t.json --pack=stream -n 2 -F ids,segments
}

@test "every mode gives the same rows in each format, on any thread count and read size" {
	mixed_text 400 | jq -Rc '{q: .[:9], a: .[9:]}' >in.jsonl
	for mode in --pack=stream --pack=whole --no-pad; do
		job=(-q in.jsonl --text a --prefix '{q}' "${GPT[@]}" --lm-labels -n 29 -F 'ids,positions,special' "$mode")
		wptok "${job[@]}" -j1 --json >expected
		WPTOK_BATCH_BYTES=99 wptok "${job[@]}" -j4 --json | cmp - expected
		WPTOK_BATCH_BYTES=999 wptok "${job[@]}" -j3 -f arrow | from_arrow | jq -c . | cmp - expected
	done
	mixed_text 400 | grep . >text
	wptok "${GPT[@]}" --pack=stream -n 31 --no-pad -f bin text | cmp - <(wptok "${GPT[@]}" -f bin text)
}

@test "what cannot go with these rows is refused, with the reason" {
	while IFS='|' read -r args reason; do
		# shellcheck disable=SC2086
		fails 2 "$reason" '' -n 8 $args
	done <<-'END'
		--pack --lm-labels|needs --pack=stream or --pack=whole
		--pack -F positions|needs --pack=stream or --pack=whole
		--pack=stream --truncate error|cannot be used with --truncate
		--pack=whole --offsets|no field offsets
		--pack=whole -i csv --text a --keep b|cannot be used with --keep
		--pack=whole -i csv --text a --target b|cannot be used with --target
		--lm-labels -f bin|has no place in -f bin
		--lm-labels -f arrow --dtype uint16|-100
		--lm-labels -i csv --text a --label b|cannot be used with --label
		--pack=|needs a mode
		--target b|does not apply to lines
		--target-length 4|needs --target
	END
}
