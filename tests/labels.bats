#!/usr/bin/env bats
# --label, --multi-label and --align.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

TAGS=(-i conll --label 2 --labels 'O,B-x,I-x' -F length)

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

@test "a number stands for the label at that place, unless a name is a number" {
	gives '{"w":["kites","red"],"t":[1,0]}\n' '-100 1 2 0 -100' -i jsonl --text w --label t --align bio --labels O,B-X,I-X,B-Y -F labels
	gives 'red\t1\n' 0 -i tsv --text 1 --label 2 --labels 1,x -F labels
	fails 1 'the label "0" is not in' 'red\t0\n' -i tsv --text 1 --label 2 --labels 1,x
}

@test "--multi-label takes a list of names, or a column for each" {
	gives "t,l\nx,\"c, a\"\nx,\nx,['b' 'c']\nx,[1]\n" '1.0 0.0 1.0/0.0 0.0 0.0/0.0 1.0 1.0/0.0 1.0 0.0' \
		-i csv --text t --label l --labels a,b,c --multi-label -F labels
	gives 't,a,b\nx,TRUE,0.0\n' '{"labels":[1.0,0.0]}' -i csv --text t --label a,b --multi-label -F labels --json
	feed 't,a,b\nx,1,0\n' -i csv --text t --label a,b --multi-label -F labels -n 5 -f npy -o out.npy
	grep -aq "'<f4'.*(1, *2,\{0,1\} *)" out.npy
	fails 1 'neither 0 nor 1' 't,a,b\nx,2,0\n' -i csv --text t --label a,b --multi-label
	fails 2 'the names in --labels' '' -i csv --text t --label a --multi-label
}
