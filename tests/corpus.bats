#!/usr/bin/env bats
# The commands train, words, stats and chunk, -f pretty and the built-in vocabulary.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "the built-in vocabulary's ids never change" {
	same "$(wptok vocab -v builtin --list | cksum)" '851548654 211953'
}

@test "falling back to the built-in vocabulary is announced, even with -q" {
	WPTOK_VOCAB='' gives 'Hello, world!\n' '2 13115 97 16 8556 5 3' -q -F ids
	has "$err" 'fit no pretrained model'
	gives 'Hello, world!\n' '2 13115 97 16 8556 5 3' -v builtin -F ids
	same "$err" ''
}

@test "train fills the size exactly: special tokens, printable ASCII, then what it learned" {
	mixed_text 500 >text
	wptok train --size 150 text >v.txt
	same "$(sort -u v.txt | wc -l) $(wc -l <v.txt) $(head -n 6 v.txt | xargs)" '150 150 [PAD] [UNK] [CLS] [SEP] [MASK] !'
	gives 'Unbelievable 9%~ zq\n' 'unbelievable 9 % ~ z ##q' -v v.txt --no-special -F tokens
	wptok stats -v v.txt --max-unknown 0 text
}

@test "train spends its entries on what greedy matching uses" {
	gives 'abcdef abcdef abcdef ghijkl ghijkl\n' '' train --size 111 -o v.txt
	same "$(tail -n 2 v.txt | xargs)" 'abcdef ghijkl'
}

@test "train gives the same bytes on any thread count" {
	mixed_text 3000 >text
	for args in '--size 200' '-c word-lm'; do
		read -ra args <<<"$args"
		WPTOK_BATCH_BYTES=200 wptok train -j5 "${args[@]}" text | cmp - <(wptok train -j1 "${args[@]}" text)
	done
}

@test "train keeps within the size, and says when the corpus is too small or too rich" {
	gives 'Ab\n' '' train --size 500 --cased -o v.txt
	has "$err" 'the vocabulary has 162 entries, not 500'
	same "$(tail -n 1 v.txt)" Ab
	gives '東 京 京 语 语 语\n' '' train --size 111 -o v.txt
	has "$err" '1 rarer ones are left out'
	same "$(tail -n 2 v.txt | xargs)" '语 京'
	gives 'ab ab cd é\n' '' train --size 500 --min-count 2 -o v.txt
	same "$(tail -n 2 v.txt | xargs)" '##z ab'
	fails 2 'must be at least 109' '' train --size 100
	fails 2 'needs --size' '' train
	fails 1 'no words' '\n' train --size 500
}

@test "a trained vocabulary follows the profile" {
	gives 'b A, <unk>\nA, c b b\n' '</s>/<unk>/b/A,/c' train -c word-lm
	cp ../stdout words.txt
	gives 'c A, x\n' '5 4 2 1' -c word-lm -v words.txt -F ids
	gives 'c b A A b\n' '</s>/<unk>/b/A' train -c word-lm --size 4
	gives 'kites kites\n' '' train -c tfjs --size 110 -o v.txt
	gives 'Kites ok\n' '▁kites ▁o k' -c tfjs -v v.txt -F tokens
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

@test "stats counts records, words, lengths and unknown words" {
	gives 'kites one\n\n☃ x ☃ two\n' '{"records":3,"words":6,"tokens":13,"tokens_per_word":1.16667,"unknown":3,'\
'"unknown_rate":0.428571,"min":2,"p50":5,"p90":6,"p95":6,"p99":6,"max":6,"cut":{"64":0,"128":0,"256":0,"512":0,"5":0.333333},'\
'"histogram":[{"min":2,"max":3,"records":1},{"min":4,"max":6,"records":2}],'\
'"unknown_words":[{"word":"☃","count":2},{"word":"x","count":1}],"unknown_words_exact":true,"model":"'"$WPTOK_VOCAB"'","chars":18,"chars_per_token":2.57143,"unknown_chars":0.166667}' stats --json -n 5
	feed '' stats
	has "$code $out" '0 records          0'
}

@test "stats fits a screen, and shows control characters" {
	{ mixed_text 500 && printf 'x\e[2J\n%.0s' {1..900} && yes one | head -n 100000 | xargs -s 900000; } >text
	feed '' stats -c android text
	has "$out" 'x\x1b (900)'
	has "$out" 'max 100000'
	has "$out" '█'
	[ "$(wc -l <../stdout)" -le 24 ]
	has "$(wptok stats -n 9999 text)" '9999: <0.1%'
}

@test "stats rounds a very long record's percentile up, by under 0.1%" {
	for words in 70000 70000 200000; do yes one | head -n $words | paste -sd' ' -; done >text
	p50=$(wptok stats --json --no-special text | sed -E 's/.*"p50":([0-9]+).*/\1/')
	[ "$p50" -ge 70000 ]
	[ "$p50" -lt 70070 ]
}

@test "train learns nothing from words that are too long to match" {
	gives "$(printf 'ab%.0s' {1..60}) cd\n" '' train --size 500 -o v.txt
	same "$(tail -n 2 v.txt | xargs)" '##z cd'
}

@test "stats forgets rare unknown words, alike on any thread count" {
	seq 250000 | sed 's/$/ xx/' >text
	feed '' stats --json -j1 text
	has "$out" '"unknown_words":[{"word":"xx","count":250000}'
	has "$out" '"unknown_words_exact":false'
	WPTOK_BATCH_BYTES=5000 gives '' "$out" stats --json -j3 text
}

@test "--max-unknown exits 1 above the rate, after the report" {
	fails 1 'above --max-unknown 20%' 'a a a x\n' stats --max-unknown 20%
	has "$out" '25.000%'
	feed 'a a a x\n' stats --max-unknown 0.25
	same "$code" 0
	fails 2 'takes a share' '' stats --max-unknown 5
}

# chunks INPUT EXPECTED ARG...: the chunks' texts, with / between them.
chunks() {
	feed "$1" chunk --no-special "${@:3}"
	same "$(sed -E 's/.*"text":"(.*)"}/\1/' ../stdout | paste -sd/ -)" "$2"
}

@test "a chunk has its place, its length and the original text" {
	gives 'k,t\n7, é "one" two \n8, \n' '{"k":"7","record":0,"chunk":0,"start":1,"end":8,"length":6,"text":"é \"one\""}/'\
'{"k":"7","record":0,"chunk":1,"start":9,"end":12,"length":3,"text":"two"}' chunk -n 6 -i csv --text t --keep k
	same "$err" 'wptok: 1 blank record gave no chunk'
	fails 2 'needs -n' '' chunk
	fails 2 '--overlap must be less' '' chunk -n 4 --overlap 2
}

@test "chunks end at a paragraph, a sentence, a word, or inside one that is too long" {
	chunks 'a a a a\n\nb. b b\0' 'a a a a/b. b b' -z -n 6
	chunks 'a a a." b b b\n' 'a a a.\"/b b b' -n 6
	chunks 'a. b b b b b b\n' 'a. b b b b/b b' -n 6
	chunks '東東東。京京京\n' '東東東。/京京京' -n 6
	chunks 'a a unbelievable\n' 'a a/unbelievable' -n 4
	chunks 'b aaaaa\n' 'b/aaa/aa' -n 3
	chunks 'one two six ten red\n' 'one two six/six ten red' -n 3 --overlap 1
	chunks 'a b unbelievable\n' 'a b/unbelievable' -n 3 --overlap 2
	fails 1 'raise -n' '뷁\n' chunk -v builtin -n 3
}

@test "chunks of random texts fit their budget and lose nothing" {
	skip_if_checking_threads
	"$BUILD/tests/unit/test_chunks"
}

@test "pretty marks the pieces on the text, and shows control characters" {
	gives 'Kites, ☃\e[ one\n' '[CLS] Kite·s│, ⟦☃⟧\x1b│[ one [SEP] [PAD]×2' -f pretty -n 10
	gives 'one two six\ta\n' '[CLS] …two six [SEP] a [SEP]' -f pretty -p -n 6 --truncate-side left
}

@test "pretty has colour on a terminal, unless NO_COLOR is set" {
	run -0 on_terminal 'echo x | wptok -f pretty'
	has "$output" $'\e[1;31mx\e[0m'
	run -0 on_terminal 'echo x | NO_COLOR=1 wptok -f pretty'
	same "$output" $'[CLS] ⟦x⟧ [SEP]\r'
}

@test "train names the settings that its vocabulary needs" {
	feed 'für Müller\n' train --keep-accents --unk-token '<u>' --size 120
	has "$err" 'use this one with --keep-accents --unk-token <u>'
}

@test "chunks of code, logs and lists are whole lines, with their indentation" {
	chunks '  a b\n    b a\n\ta a a\0' '  a b\n    b a/\ta a a' -z -n 6
	chunks '- a\n- a. b b\n- a\0' '- a/- a. b b/- a' -z -n 6
	chunks '1 a\n2 b\n 3 a\n4 b b\0' '1 a\n2 b\n 3 a/ 3 a\n4 b b' -z -n 6 --overlap 3
	chunks 'a a a a\nb b b\0' 'a a a a/b b b' -z -n 6
	# In wrapped prose, a sentence is still the better cut.
	chunks 'a a\nb a. b\na b\0' 'a a\nb a./b\na b' -z -n 7
	chunks 'a b\na a. b\na b\0' 'a b\na a. b/a b' -z -n 7
	# Comments are no headings.
	chunks 'a\n  # a a\n  # b b\0' 'a\n  # a a/  # b b' -z -n 6
	chunks 'a\n# a a\n# b b\nb\0' 'a\n# a a/# b b\nb' -z -n 6
	chunks 'a a.\n\n  b.\n\n  a.\0' 'a a.\n\n  b./  b.\n\n  a.' -z -n 5 --overlap 2
	chunks '  a b\n' 'a b' -n 6
}

@test "indentation gives way to a word that would not fit beside it" {
	answers roberta >m.json
	chunks 'red\n                    red\0' 'red/red' -v m.json -z -n 4
}

@test "a run of letters is cut only if it alone is too long" {
	answers unigram >m.json
	for word in kites unable; do
		length=$(echo "$word" | wptok -v m.json --no-special -F length)
		feed "red,$word,red\n" chunk -v m.json --no-special -n $((length + 2))
		has "$out" "$word"
	done
	chunks '東東,京京京京\n' '東東,/京京京京' -n 6
	chunks '東東東東京京京\n' '東東東東/東京京京' -n 4 --overlap 1
}

@test "train stops before it strips marks that are part of the spelling" {
	for text in 'बच्चे घर में' 'ที่นี่' 'がぎぐ'; do
		fails 1 'use --keep-accents' "$text\n" train --size 300 -o vocab.txt
		fails 1 'use --keep-accents' "$text\n" train --size 300 --uncased
		wptok train -q --size 300 --keep-accents -o vocab.txt <<<"$text"
		same "$(wptok -v vocab.txt <<<"$text" | wptok decode -v vocab.txt)" "$text"
		wptok train -q --size 300 --strip-accents <<<"$text" >stripped.txt
		rm vocab.txt
	done
	{ echo 'café שָׁלוֹם में' && yes 'one two' | head -n 900; } | wptok train -q --size 300 >vocab.txt
	gives 'Café\n' cafe -v vocab.txt --no-special -F tokens
}

@test "what train wrote is read back in its own case, however few capitals it has" {
	{ echo 'The The' && echo {a..z}{a..z}{a,e} {a..z}{a..z}{a,e}; } >corpus
	wptok train -q --cased --size 1500 -o cased.txt corpus
	gives 'The\n' The -v cased.txt --no-special -F tokens
	fails 1 'would be read back as uncased, which the model is not' 'ones ones\n' train --cased --add 1 -v <(printf '%s\n' '[UNK]' '[CLS]' '[SEP]' one '##s')
}


@test "train writes no vocab.txt that a config beside it would misread" {
	mkdir m && echo '{"model_type": "bert"}' >m/config.json
	fails 1 'would have the vocab.txt read as uncased' 'Red\n' train --size 200 --cased -o m/vocab.txt
	gives 'Red\n' '' train --size 200 -o m/vocab.txt
	echo '{"do_lower_case": false}' >m/tokenizer_config.json
	fails 1 'would have the vocab.txt read as cased' 'Red\n' train --size 200 -o m/vocab.txt
}
