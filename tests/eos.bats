#!/usr/bin/env bats
# --eos.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "--eos ends the template once, survives truncation, and stays under --no-special" {
	gives 'one two\n' '2 14 15 3 9' --eos --eos-token . -F ids
	gives 'one two\n' '2 14 15 3' --eos --eos-token '[SEP]' -F ids
	gives 'one two six\n\n' '14 15 9/9 0 0' "${GPT[@]}" -n 3 -F ids
	gives 'one\ttwo\n' '14 15 9|0 1 1|0 0 1' "${GPT[@]}" -p -F ids,segments,special
	gives '14 9\n' 'one' decode "${GPT[@]}"
	same "$(echo one two | wptok stats "${GPT[@]}" --json | jq .tokens)" 3
}

@test "the token of --eos is the folder's, pads where nothing else does, and is not made special" {
	mkdir m
	printf '%s\n' '[UNK]' '[CLS]' '[SEP]' red END >m/vocab.txt
	gives 'red END\n' '3 0 4 4' -v m/vocab.txt --uncased --no-special --eos --eos-token END -n 4 -F ids
	fails 1 'has no <pad>' '' -qv m/vocab.txt --eos --eos-token END -n 4 --pad-token '<pad>'
	fails 1 'states no eos_token; name one with --eos-token' '' -v m --eos
	fails 1 'has no STOP; name another with --eos-token' '' -v m --eos --eos-token STOP
	fails 2 'needs --eos' '' -v m --eos-token END
	echo '{"eos_token": "END"}' >m/tokenizer_config.json
	gives 'red\n' '1 3 2 4' -v m --eos -F ids
}
