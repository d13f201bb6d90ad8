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

@test "ids may be printed as Python prints them, and -100 is passed over" {
	gives "[2, 5, 6, 3]\n[]\n[-100, 24,]\n5, 6\n[ 5  6]\n-100 24\narray([5, 6], dtype=int32)\ntensor([[5, 6]], device='cuda:0')\n" \
		'hello world//red/hello world/hello world/red/hello world/hello world' decode
	gives '{"labels":[-100,5]}\n' hello decode -i jsonl --text labels
	gives '[np.int64(5), np.int32(-100)]\n[tensor(6)]\n' hello/world decode
	fails 1 'follows the list' 'tensor([5]) tensor(6)\n' decode
	fails 1 'a list of several rows' '[[5], [6]]\n' decode
	fails 1 'does not end on its line' '[5,\n 6]\n' decode
	fails 1 '"6" follows the list' '[5] 6\n' decode
	fails 1 '"" is not an id' '[5,,6]\n' decode
	fails 1 '"5 6" is not an id' '7,5 6\n' decode
	fails 1 '"..." is not an id' 'tensor([5, ..., 6])\n' decode
	fails 1 '"-1" is not an id' '[-1]\n' decode
}

@test "-i bin reads what -f bin wrote, a row up to each closing token" {
	mixed_text 300 >in.txt
	for dtype in int32 int64 uint16 uint32; do
		for length in '' -n9; do
			wptok -q $length -f bin --dtype $dtype in.txt >ids.bin
			for bytes in 7 4096; do
				WPTOK_BATCH_BYTES=$bytes wptok decode -i bin --dtype $dtype --keep-special ids.bin |
					cmp - <(wptok -q $length in.txt | wptok decode --keep-special)
			done
		done
	done
	gives '\5\0\0\0\234\377\377\377\6\0\0\0' 'hello world' decode -i bin
	gives '\5\0\3\0\6\0' 'hello [SEP] world' decode -i bin --dtype uint16 --no-special
	gives '' '' decode -i bin
}

@test "ids that look like a BOM, a line end or a compressed file are still ids" {
	{ printf '[UNK]\n' && seq 65535; } >vocab.txt
	for id in 65279 35615 2573 3338; do
		gives "$(printf '\\0%o\\0%o' $((id % 256)) $((id / 256)))" $id decode -v vocab.txt --no-special -i bin --dtype uint16
	done
}

@test "-i bin says what is wrong with the file or the options" {
	fails 1 'stdin:2: the file ends inside an id of 4 bytes' '\5\0\0\0\3\0\0\0\6' decode -i bin
	fails 1 'outside the vocabulary; check --dtype' '\5\0\6\0' decode -i bin
	yes red | head -n 20 | xargs | wptok -f bin --dtype int64 >wide
	fails 1 'halves of wider ids; check --dtype' '' decode -i bin wide
	{ seq 70000 && printf '[UNK]\n[CLS]\n[SEP]\n'; } >vocab.txt
	fails 2 'uint16 cannot hold the closing token, 70002' '' decode -v vocab.txt -i bin --dtype uint16
	fails 2 'is for -i bin' '' decode --dtype uint16
	fails 2 'it is for decode' '' -i bin
	fails 2 'does not apply to bin input' '' decode -i bin --text 1
	fails 2 'say -i bin' '' decode ids.bin
}
