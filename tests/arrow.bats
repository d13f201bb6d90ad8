#!/usr/bin/env bats
# -f arrow.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "an Arrow stream has a schema, its values and an end, and keeps the rows before an error" {
	feed 'hello\n' -f arrow -F ids --dtype uint16
	same "$(od -An -tx1 -N 4 ../stdout | xargs)" 'ff ff ff ff'
	same "$(tail -c 24 ../stdout | od -An -tu2 | xargs)" '0 0 3 0 2 5 3 0 65535 65535 0 0'
	# The marker of a message that never comes makes readers fail.
	head -c -4 ../stdout >whole
	fails 1 'invalid UTF-8' 'hello\n\xff\nworld\n' -f arrow -F ids --dtype uint16
	cmp whole ../stdout
	fails 2 'takes only json or arrow' '' chunk -n 9 -f npy
}

@test "an Arrow stream that a signal ends stops inside a message" {
	mkfifo in
	wptok -f arrow in >out 3>&- &
	exec 5>in
	until [ -s out ]; do sleep 0.01; done
	kill -KILL $!
	same "$(tail -c 4 out | od -An -tx1 | xargs)" 'ff ff ff ff'
}

@test "Arrow holds what JSON does, nulls and all" {
	mixed_text 3000 | jq -Rc '{t: ., k: .[:3], y: length}' >in.jsonl
	for job in '--label y -F ids,mask,tokens,words,sequences,special,pieces,length,offsets' '-n 6 --overlap 1' 'chunk -n 9'; do
		read -ra job <<<"$job"
		cmp <(wptok "${job[@]}" in.jsonl --text t --keep k -f arrow | from_arrow | jq -c .) \
			<(wptok "${job[@]}" in.jsonl --text t --keep k --json | jq -c .)
	done
}
