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

@test "options that cannot work" {
	while IFS='|' read -r line message; do
		read -ra args <<<"$line"
		fails 2 "$message" '' "${args[@]}"
	done <<-'EOF'
		-i csv --text a, |has an empty column name
		-i csv --text a --keep b,b|names b twice
		--unk-token=|--unk-token needs a value
		-c classic -c android|a file's config key can name another
		--float-labels|needs --label
		-f pretty -n 4 --pack|has no place in -f pretty
		-i conll --label 2 --labels a,,b|has an empty name after the first 1
		-i conll --label 2 --align bio|bio needs --labels with names
		-i csv --text 1 --label 2 --align all|needs a label for each word
		stats --max-unknown many|takes a share
		words -f npy|takes only tsv or json
		fetch a b|takes one model's name
	EOF
	fails 2 'is not valid UTF-8' '' --unk-token $'\xff'
	WPTOK_BATCH_BYTES=0 fails 2 'WPTOK_BATCH_BYTES takes a whole number' ''
	HOME='' fails 1 'neither XDG_DATA_HOME nor HOME is set' '' fetch a/b
}

@test "bad usage exits 2, with one line" {
	fails 2 'unknown option --max;' '' --max 4
	fails 2 'unknown option --quie;' '' --quie
	fails 2 'unknown option -Y' '' -qY
	fails 2 '-n (--max-length) needs a value' '' -n
	fails 2 '--json takes no value' '' --json=1
	fails 2 'whole number from 1' '' -n -3
	fails 2 'cannot hold the 3 special tokens' '' -n 2 --pair
	fails 2 'takes right|left' '' -n 4 --pad-side up
	fails 2 'has no "id"; choose from ids, mask' '' -F id
	fails 2 'names ids twice' '' -F ids,ids
	fails 2 'given twice' '' -F ids -F mask
}

@test "options that contradict each other, or have no effect, are bad usage" {
	fails 2 '--cased cannot be used with --uncased' '' --cased --uncased
	fails 2 '--json cannot be used with --format' '' --json -f tsv
	fails 2 '--no-pad needs -n' '' --no-pad
	fails 2 'cannot be used with --pad-side' '' -n 4 --no-pad --pad-side left
	fails 2 'needs a pair' '' -n 4 --truncate second
	fails 2 'no effect' '' -n 4 --truncate error --truncate-side left
	fails 2 'is for -f tsv' '' --json --print-header
}

@test "options may follow files, and _ stands for -" {
	echo one >encode
	echo two >-n
	gives '' '2 14 3 0/2 15 3 0' encode encode --max_length=4 -Fids -- -n
}

@test "--help and --version go to standard output" {
	feed '' --help
	has "$code $out" '0 usage: wptok'
	has "$out" Examples:
	WPTOK_SIMD=portable feed '' --version
	has "$out" 'kernel portable'
	WPTOK_SIMD=abacus fails 2 'no kernel "abacus"' ''
}

@test "a message cannot carry control characters to the terminal" {
	fails 1 'a\x1b[2J\nb: No such file' '' $'a\e[2J\nb'
	fails 1 'a\xff\u009bb: No such file' '' $'a\xff\xc2\x9bb'
}

@test "each command's help fits two screens" {
	for command in '' decode count chunk words stats train vocab fetch; do
		wptok $command --help >help
		[ "$(wc -l <help)" -le 72 ]
		run -1 grep '.\{81\}' help
	done
}

@test "--model and -f jsonl are other tools' names" {
	printf '[UNK]\nred\n' >other.txt
	gives 'red\n' '{"input_ids":[1]}' --model other.txt --no-special -F ids -f jsonl
	printf 'model: other.txt\nformat: jsonl\n' >settings.yaml
	gives 'red\n' '{"input_ids":[1]}' -c settings.yaml --no-special -F ids --json
	gives 'red\n' '{"text":"red"}' words -F text -f jsonl
}
