#!/usr/bin/env bats
# -f pretty.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "pretty marks the pieces on the text, and shows control characters" {
	gives 'Kites, ☃\e[ one\n' '[CLS] Kite·s│, ⟦☃⟧\x1b│[ one [SEP] [PAD]×2' -f pretty -n 10
	gives 'one two six\ta\n' '[CLS] …two six [SEP] a [SEP]' -f pretty -p -n 6 --truncate-side left
}

@test "pretty has colour on a terminal, unless NO_COLOR is set" {
	run -0 on_terminal 'echo x | wptok -f pretty'
	has "$output" $'\e[1;31mx\e[0m'
	run -0 on_terminal 'echo x | NO_COLOR=1 wptok -f pretty'
	same "$output" $'[CLS] ⟦x⟧ [SEP]\r'
}

@test "pretty spells out what has no glyph" {
	echo '{"model": {"type": "Unigram", "unk_id": 0, "vocab": [["?", 0], ["a", -1]]}}' >t.json
	feed 'a\xe2\x80\x8ba\xf3\xa0\x80\x81\n' -v t.json -f pretty
	has "$out" '\u200b'
	has "$out" '\U000e0001'
}
