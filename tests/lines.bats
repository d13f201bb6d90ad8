#!/usr/bin/env bats
# Lines as input, and their encodings.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "each line is a record, however it ends" {
	gives '\xef\xbb\xbfone\r\n\ntwo\rsix\nten' '0|0:3/1|/2|0:3 4:7/3|0:3' --no-special -F record,offsets
	gives '' ''
}

@test "-z ends records at NUL" {
	gives 'one\ntwo\0six\0' '14 15/19' -z --no-special -F ids
}

@test "records are numbered across files, and each may have a BOM" {
	printf '\xef\xbb\xbfone' >a
	printf '\xef\xbb\xbfsix\n' >b
	gives 'two\n' '0|14|0:3/1|15|0:3/2|19|0:3' --no-special -F record,ids,offsets a - b
}

@test "a pair needs exactly one tab" {
	fails 1 'stdin:2: no tab' 'a\tb\nab\na\tb\n' --pair -F length
	same "$out" 5
	fails 1 'stdin:1: 2 tabs' 'a\tb\tc\n' --pair
}

@test "invalid UTF-8 is an error, after the rows before it" {
	fails 1 'stdin:2: invalid UTF-8' 'one\nt\xe9o\nsix\n' -F ids
	same "$out" '2 14 3'
	has "$err" '--invalid replace'
}

@test "--invalid replace reads one U+FFFD for each maximal bad sequence" {
	gives '\xf0\x9f\x9a a \xed\xa0\x80 b\n' '2:3 8:9' --invalid replace --no-special -F offsets
}

@test "--encoding converts, across any read size" {
	gives 'caf\xe9\n' 33 --encoding latin1 --keep-accents --no-special -F ids
	printf 'one 🚲\r\ncafé\n' | iconv -f UTF-8 -t UTF-16 >wide
	WPTOK_BATCH_BYTES=1 gives '' '14 1/32/14 1/32' --encoding utf-16 --no-special -F ids wide wide
}

@test "what cannot be converted is an error, or is replaced" {
	fails 1 'stdin:2: invalid utf-16le' 'a\0\n\0\0\xd8b\0\n\0' --encoding utf-16le
	gives '\0\xd8b\0\n\0a' '1:2|1/|0' --encoding utf-16le --invalid replace --no-special -F offsets,length
	fails 2 'unknown --encoding' '' --encoding klingon
	fails 2 'bare name' '' --encoding utf-8//IGNORE
}

@test "a BOM names each file's encoding, whatever --encoding says" {
	for encoding in utf-8 utf-16le utf-16be utf-32le utf-32be; do
		printf '\xef\xbb\xbfcafé\r\n東京\n' | iconv -f utf-8 -t $encoding >in.$encoding
	done
	printf 'caf\xe9\n' >latin
	for bytes in 1 3 4096; do
		WPTOK_BATCH_BYTES=$bytes feed '' --encoding latin1 --no-special -F offsets in.utf-* latin
		same "$(xargs <<<"$out")" "$(printf '0:4 0:1 1:2 %.0s' 1 2 3 4 5)0:4"
	done
	gives '\xff\xfet\0\r\0\n\0a\0\r\0\n\0' 13 -i tsv --text t --no-special -F ids
	gives '\xff\xfea\0' 1 count
	fails 1 'stdin:2: invalid utf-16le' '\xff\xfea\0\n\0\0\xd8b\0'
	fails 1 'stdin:1: invalid UTF-8' '\xff'
}

@test "UTF-16 without a BOM points to --encoding" {
	fails 1 '--encoding utf-16le' 'h\0i\0\n\0'
	fails 1 '--encoding utf-16be' '\0h\0i\0\n'
	gives 'a\0b\0\n' '13 51' --encoding utf-8 --no-special -F ids
}

@test "a BOM that cat left at the start of a record is no token" {
	answers roberta >m.json
	for job in '-F ids' '--offsets' 'count -i lines'; do
		read -ra args <<<"$job"
		same "$(printf 'a\n\xef\xbb\xbfb\n' | wptok "${args[@]}" -v m.json)" "$(printf 'a\nb\n' | wptok "${args[@]}" -v m.json)"
	done
	gives 'one\0\xef\xbb\xbftwo\0' 0:3/0:3 -z --no-special -F offsets
	gives 'one\xef\xbb\xbf\n' '[UNK]' -c android -F tokens
}

@test "CR ends lines only in a file that has no LF" {
	printf 'six\rten' >mac
	for WPTOK_BATCH_BYTES in 1 4096; do
		export WPTOK_BATCH_BYTES
		gives 'one\r\rtwo\r' '14//15/19/23' --no-special -F ids - mac
		gives 'one\rtwo\nsix\rten' '14 15/19 23' --no-special -F ids
		gives 'one\rtwo' '14 15' -z --no-special -F ids
		fails 1 'or the lines end in CR alone' 'one\rtwo\rsix\r' --max-record-bytes 9
		same "$out" ''
	done
}

@test "--max-record-bytes is exact, for any read size" {
	for bytes in 1 1000; do
		WPTOK_BATCH_BYTES=$bytes fails 1 'stdin:2: the record is longer than 5 bytes' \
			'\xef\xbb\xbfhello\r\nhello!\n' --max-record-bytes 5 -F ids
		same "$out" '2 5 3'
	done
	run -1 bash -c "yes | tr -d '\n' | wptok --max-record-bytes 100000"
	has "$output" --max-record-bytes
}

@test "--pretokenized counts the runs between white space" {
	gives 'one,\xc2\xa0\xe2\x80\x8b two\vsix\n' '0 0 2 3|0:3 3:4 7:10 11:14' --pretokenized --no-special -F words,offsets
}

@test "-i files makes a record of each file, even an empty one" {
	printf 'one\r\ntwo\n' >a
	: >b
	gives 'six' '0:3 5:8//0:3' -i files --no-special -F offsets a b -
}
