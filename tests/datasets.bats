#!/usr/bin/env bats
# Windows, packing, labels, answers and arrays.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

TAGS=(-i conll --label 2 --labels 'O,B-x,I-x' -F length)
QA=(-i jsonl --text 'q,c' --answer 'a.start.0,a.text.0' -F ids)

# numbers FILE TYPE [SKIP]: a binary file's values.
numbers() {
	od -An -v -t"$2" -j"${3:-0}" "$1" | xargs
}

@test "windows repeat the overlap, and lose nothing" {
	gives 'one two three four five six\n\n' '2 14 15 16 3|0|0/2 16 17 18 3|0|1/2 18 19 3 0|0|2/2 3 0 0 0|1|0' \
		-n 5 --overlap 1 -F ids
	same "$err" ''
}

@test "in a pair the second text slides, and --max-first caps the first" {
	gives 'red blue\tone two three\n' '2 24 3 14 15 3|0|0/2 24 3 16 3|0|1' -p -n 6 --no-pad --overlap 0 --max-first 1 -F ids
	same "$err" 'wptok: 1 record truncated'
	fails 1 'stdin:1: the first text' 'a b c\tone two\n' -p -n 7 --overlap 1
	has "$err" --max-first
	fails 2 '--overlap must be less than the 3 tokens' '' -n 5 --overlap 3
	fails 2 'cannot be used with --overlap' '' -n 5 --overlap 1 --truncate error
	fails 2 'needs a pair' '' -n 5 --overlap 1 --max-first 1
}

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

@test "a row's label is a whole number, a name or a float" {
	gives 'a, 1.0 \nb,-2\nc,1.20e+01\n' '3|1/3|-2/3|12' -i csv --text 1 --label 2 -F length
	printf '\xef\xbb\xbfno \r\nnot sure\r\n1\r\n\r\n' >names
	gives 'a\t not sure\nb\t1.0\n' '3|1/3|2' -i tsv --text 1 --label 2 --labels @names -F length
	gives 'a,4.50\nb,.5\n' '{"labels":4.50}/{"labels":0.5}' -i csv --text 1 --label 2 --float-labels --json -F labels
}

@test "a bad label is named, with its line" {
	fails 1 'stdin:4: the label "B-y" is not in --labels' 'a O\n\nb O\nc B-y\n' "${TAGS[@]}"
	fails 1 'stdin:1: the label "1.5" is not a whole number' 'a,1.5\n' -i csv --text 1 --label 2
	fails 1 'decimal comma' 'a\t1,5\n' -i tsv --text 1 --label 2 --float-labels
	for label in nan 1e99 0x1 ''; do
		fails 1 'is not a number' "a\t$label\n" -i tsv --text 1 --label 2 --float-labels
	done
	fails 1 '1 label for 2 words' '{"w":["a","b"],"t":[1]}' -i jsonl --text w --label t
	fails 1 'see --pretokenized' '{"w":"a","t":[1]}' -i jsonl --text w --label t
	fails 1 'the label is null' '{"w":"a","t":null}' -i jsonl --text w --label t
	fails 1 'needs the label "I-x"' 'kites B-x\n' -i conll --label 2 --labels B-x --align bio
	fails 2 'names "a" twice' '' -i conll --label 2 --labels a,a
	fails 2 'needs --label' '' -F labels
}

@test "word labels are aligned to pieces" {
	gives 'kites B-x\na O\n' '5|-100 1 -100 0 -100' "${TAGS[@]}"
	gives 'kites B-x\na O\n' '5|-100 1 1 0 -100' "${TAGS[@]}" --align all
	gives 'kites B-x\na O\n' '5|-100 1 2 0 -100' "${TAGS[@]}" --align bio
	gives 'kites I-x\n' '4|-100 2 2 -100' "${TAGS[@]}" --align bio
	gives 'kites B-x\n' '3|0|0|-100 1 -100/3|0|1|-100 -100 -100' "${TAGS[@]}" -n 3 --overlap 0
	gives 'kites a\t3 4\nb\t5\n' '-100 3 -100 4 -100/-100 5 -100' -i tsv --text 1 --label 2 --pretokenized -F labels
	gives 'kites 0.50\n' '-100 0.50 -100 -100' -i conll --label 2 --float-labels -F labels
}

@test "one label for a text of words is the row's" {
	gives 'kites a\t3\nb\t5\n' 3/5 -i tsv --text 1 --label 2 --pretokenized -F labels
	gives '{"w":["a"],"t":3}\n' 3 -i jsonl --text w --label t -F labels
}

@test "labelled words that are cut or vanish are counted" {
	gives '\xe2\x80\x8b B-x\na O\nb O\nc O\n' '4|-100 0 0 -100' "${TAGS[@]}" -n 4
	same "$err" 'wptok: 1 record truncated, 2 labelled words cut or without a token'
}

@test "an answer is placed in the windows that hold all of it" {
	record='{"q":"why","c":"é kites one","a":{"start":[3],"text":["ites"]}}\n'
	gives "$record" '2 37 3 1 27 3|0|0|0|0/2 37 3 27 28 3|0|1|3|4/2 37 3 28 14 3|0|2|0|0' "${QA[@]}" -n 6 --overlap 1
	same "$err" ''
	feed "$record" "${QA[@]}" -n 6 --overlap 0
	same "$err" 'wptok: 1 answer in no window'
	gives '{"q":"a","c":"b","a":{"start":[],"text":[]}}' '0 2 13 3 48 3|1|1' "${QA[@]}" -n 6 --pad-side left
	fails 1 'the answer "ites" is not at character 4' "${record/3/4}" "${QA[@]}"
	fails 2 'start with [CLS]' '' "${QA[@]}" --no-special
}

@test "bin is the ids alone, in each dtype" {
	for dtype in int32:d4 int64:d8 uint16:u2; do
		printf 'one\n\n' | wptok -f bin --dtype "${dtype%:*}" -n 4 >ids
		same "$(numbers ids "${dtype#*:}")" '2 14 3 0 2 3 0 0'
	done
}

@test "npy has an aligned header, and then each row's fields" {
	gives 'one,7\nsix,8\n' '' -i csv --text 1 --label 2 -n 3 -F ids,words -f npy -o a.npy
	same "$(numbers a.npy u1 | cut -d' ' -f1-10)" '147 78 85 77 80 89 1 0 182 0'
	has "$(head -n 1 a.npy | tail -c +11)" "{'descr': [('input_ids', '<i4', (3,)), ('word_ids', '<i4', (3,)), \
('labels', '<i4', ())], 'fortran_order': False, 'shape': (2, ), }"
	same "$(numbers a.npy d4 192)" '2 14 3 -1 0 -1 7 2 19 3 -1 0 -1 8'
	gives 'one 0.5\n' '' -i conll --label 2 --float-labels -n 3 -F labels -f npy -o a.npy
	same "$(numbers a.npy f4 128)" '-100 0.5 -100'
	gives 'é one\n' '' -n 4 -F offsets -f npy -o a.npy
	same "$(numbers a.npy d4 128)" '0 0 0 1 2 5 0 0'
	gives '' '' -n 3 -F offsets -f npy -o a.npy
	has "$(tail -c +11 a.npy)" "'shape': (0, 3, 2)"
}

@test "a value that does not fit the dtype is an error" {
	{ cat "$WPTOK_VOCAB" && seq 70000; } >big.txt
	fails 1 'stdin:2: the value 70057 in ids does not fit --dtype uint16' 'a\n70000\n' -v big.txt -f bin --dtype uint16
	same "$(numbers ../stdout u2)" '2 13 3'
	fails 1 'stdin:2: the value 70057' 'a\n70000\n' -v big.txt -f bin --dtype uint16 --pack -n 9
	fails 1 'the value -1 in words' 'a\n' -f npy -o a.npy -n 3 -F words --dtype uint16
	fails 1 'the value 3000000000 in labels' 'a,3000000000\n' -i csv --text 1 --label 2 -f npy -o a.npy -n 3
	same "$(ls)" big.txt
}

@test "what cannot be an array is refused before any work" {
	fails 2 'needs -o' '' -f npy -n 4
	fails 2 'needs -n' '' -f npy -o a
	fails 2 'ragged' '' -f npy -o a -n 4 --no-pad
	fails 2 'names tokens' '' -f npy -o a -n 4 -F tokens
	fails 2 'copies text' '' -f npy -o a -n 4 -i tsv --text 1 --keep 2
	fails 2 'has no place in -f bin' '' -f bin -F mask
	fails 2 'is for -f npy and -f bin' '' --dtype int64
}

@test "bin is never written to a terminal" {
	run -2 on_terminal 'echo one | wptok -f bin'
	has "$output" 'not for a terminal'
}

@test "slow work shows progress on a terminal, unless quiet" {
	slow='(echo one; sleep 1.3; echo two)'
	run -0 on_terminal "$slow | wptok >out"
	has "$output" 'MB/s'
	run -0 on_terminal "$slow | wptok -q >out"
	same "$output" ''
}

@test "progress through a file shows the share done and the time left" {
	mixed_text 9000 >text
	run -0 on_terminal 'wptok -j1 -n 512 text | { sleep 1.3; cat; } >out'
	has "$output" '% done, '
	has "$output" ' left'
}

@test "a label of -1 is not none" {
	gives '{"t":["a","b"],"l":[-1,2]}\n' '{"word_ids":[null,0,1,null],"labels":[-100,-1,2,-100]}' \
		-i jsonl --text t --label l -F words --json
}

@test "a whole number with an exponent is read exactly" {
	gives 'a,-12.50e1\na,300E-2\na,0e-400\n' -125/3/0 -i csv --text 1 --label 2 -F labels
	for label in 1e-400 1.00000000000000000001e0 1e e1; do
		fails 1 'is not a whole number' "a,$label\n" -i csv --text 1 --label 2
	done
	fails 1 'use --header' 'text,label\n' -i csv --text 1 --label 2
	fails 2 'give it once, as COL' '' -i csv --text 1 --label 2 --label 3
}

@test "--align bio needs a label that starts with B-" {
	fails 2 'for others, use --align all' 'kites X-B\n' -i conll --label 2 --labels O,X-B,X-I --align bio
}

@test "a token that ends where the answer starts is no part of it" {
	gives '{"t":"red,blue","at":3,"a":","}\n' '2|2' -i jsonl --text t --answer at,a -F start,end
}
