#!/usr/bin/env bats
# Compressed input.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "compressed files are read, with the format of the extension before" {
	for pair in gzip:gz zstd:zst xz:xz bzip2:bz2; do
		command -v "${pair%:*}" || continue
		printf 't\nhello\n' | "${pair%:*}" >"-a b.CSV.${pair#*:}"
		gives '' '2 5 3' --text t -F ids -- "-a b.CSV.${pair#*:}"
	done
	[ -e ./-a\ b.CSV.gz ]
}

@test "a cut archive or a missing program is an error, and -o writes nothing" {
	mixed_text 9000 | gzip | head -c 9000 >cut.gz
	fails 1 'cut.gz: gzip failed with status 1' '' cut.gz -o out
	[ ! -e out ]
	PATH=$PWD/../bin run -1 wptok cut.gz
	has "$output" 'cannot run gzip'
}

@test "no child outlives a signal or a closed pipe" {
	touch a.gz
	# shellcheck disable=SC2016
	stand_in gzip 'echo $$ >pid; trap "" PIPE TERM; while :; do echo hello 2>/dev/null; done'
	wptok a.gz | head -n 1
	run ! kill -0 "$(<pid)"
	rm pid
	wptok a.gz -o out 3>&- &
	until [ -s pid ]; do sleep 0.01; done
	kill $!
	ended_by TERM $!
	run ! kill -0 "$(<pid)"
	same "$(ls -A)" $'a.gz\npid'
}

@test "the decompressors of later shards start early, and the order stays" {
	for n in one two three; do echo $n >$n.gz; done
	# The first one finishes only after the last one has.
	# shellcheck disable=SC2016
	stand_in gzip 'read -r word; [ $word != one ] || until [ -e three.done ]; do sleep 0.01; done
	    echo $word; exec >&-; touch $word.done'
	same "$(timeout 20 wptok -j2 -Fids one.gz two.gz three.gz)" $'2 14 3\n2 15 3\n2 16 3'
	counters -j1 one.gz two.gz three.gz
	same "${early_shards?}" 0
}

@test "many shards give the rows of their text, and an error comes in its turn" {
	for n in $(seq 10 40); do mixed_text $((n * n * 3)) | gzip -1 >"$n.gz"; done
	gzip -dc ./*.gz | wptok -Fids,record >expected
	for threads in 2 32; do
		wptok -j$threads -Fids,record ./*.gz | cmp - expected
	done
	echo damaged >13.gz
	rm 14.gz
	feed '' -j4 -Fids,record {10..20}.gz
	has "$code $err" '1 wptok: 13.gz: gzip failed'
	head -n $(((100 + 121 + 144) * 3)) expected | cmp - ../stdout
}

@test "a signal ends the decompressors that started early" {
	touch a.gz b.gz c.gz
	# shellcheck disable=SC2016
	stand_in gzip 'echo $$ >>pids; trap "" PIPE TERM; while :; do sleep 0.1; done'
	touch pids
	wptok -j3 a.gz b.gz c.gz 3>&- &
	until (($(wc -l <pids) == 3)); do sleep 0.01; done
	kill $!
	ended_by TERM $!
	while read -r pid; do run ! kill -0 "$pid"; done <pids
}

@test "damage after the first stream of an archive is an error" {
	for pair in gzip:gz zstd:zst xz:xz bzip2:bz2; do
		command -v "${pair%:*}" || continue
		{ echo one | "${pair%:*}" && printf X && echo two | "${pair%:*}" | tail -c +2; } >"in.${pair#*:}"
		fails 1 "in.${pair#*:}: ${pair%:*} " '' "in.${pair#*:}" -o out
		[ ! -e out ]
	done
}

@test "options in the environment do not reach the programs" {
	command -v xz && command -v bzip2 || skip 'no xz or bzip2'
	{ echo one | xz && echo two | xz; } >in.xz
	{ echo one | bzip2 && echo junk; } >in.bz2
	XZ_OPT=--single-stream XZ_DEFAULTS=--single-stream gives '' '2 14 3/2 15 3' in.xz -F ids
	BZIP2=-q BZIP=-q fails 1 'trailing garbage' '' in.bz2
}
