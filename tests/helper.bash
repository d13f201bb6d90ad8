# What every test file loads.  Each test runs in an empty folder of its own.
#
# shellcheck disable=SC2034 # the test files use these variables
# Some ids in data/vocab.txt:
#   0 [PAD]   1 [UNK]   2 [CLS]   3 [SEP]   4 [MASK]   5 hello   6 world
#   7 ,   8 !   9 .   10 ?   14-23 one to ten   24 red   25 green   26 blue
#   27 kite   28 ##s   29 un   30 ##believ   31 ##able   32 cafe   33 café
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
: "${WPTOK:=$ROOT/wptok}" "${BUILD:=$ROOT/.build/release}"

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir bin && ln -s "$WPTOK" bin/wptok
	export PATH=$PWD/bin:$PATH HOME=$PWD/home WPTOK_CACHE=${TEST_CACHE:-$PWD/cache} WPTOK_VOCAB=$ROOT/tests/data/vocab.txt
	unset WPTOK_OPENAI_ENDPOINT WPTOK_SIMD WPTOK_WITHOUT WPTOK_BATCH_BYTES NO_COLOR XDG_DATA_HOME XDG_CACHE_HOME
	unset "${!HF_@}" HUGGINGFACE_HUB_CACHE HUGGING_FACE_HUB_TOKEN TRANSFORMERS_OFFLINE WPTOK_COUNTERS
	mkdir work && cd work || return
}

# same GOT EXPECTED
same() {
	[ "$1" = "$2" ] || { printf 'expected: %s\n     got: %s\n' "$2" "$1" && return 1; }
}

# has TEXT PART
has() {
	[[ $1 == *"$2"* ]] || { printf 'expected: ...%s...\n     got: %s\n' "$2" "$1" && return 1; }
}

# feed INPUT ARG...: run wptok on INPUT, whose backslash escapes are expanded.
# It leaves $code, $out with | for each tab, and $err.
feed() {
	printf '%b' "$1" >../stdin
	shift
	code=0
	wptok "$@" <../stdin >../stdout 2>../stderr || code=$?
	# The dot keeps the shell from dropping empty rows at the end.
	out=$(tr '\t\0' '|@' <../stdout && echo .) err=$(<../stderr)
	out=${out%.} && out=${out%$'\n'}
}

# gives INPUT EXPECTED ARG...: EXPECTED has | for each tab and / between lines.
gives() {
	feed "$1" "${@:3}"
	same "$code: ${out//$'\n'//}" "0: $2" || { echo "$err" && return 1; }
}

# fails STATUS MESSAGE INPUT ARG...: it exits so, with one line that has MESSAGE.
fails() {
	feed "${@:3}"
	has "$code wptok: $err" "$1 wptok: wptok: " && has "$err" "$2" &&
		same "$(($(wc -l <../stderr)))" 1
}

# counters ARG...: run wptok, and set $threads, $hits and the rest of WPTOK_COUNTERS.
counters() {
	line=$(WPTOK_COUNTERS=1 wptok "$@" -q 2>&1 >/dev/null) && eval "${line#wptok: }"
}

skip_if_sanitized() {
	bash -c 'ulimit -v 200000; wptok --version' || skip 'a sanitizer needs the address space'
}

# Its iconv knows fewer encodings, and it words errors in its own way.
is_musl() {
	[[ $BUILD == *-musl/* ]]
}

skip_if_checking_threads() {
	[[ $BUILD != */tsan ]] || skip 'it has one thread, and would take minutes'
}

# ended_by SIGNAL PID: wait for it, and check what ended it.
ended_by() {
	code=0
	wait "$2" || code=$?
	same "$code" $((128 + $(kill -l "$1")))
}

# mixed_text LINES: seeded text, the same on every run.
mixed_text() {
	awk -v lines="$1" 'BEGIN {
		n = split("hello Hello, kites unbelievable! café 東京 [MASK] x9 one two. … " \
		    "playing мир abababababababababab", words, " ")
		for (seed = 1; lines-- > 0;) {
			for (line = ""; (seed = seed * 75 % 65537) % 23 != 0;)
				line = line words[1 + seed % n] (seed % 11 ? " " : "")
			print line
		}
	}'
}

# tokenizer_json [MEMBER...]: a small tokenizer.json.  Later members override earlier ones.
# shellcheck disable=SC2120 # its members are optional
tokenizer_json() {
	printf '{"model": {"unk_token": "[UNK]", "continuing_subword_prefix": "##",
	    "max_input_chars_per_word": 9, "vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2,
	    "red": 3, "##s": 4, "Red": 5, ".": 6, "[PAD]": 7}},
	"normalizer": {"type": "BertNormalizer", "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"},
	"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]}'
	printf ',\n%s' '"decoder": {"type": "WordPiece", "prefix": "##"}' "$@"
	echo '}'
}

# answers check|NAME: check the stored answers, or print the model of that name in answers/models.py.
answers() {
	PYTHONUTF8=1 PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT/tests python3 -m answers "$@"
}

# from_arrow: print an Arrow stream as JSON Lines.
from_arrow() {
	python3 "$ROOT/tests/tools/read_arrow.py"
}

# on_terminal COMMAND: run it with a terminal for its standard descriptors.
on_terminal() {
	python3 -c 'import os, pty, sys
sys.exit(os.waitstatus_to_exitcode(pty.spawn(["sh", "-c", sys.argv[1]])))' "$1" </dev/null
}

# start_hub: serve ../hub on loopback, until the test ends.
start_hub() {
	mkdir ../hub && mkfifo ../port
	python3 "$ROOT/tests/tools/mock_hub.py" ../hub >../port 2>/dev/null 3>&- &
	hub=$!
	HF_ENDPOINT=http://127.0.0.1:$(head -n 1 ../port)
	export HF_ENDPOINT no_proxy=127.0.0.1
}

teardown() {
	[ -z "${hub:-}" ] || kill "$hub"
}

# A template of the text and then ".", which is id 9.
GPT=(--no-special --eos --eos-token .)

# stand_in NAME SCRIPT: a program of that name, first in PATH.
stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"../bin/$1" && chmod +x "../bin/$1"
}

# reads FORMAT INPUT [ARG...]: for any read size it holds the same two records.
reads() {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes gives "$2" '7|0|14 7 15|0:3 3:4 5:8/8|1|19|0:3' \
			-i "$1" --text text --keep id --no-special -F record,ids,offsets "${@:3}"
	done
}

# quietly INPUT EXPECTED ARG...: as `gives`, with nothing on standard error.
quietly() {
	gives "$@" && same "$err" ''
}

BYTE_LEVEL='{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true}'

PIECES='"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "Ġ": 4, "l": 5, "o": 6, "w": 7, "lo": 8, "low": 9,
    "Ġlow": 10, "'"'"'": 11, "s": 12, "'"'"'s": 13, "Ã": 14, "©": 15, "ow": 16, "Ċ": 17, "oo": 18, "<mask>": 19'

# roberta [MEMBER...]: later members override earlier ones.
# shellcheck disable=SC2120 # its members are optional
roberta() {
	printf '{"model": {"type": "BPE", "vocab": {%s},
	    "merges": ["l o", ["o", "w"], "lo w", "Ġ low", "'"'"' s", "o o"]},
	"added_tokens": [{"content": "<mask>", "special": true, "normalized": true, "lstrip": true}],
	"pre_tokenizer": %s, "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0],
	    "sep": ["</s>", 2], "trim_offsets": true, "add_prefix_space": false}' "$PIECES" "$BYTE_LEVEL"
	printf ',\n%s' "\"decoder\": $BYTE_LEVEL" "$@"
	echo '}'
}

# shellcheck disable=SC2120
unigram() {
	printf '{"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["▁", -2], ["a", -3], ["b", -3],
	    ["▁a", -4], ["ab", -1.5], ["▁b", -5e0], ["f", -3], ["i", -3], ["<pad>", 0]]},
	"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"}'
	printf ',\n%s' '"decoder": {"type": "Metaspace", "replacement": "▁"}' "$@"
	echo '}'
}

# rows INPUT EXPECTED ARG...: these are the rows' tokens, for any read size.
rows() {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes gives "$1" "$2" --no-special -F tokens "${@:3}"
	done
}
