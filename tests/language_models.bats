#!/usr/bin/env bats
# Rows for language models: --eos, packing, positions, loss masks and targets.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# A template of the text and then ".", which is id 9.
GPT=(--no-special --eos --eos-token .)

@test "--eos ends the template once, survives truncation, and stays under --no-special" {
	gives 'one two\n' '2 14 15 3 9' --eos --eos-token . -F ids
	gives 'one two\n' '2 14 15 3' --eos --eos-token '[SEP]' -F ids
	gives 'one two six\n\n' '14 15 9/9 0 0' "${GPT[@]}" -n 3 -F ids
	gives 'one\ttwo\n' '14 15 9|0 1 1|0 0 1' "${GPT[@]}" -p -F ids,segments,special
	gives '14 9\n' 'one' decode "${GPT[@]}"
	same "$(echo one two | wptok stats "${GPT[@]}" --json | jq .tokens)" 3
}

@test "the token of --eos is the folder's, pads where nothing else does, and is not made special" {
	mkdir m
	printf '%s\n' '[UNK]' '[CLS]' '[SEP]' red END >m/vocab.txt
	gives 'red END\n' '3 0 4 4' -v m/vocab.txt --uncased --no-special --eos --eos-token END -n 4 -F ids
	fails 1 'has no <pad>' '' -qv m/vocab.txt --eos --eos-token END -n 4 --pad-token '<pad>'
	fails 1 'states no eos_token; name one with --eos-token' '' -v m --eos
	fails 1 'has no STOP; name another with --eos-token' '' -v m --eos --eos-token STOP
	fails 2 'needs --eos' '' -v m --eos-token END
	echo '{"eos_token": "END"}' >m/tokenizer_config.json
	gives 'red\n' '1 3 2 4' -v m --eos -F ids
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

@test "positions count each row's tokens, and are 0 on padding" {
	gives 'one two\n' '0 1 2 3 0 0' -n 6 -F positions
	gives 'one\ttwo\n' '{"position_ids":[0,0,1,2,3,4]}' -p -n 6 --pad-side left -F positions --json
	gives 'one two six\n' '0 1 2 3|0|0/0 1 2 0|0|1' -n 4 --overlap 0 -F positions
	same "$(yes one | head -n 5000 | xargs | wptok -F positions)" "$(seq -s ' ' 0 5001)"
}

@test "--lm-labels masks padding, position 0, the opening tokens and the prefix" {
	gives 'one two\n' '-100 14 15 3 -100' --lm-labels -n 5 -F labels
	gives 'one two\n\n' '-100 15 9/-100' "${GPT[@]}" --lm-labels -F labels
	gives 'one two\n' '-100 -100 14 15' --lm-labels -F labels -c <(echo 'template: "[CLS] [CLS] A"')
	gives 'one two six\n' '-100 15 -100|0|0/-100 19 9|0|1' "${GPT[@]}" --lm-labels -n 3 --overlap 1 -F labels
	gives 'one two\n' '-100 14 15 9' "${GPT[@]}" --lm-labels --prefix 'red red ' -n 4 --truncate-side left -F labels
	gives 'q,a\nred,one two\nblue blue,six\n' '24 14 15 9 26|-100 14 15 9 -100/26 19 9 0 0|-100 19 9 -100 -100' \
		"${GPT[@]}" -i csv --text a --prefix '{q} ' --lm-labels --pack=stream -n 5 -F ids
	gives 'one two six ten\n' '-100 15 19/-100 9 -100' "${GPT[@]}" --lm-labels --pack=stream -n 3 -F labels
}

@test "the closing line counts tokens that straddle the prefix's end, and records with nothing to learn" {
	for pack in -j1 --pack=whole; do
		feed 'q,a\nkit,e one\nred red red red ,one\nred ,one\nred ,\n' \
			"${GPT[@]}" -i csv --text a --prefix '{q}' --lm-labels -n 4 -F labels $pack
		has "$err" "1 record truncated, 1 record with a token that straddles the prefix's end, 2 records left with no text to learn"
		has "$out" '-100 14 9'
	done
	for text in 'one\none two\n\n' 'one\none two\r\n\n'; do
		feed "$text" "${GPT[@]}" --lm-labels -n 4 --pack=stream
		same "$err" 'wptok: 1 record left with no text to learn'
	done
}

@test "--target adds a column's ids in the template, cut and padded on their own" {
	local rows='a,b\none two six,red\nten,red green blue\n' job=(-i csv --text a --target b -F ids)
	gives "$rows" '2 14 15 19 3|2 24 3/2 23 3|2 24 25 26 3' "${job[@]}"
	gives "$rows" '2 14 15 3|2 24 3 -100/2 23 3 0|2 24 25 3' "${job[@]}" -n 4
	same "$err" 'wptok: 1 record truncated, 1 target truncated'
	gives "$rows" '2 14 15 19 3|2 24 3/2 23 3|2 25 26 3' "${job[@]}" --target-length 4 --no-pad --truncate-side left
	fails 1 'stdin:3: the target does not fit' "$rows" "${job[@]}" --target-length 4 --truncate error
	fails 2 'cannot hold the 2 special tokens' '' "${job[@]}" --target-length 1
	fails 1 'is null' '{"a":"one","b":null}' -i jsonl --text a --target b
	feed "$rows" "${job[@]}" -n 5 --target-length 4 -f npy -o out.npy
	has "$(head -n 1 out.npy | tr -d '\0')" "[('input_ids', '<i4', (5,)), ('labels', '<i4', (4,))], 'fortran_order': False, 'shape': (2, )"
	same "$(tail -c 16 out.npy | od -An -td4 | xargs)" '2 24 25 3'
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

@test "decode --raw escapes and adds nothing, so byte-level BPE restores a file" {
	answers roberta >m.json
	printf ' one\r\n\n\tC:\\new  é 😀 \n' >in
	wptok -v m.json -i files in | wptok decode -v m.json --raw | cmp - in
	gives '14 15\n19\n' 'one twosix' decode --raw
	gives '0 2 2 14 0 3 15 3 3 0 0\n0 0\n' '[CLS] one [PAD] [SEP] two [SEP]' decode --raw
	gives '2 14 3 0\n' '[CLS] one [SEP] [PAD]' decode --raw --keep-special
	gives '14 15\n' 'one two' decode --raw -c <(echo 'json: true')
	fails 2 'cannot be used with --json' '' decode --raw --json
}
