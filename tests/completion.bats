#!/usr/bin/env bats
# Shell completions.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "bash completes commands, their options and choices" {
	completions() {
		# shellcheck disable=SC2016
		bash -c 'eval "$(wptok --completion bash)"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
			_wptok wptok "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' bash wptok "$@"
	}
	same "$(completions st)" stats
	same "$(completions train --m)" '--max-record-bytes --min-count'
	same "$(completions -i c)" 'csv conll conllu'
}

@test "fish does too" {
	command -v fish || skip 'no fish'
	wptok --completion fish >script
	same "$(fish -c 'source script; complete -C "wptok train --si"; complete -C "wptok --pad-side l"' | cut -f1)" $'--size\nleft'
}

@test "zsh is given each command's options" {
	command -v zsh || skip 'no zsh'
	wptok --completion zsh >script
	# shellcheck disable=SC2016
	run -0 zsh -fc '_arguments() { print -rl -- "$@" }; words=(wptok train); CURRENT=3; () { source ./script }'
	has "$output" '--size=[how many entries to learn]:value:'
	has "$output" '--unk-token=[in place of \[UNK\]]'
}
