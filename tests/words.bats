#!/usr/bin/env bats
# wptok words.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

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

@test "words gives each word's place, text and pieces" {
	gives 'é Kites,\t☃ \n' 'index|start|end|text|whitespace|norm|length|tokens|ids|is_oov/0|0|1|é| |e|1|[UNK]|1|1/'\
'1|2|7|Kites||kites|5|kite ##s|27 28|0/2|7|8|,|\t|,|1|,|7|0/3|9|10|☃| |☃|1|[UNK]|1|1' \
		words -F index,start,end,text,whitespace,norm,length,tokens,ids,is_oov
	gives '\né [MASK]\n' '{"record":1,"start":0,"norm":"e","ids":[1]}/{"record":1,"start":3,"norm":"[MASK]","ids":[4]}' \
		words --json --offsets=byte -F record,start,norm,ids
	same "$(echo a | wptok words | awk -F'\t' '{ print NF }' | xargs)" '30 30'
}

@test "words has spaCy's attributes" {
	gives "ΟΔΟΣ McDonald1990s ǅa\n" 'lower|shape|prefix|suffix/οδος|XXXX|Ο|ΔΟΣ/mcdonald1990s|XxXxxxxddddx|M|90s/ǆa|xx|ǅ|ǅa' \
		words -F lower,shape,prefix,suffix
	gives "$(printf 'a%.0s' {1..100})\n" shape/LONG words -F shape
	feed 'Ab aB ab1 AB é ² “ ) $\n' words \
		-F is_alpha,is_ascii,is_digit,is_lower,is_upper,is_title,is_punct,is_space,is_bracket,is_quote,is_left_punct,is_right_punct
	same "$(tail -n +2 <<<"$out" | tr -d '|' | xargs)" \
		'110001000000 110000000000 010100000000 110010000000 100100000000 001000000000 000000100110 010000101001 010000000000'
}

@test "likeness is judged on the unspaced run, outer punctuation aside" {
	feed '(a.org/x) me@a.org. -1,5 Ten 3rd 1/2 e.g. a.B\n' words -F like_url,like_email,like_num
	same "$(tail -n +2 <<<"$out" | tr -d '|' | uniq -c | xargs)" '1 000 5 100 1 000 5 010 2 000 8 001 7 000'
	feed "ftp://a-b.org a..org a\$b.org\n" words -F like_url
	same "$(tail -n +2 <<<"$out" | uniq -c | xargs)" '9 1 9 0'
}

@test "stop words match in any case" {
	printf 'THE\r\nof\r\n' >stop
	gives 'The kite\n' '{"is_stop":true}/{"is_stop":false}' words --stop-words stop -F is_stop --json
	fails 2 'needs --stop-words' '' words -F is_stop
	fails 2 'no effect' '' words -F text --stop-words stop
}

@test "words carries each word's own annotations" {
	gives 'a,b X\n\xe2\x80\x8b Y\n' '2|index|ids/X|0|13 7 48/Y|1|' words -i conll --keep 2 -F index,ids
	gives '{"id":7,"w":["a","b"],"t":[3,4]}' '{"id":7,"t":3,"text":"a"}/{"id":7,"t":4,"text":"b"}' \
		words -i jsonl --text w --keep id,t -F text --json
}
