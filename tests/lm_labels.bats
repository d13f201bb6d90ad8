#!/usr/bin/env bats
# --lm-labels and --target.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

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
