#!/usr/bin/env bats
# -f bin and -f npy.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# numbers FILE TYPE [SKIP]: a binary file's values.
numbers() {
	od -An -v -t"$2" -j"${3:-0}" "$1" | xargs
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

@test "the npy file of a failed run has no header" {
	fails 1 'invalid UTF-8' 'one\n\xff\n' -n 4 -f npy -o /dev/fd/5 5>out.npy
	same "$(head -c 64 out.npy | tr -d '\0')" ''
}

@test "uint32 holds what int32 does, but for negative numbers" {
	mixed_text 50 >in.txt
	wptok -f bin --dtype uint32 in.txt | cmp - <(wptok -f bin in.txt)
	wptok -q -n 8 -F ids --dtype uint32 -o rows.npy in.txt
	has "$(head -c 64 rows.npy | tr -d '\0')" "'descr': '<u4'"
	same "$(echo red | wptok -F ids -f arrow --dtype uint32 | from_arrow | jq -c .)" '{"input_ids":[2,24,3]}'
	fails 1 'the value -1 in words does not fit --dtype uint32' 'red\n' -n 4 -F words --dtype uint32 -o rows.npy
	fails 2 'an unsigned --dtype cannot hold' '' --lm-labels --dtype uint32 -f arrow
}
