#!/usr/bin/env bats
# Truncation, padding, fields and the text formats.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

PAIR='one two three four five\tred green blue red green\n'

@test "-n truncates and pads, and counts what it cut" {
	gives 'one two three\none\n\n' '2 14 15 3|1 1 1 1/2 14 3 0|1 1 1 0/2 3 0 0|1 1 0 0' -n 4 -F ids,mask
	same "$err" 'wptok: 1 record truncated'
	gives 'one two three\none\n' '2 14 15 3/2 14 3' -n 4 --no-pad -F ids -q
	same "$err" ''
}

@test "either side can be cut or padded" {
	gives 'one two three\none\n' '2 15 16 3/0 2 14 3' -n 4 -F ids --truncate-side left --pad-side left
}

@test "a pair has two segments, and offsets that start again" {
	gives 'why?\tbecause.\n' '0 0 0 0 1 1 1 0|-1 0 0 -1 1 1 -1 -1|0:0 0:3 3:4 0:0 0:7 7:8 0:0 0:0' \
		--pair -n 8 -F segments,sequences,offsets
}

@test "each truncation rule" {
	gives "$PAIR" '2 14 15 3 24 25 26 3' -p -n 8 -F ids
	gives "$PAIR" '2 14 15 16 3 24 25 3' -p -n 8 -F ids --truncate classic
	gives "$PAIR" '2 14 3 24 25 26 24 25 3' -p -n 9 -F ids --truncate first
	gives "$PAIR" '2 14 15 16 17 18 3 24 3' -p -n 9 -F ids --truncate second
	fails 1 'stdin:1: nothing of the first text' "$PAIR" -p -n 8 --truncate first
	fails 1 'stdin:2: the record does not fit' "a\tb\n$PAIR" -p -n 8 --truncate error -F ids
	same "$out" '2 13 3 48 3 0 0 0'
}

@test "the longer of two very long texts gets the odd token" {
	long=$(printf 'one %.0s' {1..900})
	gives "${long}one\t$long\n$long\t${long}one\n" '0 0 0 0 1 1/0 0 0 1 1 1' -p -n 6 -F segments
}

@test "every field, as JSON" {
	gives 'Kites "\\\n' '{"input_ids":[2,27,28,46,47,3,0],"attention_mask":[1,1,1,1,1,1,0],'\
'"token_type_ids":[0,0,0,0,0,0,0],"tokens":["[CLS]","kite","##s","\"","\\","[SEP]","[PAD]"],'\
'"word_ids":[null,0,0,1,2,null,null],"sequence_ids":[null,0,0,0,0,null,null],'\
'"special_tokens_mask":[1,0,0,0,0,1,1],"word_lengths":[2,1,1],"length":6,'\
'"offset_mapping":[[0,0],[0,4],[4,5],[6,7],[7,8],[0,0],[0,0]],"record":0}' \
		-n 7 --json -F ids,mask,segments,tokens,words,sequences,special,pieces,length,offsets,record
}

@test "offsets come in three units" {
	gives 'é🚲 a\n' '0:2 3:4' --no-special -F offsets
	gives 'é🚲 a\n' '0:6 7:8' --no-special -F offsets --offsets=byte
	gives 'é🚲 a\n' '1 13|0:3 4:5' --no-special -F ids --offsets=utf16
}

@test "an empty row is an empty list" {
	gives '\n' '{"input_ids":[],"tokens":[],"offset_mapping":[]}' --no-special --json -F ids,tokens,offsets
}

@test "--print-header names the columns, even with no rows" {
	gives '' 'input_ids|length' --print-header -F ids,length
}

@test "a row far longer than the output buffer is whole" {
	echo one | wptok -n 3000000 -F ids,mask --json >out
	same "$(($(wc -c <out)))" $((2 * (2 * 3000000 - 1) + 38))
	same "$(tr -d 0, <out)" '{"input_ids":[2143]"attention_mask":[111]}'
}

@test "numbers are written as printf writes them" {
	"$BUILD/tests/unit/test_numerals"
}

@test "uint16 holds 65,535 and no more" {
	yes '' | head -n 65536 >in.txt
	wptok in.txt -n 2 -F record -f npy --dtype uint16 -o out.npy
	fails 1 'the value 65536 in record does not fit' '\n' in.txt - -n 2 -F record -f npy --dtype uint16 -o out.npy
}

@test "records that do not fit the options" {
	while IFS='|' read -r line input message; do
		read -ra args <<<"$line"
		fails 1 "stdin:$message" "$input" "${args[@]}"
	done <<-'EOF'
		-i csv --text a,b|a,c\n|1: there is no column "b"
		-i csv --text a|"a\n|1: a quoted cell is never closed
		-i csv --text a --max-record-bytes 3|a,b,c\n|1: the record is longer than 3 bytes
		-i csv --text 1|a,b;c\nd,e,f\n|1: the separator could be a comma or a semicolon
		-i conll --label 3|a\tb\n|1: the line has too few columns
		-i conll --label 2|a 3000000000\n|1: the label 3000000000 is too large for a word
		-i jsonl --text a --label l|{"a":"","l":1}\n{"a":"","l":[1]}|2: the label is a list, but the first record's was not
		-i jsonl --text a --label l --align all|{"a":"","l":1}|1: --align needs a label for each word
		-i jsonl --text a,a --label l|{"a":["x"],"l":[1]}|1: a pair of texts cannot have a label for each word
		-i jsonl --text a --label l|{"a":"","l":1e30}|1: the label "1e30" is not a whole number
		-i jsonl --text a,a --answer s,a|{"a":"x","s":[0]}|1: --answer takes single values
		-i jsonl --text a,a --answer s,a|{"a":"x","s":-2}|1: the answer's position "-2" is not a whole number
	EOF
}

@test "bare ids get no note about the model's limit" {
	mkdir m && cp "$WPTOK_VOCAB" m && echo '{"model_max_length": 3}' >m/tokenizer_config.json
	feed 'one two\n' -v m
	has "$err" "longer than the model's limit"
	feed 'one two\n' -v m -f bin
	same "$err" ''
}

@test "positions count each row's tokens, and are 0 on padding" {
	gives 'one two\n' '0 1 2 3 0 0' -n 6 -F positions
	gives 'one\ttwo\n' '{"position_ids":[0,0,1,2,3,4]}' -p -n 6 --pad-side left -F positions --json
	gives 'one two six\n' '0 1 2 3|0|0/0 1 2 0|0|1' -n 4 --overlap 0 -F positions
	same "$(yes one | head -n 5000 | xargs | wptok -F positions)" "$(seq -s ' ' 0 5001)"
}
