#!/usr/bin/env bats
# Each allocation, read, write and thread creation fails in turn: the output is right, or the old file stays.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/../helper.bash"

# Or a model's file would not be read once it is two seconds old.
# shellcheck disable=SC2034 # setup reads it
TEST_CACHE=off

faulty() {
	[ -x "$BUILD/wptok-faulty" ] || skip 'this linker has no --wrap'
	FAULT=$1 FAULT_MARK=../fired WPTOK_BATCH_BYTES=2000 "$BUILD/wptok-faulty" "${@:2}"
}

# survives ARG...: fail each allocation, read, write and thread creation in turn.
survives() {
	wptok "$@" -q -o ../expected
	faulty grudging:0 "$@" -q -o out
	cmp out ../expected
	for kind in alloc read write thread; do
		for ((n = 1; ; n++)); do
			echo old >out
			code=0
			faulty $kind:$n "$@" -q -o out 2>../stderr || code=$?
			mapfile -t lines <../stderr
			if [ $code = 0 ]; then
				cmp out ../expected && same "${#lines[@]}" 0
			else
				same "$code ${#lines[@]} ${lines[0]:0:6} $(<out)" '1 1 wptok: old'
			fi || { echo "at $kind:$n: ${lines[*]}" && return 1; }
			[ -e ../fired ] || break
			rm ../fired
		done
		[ $n -gt 1 ] || [ $kind = thread ]
	done
	same "$(compgen -G '.wptok-*')" ''
}

@test "encode survives every fault" {
	mixed_text 120 >text
	survives -j3 --offsets -F ids,tokens text
	survives -j1 --pack -n 9 -f npy text
	survives -j1 -f arrow text
}

@test "reading tables survives every fault" {
	printf 'Title\nt,k,l\n"caf\xe9 ""a""",x,1.5\n' >a.csv
	echo '{"t": ["kites", "\u00e9"], "k": [1], "l": ["B-x", "O"]}' >a.jsonl
	printf 'a \xff\n' >a.conll
	survives a.csv --encoding latin1 --text t --keep k --label l --float-labels
	survives a.jsonl --text t --keep k --label l --labels O,B-x,I-x --align bio -n 4 --overlap 1
	survives -i conll a.conll --keep 2 --invalid replace --json
}

@test "loading models survives every fault" {
	model=$HOME/.local/share/wptok/models--acme--tiny
	mkdir -p "$model"
	cp "$WPTOK_VOCAB" "$model/vocab.txt"
	echo '{"cls_token": "one"}' >"$model/tokenizer_config.json"
	echo '{"caf\u00e9s": 99}' >"$model/added_tokens.json"
	tokenizer_json '"added_tokens": ["\u00e9"]' >t.json
	printf 'config: tfjs\nvocab: t.json\nfields: [tokens]\n' >c.yaml
	echo 'Cafés ﬁ á̖' >text
	survives -v tiny text
	survives -c c.yaml text
	survives vocab -v t.json --export
}

@test "the other commands survive every fault" {
	echo 'Kites fly. ΟΔΟΣ, www.a.org ☃' | tee stop >text
	echo 2 27 28 9 3 >ids
	survives decode ids
	survives chunk -n 5 --overlap 1 text
	survives words --stop-words stop text
	survives stats text
	survives train --size 130 text
	survives train -c word-lm text
	survives -f pretty text
}

@test "rows for language models survive every fault" {
	mixed_text 40 | jq -Rc '{q: .[:9], a: .[9:], n: length}' >a.jsonl
	gzip -k a.jsonl
	survives -j2 a.jsonl.gz a.jsonl.gz --text a --prefix '{q}' --lm-labels --pack=whole -n 20 -F ids,positions -f arrow
	survives -j1 a.jsonl --text a --lm-labels --pack=stream -n 20
	survives -j1 a.jsonl --text a --target q --keep n --types n=float -F positions --json
}

@test "each family's batched split survives every fault" {
	mixed_text 30 >text
	for model in qwen mistral unigram; do
		answers $model >t.json
		survives -j1 -v t.json --offsets text
	done
}

@test "conversations survive every fault" {
	printf '%s' '{% for m in messages %}[CLS] {{ m.role }} {{ m.content }} [SEP]{{ "." if loop.index == 4 }}{% endfor %}' \
		'{{ "[CLS] assistant" if add_generation_prompt }}' >t.jinja
	mixed_text 12 | jq -Rc '{m: [{from: "human", value: "a\n"}, {from: "gpt", value: .}]} | ., (.m += .m)' >a.jsonl
	survives -j1 a.jsonl --chat m --chat-template t.jinja --lm-labels
}

@test "the cache, a .model file and BPE's tables survive every fault" {
	seq 3000 | tr 0-9 a-j | sed 's/^/the 東red/' | xargs -n 300 >text
	answers t5.model >unigram && answers qwen >bpe && sleep 2.1
	for model in unigram bpe; do
		survives -j1 -v ./$model -F ids text
		WPTOK_CACHE=$PWD/../cache survives -j1 -v ./$model -F ids text
	done
}

@test "whole records and stored ids survive every fault" {
	printf 'a,t,\n"x""",red,\n1,one\n' >a.csv
	printf '{"t":"red","\\u00e9":[1],"n":1}\n{"n":2,"t":"one"}\n' >a.jsonl
	printf 'red A\n' >a.conll
	wptok -f bin a.conll -i lines >ids
	survives a.csv --text t --keep '*' --print-header
	survives a.jsonl --text t --keep '*' --types n=int -f arrow
	survives words -i conll a.conll --keep '*' --json
	survives decode -i bin ids
}

@test "training BPE survives every fault" {
	answers qwen >t.json
	echo 'Kites fly, and kites fall.' >text
	survives train -v t.json --size 280 --add-token '<e>' text
	survives train -v t.json --add 5 text
}

@test "an indexed dataset is whole, or both old files stay" {
	mixed_text 120 >text
	wptok -f megatron -o ../expected text
	for kind in alloc read write; do
		for ((n = 1; ; n++)); do
			echo old | tee out.bin >out.idx
			if faulty $kind:$n -j2 -f megatron -o out text; then
				cmp out.bin ../expected.bin && cmp out.idx ../expected.idx
			else
				same "$(cat out.bin out.idx)" $'old\nold'
			fi
			same "$(compgen -G '.wptok-*')" ''
			[ -e ../fired ] || break
			rm ../fired
		done
		[ $n -gt 2 ]
	done
}
