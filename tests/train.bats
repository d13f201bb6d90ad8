#!/usr/bin/env bats
# wptok train.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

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

@test "train learns nothing from words that are too long to match" {
	gives "$(printf 'ab%.0s' {1..60}) cd\n" '' train --size 500 -o v.txt
	same "$(tail -n 2 v.txt | xargs)" '##z cd'
}

@test "train names the settings that its vocabulary needs" {
	feed 'für Müller\n' train --keep-accents --unk-token '<u>' --size 120
	has "$err" 'use this one with --keep-accents --unk-token <u>'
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

@test "--add-token reserves special tokens, and an extension may be a tokenizer.json" {
	gives 'red\n' '' train --size 200 --add-token '<e>,[MASK]' -o v.txt
	has "$err" 'use this one with --add-token <e>,[MASK]'
	same "$(sed -n 5,7p v.txt | xargs)" '[MASK] <e> !'
	quietly 'red\n' '' train --size 111 --add-token '<E>' -o new/
	gives 'Red<E>\n' '110 5' -v new --no-special -F ids
	for output in more/ more.json; do
		gives 'kitekite\n' '' train -v "$WPTOK_VOCAB" --add 1 --add-token '<e>' -o $output
		gives '<e>\n' 58 -v $output --no-special -F ids
	done
	fails 2 'with no line end' '' train --size 200 --add-token $'a\nb'
}
