#!/usr/bin/env bats
# The manual against the program.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# examples PAGE
examples() {
	start_hub
	mkdir -p ../hub/google-bert/bert-base-uncased/main
	# A stand-in: the built-in entries, with BERT's ids for those that the examples show.
	awk 'NR == FNR { at[$1] = $2; fixed[$2]; next }
	    !($0 in fixed) { for (n += 0; n in at; n++) print at[n]; print; n++ }' \
		"$ROOT/tests/data/examples/bert-ids.txt" "$ROOT/vocab/builtin.txt" \
		>../hub/google-bert/bert-base-uncased/main/vocab.txt
	# And for the others, made-up models with the ids and tokens that the examples name.
	enlarge='.added_tokens += [{content: ("<|im_end|>", "<|endoftext|>"), special: true}] |
	    .model.vocab |= if type == "object" then . + ([range(length; 50257) | {key: "#\(.)", value: .}] | from_entries) else . end'
	for pair in roberta:openai-community/gpt2 qwen:HuggingFaceTB/SmolLM2-135M-Instruct unigram:google-t5/t5-small; do
		mkdir -p "../hub/${pair#*:}/main"
		answers "${pair%:*}" | jq -c "$enlarge" >"../hub/${pair#*:}/main/tokenizer.json"
		echo '{"eos_token": "<|im_end|>", "pad_token": "<|im_end|>", "chat_template":
		    "{% for m in messages %}{{ m.role }} {{ m.content }}<|im_end|>{% endfor %}"}' >"../hub/${pair#*:}/main/tokenizer_config.json"
	done
	WPTOK_VOCAB='' MAKEFLAGS='' python3 "$ROOT/tests/tools/examples.py" "$1"
}

@test "the README's examples run" {
	examples "$ROOT/README.md"
}

@test "the vocabularies' examples run" {
	examples "$ROOT/vocab/README.md"
}

@test "the examples of --help run" {
	{
		printf '%s\n' '```console' '$ wptok fetch HuggingFaceTB/SmolLM2-135M-Instruct'
		for command in fetch encode decode count chunk words stats train vocab; do
			wptok $command --help | grep -E '^  (wptok|echo) '
		done | sed 's/MODEL/SmolLM2-135M-Instruct/g; s|.*|$ {&; } >/dev/null|'
		echo '```'
	} >../help.md
	examples ../help.md
}

@test "the examples in wptok(1) run" {
	examples "$ROOT/man/wptok.1"
}

@test "the examples in wptok(5) run" {
	examples "$ROOT/man/wptok.5"
}

@test "the recipes run" {
	examples "$ROOT/man/wptok-recipes.7"
}

@test "the manual has every option and every key" {
	count=0
	while read -r name; do
		grep -qE "(Fl -|It Cm )$name( |\$)" "$ROOT"/man/wptok.[15] || { echo "$name is missing" && return 1; }
		count=$((count + 1))
	done < <(sed -n 's/^\t\[OPT_[A-Z_]*\] = {"\([a-z-]*\)".*/\1/p' "$ROOT/src/cli/table.c")
	[ $count -gt 60 ]
}
