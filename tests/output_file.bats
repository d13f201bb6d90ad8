#!/usr/bin/env bats
# -o FILE.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "-o appears complete or not at all, and keeps the old file's mode" {
	echo old >out
	chmod 640 out
	fails 1 'stdin:2' 'one\n\xff\n' -o out
	same "$(ls -A) $(<out)" 'out old'
	gives 'one\n' '' -o out -F ids
	same "$(find . -type f -perm 640) $(<out)" './out 2 14 3'
	fails 1 'nowhere/out: No such file' 'one\n' -o nowhere/out
}

@test "a signal leaves the old file, and nothing else" {
	mkfifo ../to
	exec 5<>../to
	echo old >out
	for signal in INT TERM; do
		# Job control, or the shell would have a background job ignore SIGINT.
		set -m
		wptok -o out ../to 3>&- &
		set +m
		until compgen -G '.wptok-*' >/dev/null; do sleep 0.01; done
		kill -$signal $!
		ended_by $signal $!
		same "$(ls -A) $(<out)" 'out old'
	done
}

@test "under nohup, a hang-up does not end the run" {
	mkfifo ../to
	exec 5<>../to
	nohup wptok -o out <../to 3>&- 5>&- &
	until compgen -G '.wptok-*' >/dev/null; do sleep 0.01; done
	echo one >&5
	kill -HUP $!
	exec 5>&-
	wait $!
	same "$(<out)" "$(echo one | wptok)"
}

@test "-o refuses every file that the run reads" {
	mkdir model && cp "$WPTOK_VOCAB" model/vocab.txt
	echo '{}' >model/tokenizer_config.json
	echo 'cased: true' >c.yaml
	echo O >list
	before=$(cat model/* c.yaml list | cksum)
	fails 2 'this run reads that file' '' -v model/vocab.txt -o model/vocab.txt
	fails 2 'this run reads that file' '' -v model -o model/tokenizer_config.json
	fails 2 'this run reads that file' '' train --size 200 -c c.yaml -o c.yaml
	fails 2 'this run reads that file' '' -i conll --label 2 --labels @list -o list
	fails 2 'this run reads that file' '' words --stop-words list -o list
	fails 2 'this run reads that file' '' vocab -v model --list -o model/vocab.txt
	run -2 bash -c 'wptok vocab -v model --list >>model/vocab.txt'
	same "$(cat model/* c.yaml list | cksum)" "$before"
}

@test "-o writes through a descriptor, however it is named" {
	echo old >log
	ln -s /dev/fd/5 link
	# shellcheck disable=SC2129
	echo one | wptok -F ids -o /dev/fd/5 5>>log
	echo two | wptok -F ids -o link 5>>log
	echo six | wptok -F ids -o /dev/stderr 2>>log
	same "$(<log)" $'old\n2 14 3\n2 15 3\n2 19 3'
	echo one | wptok -n 3 -f npy -o a.npy
	echo one | wptok -n 3 -f npy -o /dev/fd/5 5>b.npy
	cmp a.npy b.npy
	fails 1 '/dev/fd/8: Bad file descriptor' '' -o /dev/fd/8
}

@test "-o keeps the owner and the group" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	touch out && chown 1234:4321 out
	gives 'one\n' '' -o out
	same "$(find out -user 1234 -group 4321)" out
}

@test "without -f, the extension of -o picks the format" {
	while read -r name command format; do
		echo 14 | wptok "$command" -o "$name" ${format:+-n 4}
		echo 14 | wptok "$command" "${format:---json}" -o expected ${format:+-n 4}
		cmp "$name" expected
	done <<-'EOF'
		a.NPY encode -fnpy
		a.bin encode -fbin
		a.arrow encode -farrow
		a.tsv encode -ftsv
		b.arrow chunk -farrow
		a.jsonl encode
		b.json words
		c.ndjson count
		d.json stats
		e.jsonl decode
	EOF
	gives 'one\n' '' -f tsv -F ids -o stated.json
	same "$(<stated.json)" '2 14 3'
}

@test "an extension that would lie is refused, with a pipe that works" {
	for name in o.jsonl.gz o.zst o.XZ o.bz2 o.parquet o.npz; do
		fails 2 'file, which wptok encode does not write; use ' '' --json -o $name
	done
	fails 2 '--rejects names a .gz file' '' --rejects bad.gz
	fails 2 'which wptok chunk does not write' '' chunk -n 9 -o o.tsv
	fails 2 'which wptok train does not write' '' train --size 200 -o vocab.json
	same "$(ls -A)" ''
	for name in o.gz o.csv $(command -v duckdb >/dev/null && echo o.parquet); do
		feed '' -o "$name"
		pipe=${err#*; use }
		pipe=${pipe/.../-F length}
		echo one | eval "${pipe/FILE/$name}"
	done
	same "$(gzip -dc o.gz) $(<o.csv)" '3 "3"'
	[ ! -e o.parquet ] || same "$(duckdb -noheader -csv -c 'FROM "o.parquet"')" 3
}

@test "the built-in vocabulary must be asked for, if its ids are to be stored" {
	unset WPTOK_VOCAB
	for job in '-o out' '-f bin' '-f arrow' 'chunk -n 9 -o out' 'vocab --export -o out/'; do
		read -ra args <<<"$job"
		fails 2 'say -v builtin' 'a\n' "${args[@]}"
		[ ! -e out ]
		feed 'a\n' "${args[@]}" -v builtin
		same "$code $err" '0 '
		rm -rf out
	done
}

@test "-o syncs a file that replaces another" {
	strace -o /dev/null true || skip 'needs strace'
	skip_if_sanitized
	for calls in rename 'fsync rename'; do
		WPTOK_CACHE=off strace -f -o trace -e trace=fsync,/rename wptok -o out <<<one
		same "$(grep -oE 'fsync|rename' trace | xargs)" "$calls"
	done
}

@test "a failed gate leaves no file, but still prints its report" {
	fails 1 'above --max-unknown' '☔\n' stats --max-unknown 1% -o report
	same "$(ls -A)" ''
	fails 1 'above --max-unknown' '☔\n' stats --max-unknown 1%
	has "$out" records
}

@test "the pipe that a compressed name calls for writes the format inside" {
	fails 2 'use wptok --json ... | gzip >FILE' '' -o rows.jsonl.gz
	fails 2 'use wptok -f bin ... | zstd >FILE' '' -o rows.bin.zst
	fails 2 'use wptok ... | xz >FILE' '' -o rows.tsv.xz
	fails 2 'compress that afterwards' '' -o rows.npy.gz
	fails 2 'use another name' '' train --size 200 -o vocab.csv
}
