#!/usr/bin/env bats
# Training byte-level BPE.  conformance/bpe_training.py compares it with Hugging Face's trainer.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

ADDED='"added_tokens": [{"content": "<mask>", "special": true, "lstrip": true}, {"content": "<s>", "special": true},
    {"content": "</s>", "special": true}, {"content": "<pad>", "special": true}, {"content": "<think>"}]'

# base: a folder with a chat template.
base() {
	mkdir base && roberta "$ADDED" >base/tokenizer.json
	echo '{"tokenizer_class": "PreTrainedTokenizerFast", "eos_token": "</s>", "turn_token": "<mask>",
	    "chat_template": "{% for m in messages %}{{ turn_token + m.content + eos_token }}{% endfor %}"}' >base/tokenizer_config.json
}

# letters SEED: words of three letters, in which pairs tie and overlap.
letters() {
	awk -v seed="$1" 'BEGIN {
		for (n = 0; n < 1500; n++) {
			seed = seed * 75 % 65537
			gap = seed % 31 == 0 ? "\n" : seed % 5 == 0 ? " " : ""
			printf "%s%s", gap, substr("aabc", 1 + int(seed / 7) % 4, 1)
		}
		print ""
	}'
}

@test "the ids and merges are those of a plain trainer, on any threads" {
	base
	for seed in 1 2 3 4; do
		letters $seed >corpus
		same "$(WPTOK_BATCH_BYTES=100 wptok train -q -j $seed -v base --size $((280 + 100 * (seed - 1) ** 2)) --add-token ab,'<x>' corpus |
			jq -c '.model | [.vocab, .merges]')" \
			"$(PYTHONUTF8=1 python3 "$ROOT/tests/tools/plain_bpe.py" $((280 + 100 * (seed - 1) ** 2)) '<s>' '<pad>' '</s>' '<mask>' ab '<x>' <corpus)"
	done
}

@test "a new folder has the model's steps, special tokens and templates" {
	base
	gives 'kite kite <mask>\n' '' train -v base --size 263 --add-token '<e>' -o new/
	has "$err" 'other added tokens follow the 263 entries, so there are 264 ids'
	gives '<think>\n' 263 -v new --no-special -F ids
	gives 'it <mask><e>é\n' '<s> it <mask> <e> Ã © </s> <pad>|0 261 3 4 132 107 2 1' -v new -n 8 -F tokens,ids
	gives '{"m":"it"}\n' '<mask> it </s>' -v new -i jsonl --chat m -F tokens
	gives '<mask>\n' '' train -v base --size 999 -o new.json
	has "$err" 'does not hold the chat template'
	has "$err" 'the vocabulary has 263 entries, not 999'
	same "$(jq -r '.model.merges[-1] | add' new.json)" mask
}

@test "--add goes on where training stopped, and says what it saved" {
	base
	letters 5 >corpus
	wptok train -q -v base --add-token '<think>' --size 280 -o small/ corpus
	wptok train -q -v base --add-token '<think>' --size 330 -o large/ corpus
	gives '' '' train -v small --add 50 -o extended/ corpus
	diff -r large extended
	before=$(wptok count -v small -i lines <corpus) after=$(wptok count -v large -i lines <corpus)
	has "$err" "50 new pieces saved $((before - after)) of the corpus's $before tokens"
	has "$err" 'embeddings to 330'
}

@test "--add changes no id, and makes no token that the model has" {
	base
	gives 'slow slow<think>\n' '' train -v base --add 9 --add-token '<e>' -o more/
	has "$err" 'there are 2 new pieces, not 9'
	same "$(wptok vocab -v more --list)" "$(wptok vocab -v base --list && printf '%s\n' '<e>' slow Ġslow)"
	gives 'slow<think><e> slow\n' '22 20 21 23' -v more --no-special -F ids
	roberta '"model": {"merges": ["l o"]}' >few.json
	gives 'low low oo\n' '' train -v few.json --add 9 -o more.json
	same "$(jq -c '.model.merges' more.json)" '[["l","o"],["Ġ","o"],["Ġ","lo"],["Ġo","o"]]'
}

@test "--min-count leaves out rare pairs" {
	base
	same "$(wptok train -q -v base --size 999 --min-count 2 <<<$'ab\nab\ncd' | jq -c .model.merges)" '[["a","b"]]'
}

@test "a long word takes no quadratic time, and makes no token that cannot be loaded" {
	base
	head -c 1000000 /dev/zero | tr '\0' a >run
	gives '' '' train -v base --size 272 -o ok.json run
	same "$(wptok count -v ok.json <run)" 246
	fails 1 'entry 273 would have more than 4096 bytes' '' train -v base --size 300 run
}

@test "what cannot be trained is refused before the corpus is read" {
	base
	unigram >unigram.json
	roberta '"model": {"end_of_word_suffix": "</w>"}' >suffix.json
	roberta '"pre_tokenizer": null' >chars.json
	roberta >plain.json
	fails 2 'uses to spell a byte' '' train -v base --size 300 --add-token é
	mkdir used && echo old >used/chat_template.jinja
	fails 2 "would take the place of the model's chat template" '' train -v base --size 300 -o used/
	fails 2 "would take the place of the model's chat template" '' vocab -v base --export -o used/
	fails 2 'a model that is Unigram' '' train -v unigram.json --size 300
	fails 2 'this model is BPE that is not byte-level' '' train -v chars.json --add 3
	fails 2 'a prefix or a suffix' '' train -v suffix.json --size 300
	fails 2 'the template has <s>, which is no special token' '' train -v plain.json --size 300
	fails 2 'must be at least 260' '' train -v base --size 259
	fails 2 'BPE may have 2097150 ids' '' train -v base --size 2097151
	fails 2 "cannot hold BPE's merges" '' train -v base --size 300 -o vocab.txt
	fails 2 'this run reads that file' '' train -v base --size 300 -o base/
	WPTOK_VOCAB=base feed 'red\n' train --size 200
	has "$out" '[UNK]'
}

@test "learning shows its progress" {
	base
	for options in '-v base --size 300' '--size 200'; do
		run -0 on_terminal "(echo one; sleep 1.1) | wptok train $options -o new/"
		has "$output" 'learning, '
	done
}

@test "a language model's folder asks for no segments" {
	roberta '"post_processor": null' >lm.json
	gives 'slow\n' '' train -v lm.json --add 1 -o new/
	same "$(jq -c .model_input_names new/tokenizer_config.json)" '["input_ids","attention_mask"]'
}
