#!/usr/bin/env bats
# wptok decode.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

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

@test "decode joins and tidies, a line for each row" {
	gives '2 5 7 29 30 31 1 8 3 0\t1\n\n28 27\n' 'hello, unbelievable [UNK]!//##s kite' decode
	gives '2 27 28 3\n' '[CLS] kite ##s [SEP]' decode --keep-special -F tokens
	gives '{"input_ids": [2, 5, 3]}\n' hello decode -i jsonl
	gives 'n\tinput_ids\n1\t6\n' world decode --text input_ids
}

@test "decode refuses what is not an id" {
	fails 1 'stdin:2: the id 58 is outside the vocabulary' '5\n5 58\n' decode
	same "$out" hello
	fails 1 '"-1" is not an id' '-1\n' decode
	fails 1 'needs -i jsonl' '{"input_ids":[5]}\n' decode
	fails 2 'takes only tokens' '' decode -F ids
	fails 2 'is not an option of decode' '' decode -n 4
}

@test "a decoder that multiplies its text makes a bad record" {
	tokenizer_json "$(jq -rn '"\"decoder\": \({type: "Sequence", decoders:
	    [range(30) | {type: "Replace", pattern: {String: "e"}, content: "eeee"}]})"')" >t.json
	fails 1 "stdin:1: the model's decoder multiplies" '3\n' decode -v t.json
}

@test "byte-level ids decode to one line, or to exact JSON" {
	roberta >t.json
	gives '0 9 17 14 15 10 14 2\n' 'low\né low�' decode -v t.json
	gives '9 17\n' '{"text":"low\n"}' decode -v t.json --json
	echo 'json: true' >shared.yaml && gives '9\n' low decode -v t.json -c shared.yaml
	roberta '"decoder": {"type": "CTC"}' >t.json
	gives 'low\n' '0 9 2' -v t.json -F ids
	fails 1 'cannot reproduce the decoder "CTC"' '9\n' decode -v t.json
}
