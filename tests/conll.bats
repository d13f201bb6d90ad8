#!/usr/bin/env bats
# CoNLL and CoNLL-U.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "a CoNLL word loses no part" {
	for lines in 'a O\nNew York B-LOC' 'New York B-LOC\na O' 'a O\n O' 'a\tO\nNew York B-LOC' 'a\tO\n# remark'; do
		fails 1 'stdin:2: the line has other columns' "$lines\n" -i conll
	done
	gives 'a\tO\nNew York\t\nb\nc\td\te\n' '["a","New York","b","c"]|0' -i conll --keep 1 -F record
	wide=$(printf ' _%.0s' {1..11})
	rows "one$wide\n\ntwo$wide x\nsix$wide x\n" 'one/two six' -i conll
}

@test "CoNLL-U's ranges and numbers are not read as words" {
	fails 1 'stdin:2: this is a range or an empty node' '1\ta\n2-3\tb\n' -i conll --text 2
	fails 1 'seems to number the words' "1\tone$(printf '\\t_%.0s' {1..8})\n" -i conll
}

@test "CoNLL comments are not words" {
	rows '# sent_id = 1\n# text = x\n1\tone\tO\n2\ttwo\tO\n' 'one two' -i conll --text 2
	rows '#\thttp://x\t[2009]\n1\tone\tO\tO\n\n#\tx\t[2010]\n1\ttwo\tO\tO\n' one/two -i conll --text 2
	rows '## columns : a b\n\n## id-1\t<a:X>\none\tO\n \tO\n' one -i conll
	rows '# id 7 domain=en\none O\n# a = b\ntwo O\n\n# newdoc\n' 'one two' -i conll
	rows '#begin document (a)\nd 0 one\n\n#end document\n' one -i conll --text 3
	same "$err" ''
}

@test "the word # is a word, and so is 1.5" {
	for format in conll conllu; do
		gives '#\tO\none\tO\n#\tO\n1.5\tO\n\n#tag\tO\n' '["#","one","#","1.5"]|0/["#tag"]|1' \
			-i $format --text 1 --keep 1 -F record
		same "$err" ''
	done
	gives 'one\tO \n' '["O"]|0' -i conll --keep 2 -F record
	gives '# O\none O\n' '["#","one"]|0' -i conll --keep 1 -F record
}

@test "CoNLL sentences are words joined by a space" {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes gives '-DOCSTART- O\n\nkites  N\r\n#\tX Y\r\n \r\n\nsix O' \
			'["N","X Y"]|27 28 1|0 0 1|0:4 4:5 6:7/["O"]|19|0|0:3' -i conll --keep 2 --no-special -F ids,words,offsets
	done
	fails 1 'stdin:4: the line has too few columns' 'a O\n\nb O\nc\n' -i conll --keep 2
}

@test "CoNLL-U skips comments, ranges and empty nodes" {
	gives '# c\n1-2\tdont\t_\n1\tdo\tV\n2\tnot\tP\n2.1\tx\t_\n\n# end\n' '{"lemma":["V","P"],"input_ids":[54,55]}' \
		-i conllu --keep lemma --no-special --json -F ids
}
