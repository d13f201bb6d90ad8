#!/usr/bin/env bats
# --answer.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

QA=(-i jsonl --text 'q,c' --answer 'a.start.0,a.text.0' -F ids)

@test "an answer is placed in the windows that hold all of it" {
	record='{"q":"why","c":"é kites one","a":{"start":[3],"text":["ites"]}}\n'
	gives "$record" '2 37 3 1 27 3|0|0|0|0/2 37 3 27 28 3|0|1|3|4/2 37 3 28 14 3|0|2|0|0' "${QA[@]}" -n 6 --overlap 1
	same "$err" ''
	feed "$record" "${QA[@]}" -n 6 --overlap 0
	same "$err" 'wptok: 1 answer in no window'
	gives '{"q":"a","c":"b","a":{"start":[],"text":[]}}' '0 2 13 3 48 3|1|1' "${QA[@]}" -n 6 --pad-side left
	fails 1 'the answer "ites" is not at character 4' "${record/3/4}" "${QA[@]}"
	fails 2 'start with [CLS]' '' "${QA[@]}" --no-special
}

@test "a token that ends where the answer starts is no part of it" {
	gives '{"t":"red,blue","at":3,"a":","}\n' '2|2' -i jsonl --text t --answer at,a -F start,end
}

@test "an absent answer is no answer" {
	gives '{"t":"a b","s":0,"x":"a"}\n{"t":"a b"}\n' '1|1/0|0' -i jsonl --text t --answer s,x -F start
	same "$err" ''
}
