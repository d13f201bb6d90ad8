#!/usr/bin/env bats
# vocab.txt and other bare vocabularies.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "a vocabulary may be a JSON array, or tokens with their ids" {
	echo '["[UNK]", "caf\u00e9", "red"]' >array
	printf 'red\t1\r\n[UNK]\t0\r\n\r\n' >numbered
	printf '[UNK]\t50\nred\t12\n' >counts
	gives 'red café\n' '2 1' -v array --no-special --keep-accents -F ids
	gives 'red x\n' '1 0' -v numbered --no-special -F ids
	fails 1 'counts:1: the numbers after the tabs are not the ids 0 to 1' '' -v counts
}

@test "a vocabulary's BOM, CRLF and trailing spaces are dropped" {
	printf '\xef\xbb\xbf[UNK]\r\nred \t\r\nblue' >v.txt
	gives 'red blue x\n' '1 2 0' -v v.txt --no-special -F ids
}

@test "a blank line keeps its id, and the last duplicate wins" {
	printf '%s\n' '[UNK]' red '' blue red >v.txt
	gives 'red blue\n' '4 3' -v v.txt --no-special -F ids
	gives "$(printf 'red %.0s' {1..3000})\n" '4 4' -v v.txt --no-special -F ids -n 2 --no-pad
}

@test "a vocabulary that cannot serve is refused" {
	: >empty.txt
	printf 'red\n' >nounk.txt
	printf '[UNK]\n' >bare.txt
	printf '[UNK]\n\xff\n' >bad.txt
	printf '[UNK]\rred\r' >cr.txt
	printf '\xff\xfe[\0' >wide.txt
	fails 1 './absent.txt: No such file' '' -v ./absent.txt
	fails 1 'empty.txt: the vocabulary is empty' '' -v empty.txt
	fails 1 'no [UNK]; name its unknown token with --unk-token' '' -v nounk.txt
	fails 1 'no [CLS]' '' -v bare.txt
	fails 1 'no [PAD]' '' -v bare.txt --no-special -n 4
	fails 1 'bad.txt:2: invalid UTF-8' '' -v bad.txt
	fails 1 'end in CR alone' '' -v cr.txt
	fails 1 'UTF-16' '' -v wide.txt
}
