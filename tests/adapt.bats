#!/usr/bin/env bats
# Extending a vocabulary, model folders, statistics for comparing, chunks of Markdown, trees and entities.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# chunks INPUT EXPECTED ARG...: the texts, with | between.
chunks() {
	feed "$1" chunk -i files "${@:3}"
	same "$(jq -c .text ../stdout | paste -s -d '|' - | tr -d '"')" "$2"
}

@test "--add learns the pieces that save most, and changes no id" {
	printf '%s\n' '[UNK]' '[CLS]' '[SEP]' a b c '##x' '##y' '##z' >base.txt
	gives 'axyz bxyz cxyz ax ax ?\n' '[UNK]/[CLS]/[SEP]/a/b/c/##x/##y/##z/##xyz' train -v base.txt --add 1
	has "$err" "saved 6 of the corpus's 17 tokens"
	has "$err" "resize the model's embeddings to 10"
	has "$err" '1 word is unknown'
	fails 2 'with --add' '' train -v base.txt --size 200
	fails 2 'cannot be used with --size' '' train --add 1 --size 200
}

@test "--add makes no known word unknown" {
	printf '%s\n' '[UNK]' '[CLS]' '[SEP]' a '##b' '##bq' >base.txt
	feed 'ab ab ab abq\n' train -v base.txt --add 1 -o more.txt
	gives 'abq\n' abq -v more.txt --no-special -F tokens
}

@test "an extended folder keeps the ids of added tokens" {
	tokenizer_json '"added_tokens": [{"content": "[E1]", "special": true}]' >t.json
	feed 'reds reds [E1]\n' train -v t.json --add 1 -o new/more/
	gives 'Reds [E1] red\n' '1 9 8 3 2' -v new/more -F ids
}

@test "a trained folder keeps its case and accents, and the files that were there" {
	mkdir m && echo mine >m/weights
	feed 'élan élan vital\n' train --cased --size 200 -o m/
	gives 'Vital élan\n' 'V ##ital élan' -v m --no-special -F tokens
	feed 'élan élan\n' train --keep-accents --size 200 -o m/
	gives 'Élan\n' 'élan' -v m --no-special -F tokens
	same "$(jq -r .mask_token m/tokenizer_config.json)" '[MASK]'
	same "$(ls -A m)" $'tokenizer.json\ntokenizer_config.json\nvocab.txt\nweights'
}

@test "a folder is not written over its own source, nor left half made" {
	wptok vocab --export -o m/
	fails 2 'this run reads that file' '' vocab -v m --export -o m/
	fails 1 'no words' '' train --size 200 -o new/
	fails 2 'cannot state' '' train -c android --size 200 -o new/
	same "$(ls -A . m)" $'.:\nm\n\nm:\ntokenizer.json\ntokenizer_config.json\nvocab.txt'
}

@test "stats names the model, and counts characters" {
	feed 'red ééééééé\nkites one\n' stats --json
	same "$(jq -c '[.model, .chars_per_token, .unknown_rate, .unknown_chars]' ../stdout)" "[\"$WPTOK_VOCAB\",4,0.2,0.35]"
	feed 'red\n' stats -v builtin
	has "$out" 'builtin (WordPiece)'
}

@test "an overlap starts after white space, unless the script has none" {
	chunks 'one two.three four five six' 'one two.three four|four five six' -n 7 --overlap 3
	chunks '東京東京東京' '東京東京|東京東京' -n 6 --overlap 2
}

@test "a heading stays with what follows it" {
	chunks 'one two three four\n\n# red\n\nfive six seven' 'one two three four|# red\n\nfive six seven' -n 8
	chunks 'one two\n\nred\n===\n\nfive six' 'one two|red\n===\n\nfive six' -n 8
}

@test "a chunk ends before a code fence that it cannot hold" {
	chunks 'one two three four five\n~~~\n# a\n\nred\n~~~' 'one two three four five|~~~\n# a\n\nred\n~~~' -n 13
}

TREE='{"w":["a","b","c","d","e"],"h":[3,0,2,2,4],"r":["x","root","conj","conj","conj"]}\n'

@test "a tree's fields have spaCy's values, and the edges span a crossing arc" {
	gives "$TREE" 'head|lefts|rights|n_lefts|n_rights|left_edge|right_edge/2|||0|0|0|0/1||2 3|0|2|0|4/1|0||1|0|0|2/1||4|0|1|3|4/3|||0|0|4|4' \
		words -i jsonl --text w --head h -F head,lefts,rights,n_lefts,n_rights,left_edge,right_edge
	gives "$TREE" 'children|ancestors|subtree|sent_start|conjuncts/|2 1|0|1|/2 3||0 1 2 3 4|0|2 3/0|1|0 2|0|/4|1|3 4|0|/|3 1|4|0|' \
		words -i jsonl --text w --head h --relation r -F children,ancestors,subtree,sent_start,conjuncts
	gives '1\tred\t_\t_\t_\t_\t0\troot\t_\t_\n' '{"head":0,"conjuncts":[],"ids":[24]}' words -i conllu -F head,conjuncts,ids --json
}

@test "bad heads and tags name their line" {
	fails 1 'stdin:4: the heads form a cycle through word 4' 'a 0\nb 3\nc 4\nd 3\n' words -i conll --head 2 -F head
	fails 1 'stdin:2: the head "3" of word 2' 'a 0\nb 3\n' words -i conll --head 2 -F head
	fails 1 'stdin:1: the entity tag "PER"' 'a PER\n' words -i conll --entity 2 -F ent_iob
	fails 2 'names conjuncts, which needs --relation' '' words -i conll --head 2 -F conjuncts
	fails 2 'has no effect' '' words -i conll --head 2
}

@test "a long chain of heads needs no stack" {
	seq 200000 | awk '{ print "a", $1 - 1 }' >chain.conll
	same "$(wptok words -i conll --head 2 -F left_edge,right_edge,n_rights chain.conll | sed -n 2p)" $'0\t199999\t1'
}

@test "entities in IOB1 and BIOES are printed as IOB2" {
	gives 'a I-X\nb I-X\nc B-X\nd I-Y\ne O\nf S-X\ng B-X\nh E-X\ni I-X\n' \
		'ent_iob|ent_type/B|X/I|X/B|X/B|Y/O|/B|X/B|X/I|X/B|X' words -i conll --entity 2 -F ent_iob,ent_type
}
