#!/usr/bin/env bats
# Each option has an effect, or is refused, or gets a note.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "every option changes something in every command that takes it" {
	python3 "$ROOT/tests/tools/walk_options.py"
}

@test "--cls-token and --sep-token need a place in the template, and the advice makes one" {
	tokenizer_json '"post_processor": null' >t.json
	fails 2 'template: "A [SEP]"' 'red\n' -v t.json --sep-token .
	fails 2 'template: "[CLS] A"' 'red\n' -v t.json --cls-token .
	echo 'template: "A [SEP]"' >t.yaml
	gives 'red\nreds\n' '3 6 3 4 6' -v t.json -c t.yaml --sep-token . --pack -n 9 --no-pad -F ids
}

@test "a token that the vocabulary lacks gets a note, even where none is needed" {
	gives 'red\n' '2 24 3' --pad-token nosuch -F ids
	has "$err" '--pad-token has no effect, since the vocabulary has no nosuch'
}

@test "--completion honours -o, and takes nothing else" {
	wptok --completion fish -o script
	cmp script <(wptok --completion fish)
	fails 2 'cannot be used with --completion' '' --completion fish -n 3
	fails 2 'reads no file' '' --completion fish script
}

@test "options and operands mix in any order, whatever the C library" {
	echo six >./-F
	POSIXLY_CORRECT=1 gives 'one\n' '2 14 3' - -F ids
	gives 'one\n' '2 14 3 0/2 19 3 0' -qn4 - --fields ids -- -F
	gives 'one\n' '2 45 45 14 3' --prefix -- -Fids --no_pad --max_length=9
	fails 2 '-n (--max-length) needs a value' '' -qn
	fails 2 '--json takes no value' '' --json=
	fails 2 'unknown option -x' '' -qx
	fails 2 'unknown option --max-len;' '' --max-len=3
}
