#!/usr/bin/env bats
# Each option has an effect, or is refused.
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

@test "a token that the vocabulary lacks is an error, even where none is needed" {
	fails 1 'the vocabulary has no nosuch; name another with --pad-token' 'red\n' --pad-token nosuch
}

@test "an option that the command does not use is refused" {
	for job in 'decode --split-special' 'decode --prefix-space' 'decode --unk-token=a' 'words --no-special' 'count --no-special'; do
		fails 2 'is not an option of' '' "${job% *}" "${job#* }"
	done
	echo one >bare.txt
	gives '0\n' one decode -v bare.txt --no-special
	echo '[UNK]' >>bare.txt
	gives 'one two\n' 2 count -v bare.txt
	fails 2 'needs a unit here' '' words --offsets
	fails 2 'needs a unit here' '' chunk -n 9 --offsets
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
