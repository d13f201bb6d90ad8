#!/usr/bin/env bats
# SentencePiece's .model files, and the classes of language models.  answers.bats checks their ids.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# folder MODEL FILE CONFIG: make m/, with one of the made-up models as that file.
folder() {
	rm -rf m && mkdir m
	answers "$1" >"m/$2"
	echo "$3" >m/tokenizer_config.json
}

@test "a .model file has no template, a word at each run of marks, and the same offsets on both paths" {
	for model in t5.model llama.model; do
		answers $model >whole && mv whole $model
		feed 'red  the\n' -v $model -F words
		same "${out::1} ${out: -1}" '0 1'
		mixed_text 300 >text
		cmp <(wptok -v $model -F ids,words,offsets text) <(WPTOK_SIMD=plain wptok -v $model -F ids,words,offsets text)
		feed '<s>\n' -v $model -F ids
		[[ " $out " != *' 1 '* ]]
	done
	gives '😀\n' '0:1 0:1 0:1 0:1 0:1' -v llama.model -F offsets
	gives '' '' chunk -v llama.model -n 9
	fails 2 'cannot state a SentencePiece model exactly' '' vocab -v llama.model --export
}

@test "a damaged .model file is an error, wherever it is cut" {
	answers llama.model >whole.model
	for size in 20 1000 1001 1002 1003 $(($(wc -c <whole.model) - 8)); do
		head -c "$size" whole.model >cut.model
		fails 1 'cut.model: this SentencePiece model is damaged' '' -v cut.model
	done
}

@test "a class gives a .model file its template, tokens and padding" {
	folder llama.model tokenizer.model '{"tokenizer_class": "LlamaTokenizer", "pad_token": "<unk>", "add_eos_token": true}'
	gives '\t\n' '0 0 1 2 1 2|0 0 0 0 1 1' -v m -p -n 6 -F ids,segments
	folder t5.model spiece.model '{"tokenizer_class": "T5Tokenizer", "extra_ids": 2}'
	size=$(wptok vocab -v m/spiece.model --list | wc -l)
	gives '<extra_id_0><extra_id_1>\t\n' "$((size + 1)) $size 2 2|0 0 0 0" -v m -p -F ids,segments
	folder t5.model spm.model '{"tokenizer_class": "DebertaV2Tokenizer", "do_lower_case": true}'
	gives 'RED\n' "[CLS] $(wptok -v m/spm.model -F tokens <<<red) [SEP]" -v m -F tokens
	folder t5.model spiece.model '{"tokenizer_class": "AlbertTokenizer"}'
	gives 'RÉD\n' "[CLS] $(wptok -v m/spiece.model -F tokens <<<red) [SEP]" -v m -F tokens
	folder t5.model spiece.model '{"tokenizer_class": "MadeUpTokenizer"}'
	fails 1 'for the ids of the sentencepiece library, name that file' '' -v m
}

@test "XLM-R and CamemBERT shift the ids" {
	for shift in 'XLMRoberta 1 0 2' 'Camembert 4 5 6'; do
		read -r class by first last <<<"$shift"
		folder t5.model sentencepiece.bpe.model "{\"tokenizer_class\": \"${class}Tokenizer\"}"
		shifted=$(wptok -v m/*.model -F ids <<<'red😀' | awk -v by="$by" '{ for (i = 1; i <= NF; i++) $i = $i ? $i + by : 3 } 1')
		gives 'red😀\n' "$first $shifted $last" -v m -F ids
	done
}

@test "without legacy, no mark follows a special token" {
	folder llama.model tokenizer.model '{"tokenizer_class": "LlamaTokenizer"}'
	gives '<s>😀\n' '<s> <s> ▁ <0xF0> <0x9F> <0x98> <0x80>' -v m -F tokens --as-is
	folder llama.model tokenizer.model '{"tokenizer_class": "LlamaTokenizer", "legacy": false}'
	gives '<s>😀\n' '<s> <s> <0xF0> <0x9F> <0x98> <0x80>' -v m -F tokens --as-is
}

@test "tokenizer.json decides against add_eos_token, with advice that works" {
	folder mistral tokenizer.json '{"tokenizer_class": "LlamaTokenizer", "add_bos_token": true, "add_eos_token": true}'
	gives '\n' '' -v m -F ids
	has "$err" "put 'template: \"<s> A </s>\"' in a file for -c"
	echo 'template: "<s> A </s>"' >c.yaml
	gives '\n' '1 2' -v m -c c.yaml -F ids
}

@test "Qwen and CLIP have their recipes without a tokenizer.json" {
	mixed_text 50 | sed "s/x9/I'LL 123/" >text
	for pair in 'qwen Qwen2' 'clip CLIP'; do
		folder "${pair% *}" ../t.json "{\"tokenizer_class\": \"${pair#* }Tokenizer\", \"unk_token\": \"<unk>\"}"
		jq .model.vocab t.json >m/vocab.json
		jq -r '.model.merges[] | join(" ")' t.json >m/merges.txt
		cmp <(wptok -v m --no-special -F ids,offsets text) <(wptok -v t.json -F ids,offsets text)
	done
}

@test "fetch takes a .model file only where there is no tokenizer.json" {
	start_hub
	folder t5.model spiece.model '{"tokenizer_class": "T5Tokenizer"}'
	mkdir -p ../hub/acme/{bare,both} && cp -r m ../hub/acme/bare/main && cp -r m ../hub/acme/both/main
	answers unigram >../hub/acme/both/main/tokenizer.json
	wptok fetch acme/bare -o bare && wptok fetch acme/both -o both
	same "$(echo bare/* both/*)" 'bare/spiece.model bare/tokenizer_config.json both/tokenizer.json both/tokenizer_config.json'
}

@test "chunk cuts at spaces where the whole text is one word" {
	answers mistral >t.json
	yes 'the red kites' | head -n 30 | tr '\n' ' ' | wptok chunk -v t.json -n 11 | jq -r .text | tr ' ' '\n' | sort -u >words
	same "$(xargs <words)" 'kites red the'
}
