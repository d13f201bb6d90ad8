#!/usr/bin/env bats
# OpenAI's encodings.  Their real files are in conformance/openai.py.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

STORE=../home/.local/share/wptok

# serve: a mock of OpenAI's host, which has a wrong file for cl100k_base, and no other.
serve() {
	start_hub
	export WPTOK_OPENAI_ENDPOINT=$HF_ENDPOINT/openai/files/resolve/main
	mkdir -p ../hub/openai/files/main
	printf 'IQ== 0\nIg== 1\n' >../hub/openai/files/main/cl100k_base.tiktoken
}

# model FOLDER ID: a model in which "red" has that id.
model() {
	mkdir -p "$1" && { seq "$2" && printf 'red\n[UNK]\n'; } >"$1/vocab.txt"
}

@test "the merges of a rank file give tiktoken's ids, whatever the ranks" {
	"$BUILD/tests/unit/test_ranks"
}

@test "the digest is that of sha256sum, at every length around a block's" {
	texts=()
	for length in 0 1 54 55 56 57 63 64 65 119 120 128 1000; do
		texts+=("$(seq 1000 | tr '\n' '\351' | head -c "$length")")
	done
	same "$("$BUILD/tests/unit/test_sha256" "${texts[@]}")" \
		"$(for text in "${texts[@]}"; do printf %s "$text" | sha256sum | cut -c 1-64; done)"
}

@test "a model's name stands for its encoding, and the hub's token is not sent" {
	serve
	export HF_TOKEN=sesame
	for pair in gpt-4o=o200k gpt-5.2-pro=o200k o3=o200k ft:gpt-4o-mini:acme::7=o200k o200k_base=o200k gpt-4=cl100k \
		gpt-4-turbo=cl100k ft:gpt-4:acme=cl100k text-embedding-3-small=cl100k code-davinci-002=p50k ada=r50k; do
		fails 1 "run: wptok fetch ${pair%=*}" '' -v "${pair%=*}"
		fails 1 "${pair#*=}_base: " '' fetch "${pair%=*}"
		same "$(tail -n 1 ../hub/log)" "/openai/files/resolve/main/${pair#*=}_base.tiktoken None"
	done
	fails 1 'missing, private or gated' '' fetch gpt-5-labs/model
	fails 1 'gone.tiktoken: No such file' '' -v gone.tiktoken
}

@test "a download that is not OpenAI's file leaves nothing" {
	serve
	fails 1 "cl100k_base: what came is not OpenAI's file" '' fetch gpt-4
	printf '\377\376' >../hub/openai/files/main/cl100k_base.tiktoken
	fails 1 "what came is not OpenAI's file" '' fetch gpt-4 -o new/folder
	fails 1 "o200k_base: ${HF_ENDPOINT#*//} answered HTTP 404" '' fetch gpt-4o
	same "$(ls -A . "$HOME" 2>/dev/null)" .:
}

@test "an encoding has no revision, and shares its folder with no model" {
	serve
	fails 2 '--revision is for a model on the hub' '' fetch gpt-4 --revision main
	model dir 1
	fails 1 'dir/vocab.txt is not part of cl100k_base' '' fetch gpt-4 -o dir
	mkdir other && answers t5.model >other/tokenizer.model
	fails 1 'other/tokenizer.model is not part of cl100k_base' '' fetch gpt-4 -o other
	WPTOK_OPENAI_ENDPOINT=http://ann:1/2@127.0.0.1 fails 2 'WPTOK_OPENAI_ENDPOINT has a /' '' fetch gpt-4
	[ ! -e ../hub/log ]
}

@test "a fetched model of that name comes first, and so does any whose name only starts like OpenAI's" {
	model $STORE/models--o200k_base 1
	gives 'red\n' 1 -v gpt-4o --no-special -F ids
	gives 'red\n' 1 -v gpt-5-distilled --no-special -F ids
	for name in gpt-4o gpt-5-distilled; do
		entry=$HOME/.cache/huggingface/hub/models--acme--$name
		mkdir -p "$entry/refs" && echo abc >"$entry/refs/main"
		model "$entry/snapshots/abc" 2 && echo '{"tokenizer_class": "BertTokenizer"}' >"$entry/snapshots/abc/tokenizer_config.json"
	done
	gives 'red\n' 1 -v gpt-4o --no-special -F ids
	gives 'red\n' 2 -v gpt-5-distilled --no-special -F ids
	rm -r "$HOME/.cache"
	model $STORE/models--acme--gpt-4o 3
	gives 'red\n' 3 -v gpt-4o --no-special -F ids
}

@test "any other rank file is refused" {
	printf 'IQ== 0\r\nIg== 1\r\n' | tee ranks.tiktoken >tokenizer.model
	fails 1 "none of OpenAI's four encodings" '' -v ranks.tiktoken
	fails 1 "none of OpenAI's four" '' -v .
	echo '{"tokenizer_class": "LlamaTokenizer"}' >tokenizer_config.json
	fails 1 'which the config beside it would split in its own way' '' -v .
}
