#!/usr/bin/env bats
# Models by name, and fetch against a mock hub on loopback.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# publish FOLDER: put a cased model there.
publish() {
	mkdir -p "$1"
	cp "$WPTOK_VOCAB" "$1/vocab.txt"
	echo '{"do_lower_case": false}' >"$1/tokenizer_config.json"
}

@test "a fetched model is found by its full or bare name" {
	start_hub
	publish ../hub/acme/tiny/main
	fails 1 'run: wptok fetch tiny' '' -v tiny
	gives '' '' fetch acme/tiny
	gives 'Hello\n' '2 34 3' -v acme/tiny -F ids
	gives 'Hello\n' '2 34 3' -v tiny -F ids
	same "$(ls -A "$HOME/.local/share/wptok/models--acme--tiny")" $'tokenizer_config.json\nvocab.txt'
	gives '' '' fetch moved/tiny
	fails 1 'tiny is ambiguous; name one of acme/tiny, moved/tiny' '' -v tiny
	printf '[UNK]\nhello\n' >tiny
	gives 'Hello\n' 1 -v tiny --no-special -F ids
}

@test "fetching again replaces the whole model, and --revision is encoded" {
	start_hub
	publish ../hub/acme/tiny/main
	publish ../hub/acme/tiny/refs%2Fpr%2F1
	rm ../hub/acme/tiny/refs*/tokenizer_config.json
	export XDG_DATA_HOME=$PWD/data
	wptok fetch acme/tiny
	wptok fetch acme/tiny --revision refs/pr/1
	gives 'Hello\n' '2 5 3' -v tiny -F ids
	fails 1 'there is no --revision v2' '' fetch acme/tiny --revision v2
}

@test "-o adds to a folder, and removes nothing of the user's" {
	start_hub
	publish ../hub/acme/tiny/main
	mkdir dir && touch dir/weights dir/tokenizer.json
	fails 1 'dir/tokenizer.json is not part of acme/tiny' '' fetch acme/tiny -o dir
	rm dir/tokenizer.json
	wptok fetch acme/tiny -o dir
	same "$(ls -A dir)" $'tokenizer_config.json\nvocab.txt\nweights'
}

@test "a failed fetch leaves nothing" {
	start_hub
	for owner in failing cut private html; do publish ../hub/$owner/m/main; done
	echo '<html>Sign in</html>' >../hub/html/m/main/vocab.txt
	mkdir -p ../hub/empty/m/main
	fails 1 'HTTP 500' '' fetch failing/m -o a/b
	fails 1 'curl: (18)' '' fetch cut/m -o a/b
	fails 1 'missing, private or gated' '' fetch private/m -o a/b
	fails 1 'html/m/vocab.txt: this is an HTML page' '' fetch html/m -o a/b
	fails 1 'found no tokenizer.json and no vocab.txt' '' fetch empty/m -o a/b
	run -1 env PATH=/nowhere "$WPTOK" fetch acme/m -o a/b
	has "$output" 'cannot run curl'
	same "$(ls -A)" ''
}

@test "a signal during a fetch leaves nothing" {
	start_hub
	publish ../hub/stalling/m/main
	wptok fetch stalling/m -o a/b 3>&- &
	until grep -qs tokenizer_config ../hub/log; do sleep 0.01; done
	kill $!
	ended_by TERM $!
	same "$(ls -A)" ''
}

@test "the token and the address reach the hub, but not curl's arguments" {
	start_hub
	publish ../hub/private/m/main
	printf '#!/bin/sh\necho "$@" >>%s/arguments\nexec %s "$@"\n' "$PWD" "$(command -v curl)" >../bin/curl
	chmod +x ../bin/curl
	HF_TOKEN=sesame wptok fetch private/m
	offer acme/m/main
	HF_ENDPOINT=http://ann:secret@${HF_ENDPOINT#http://} wptok fetch acme/m
	has "$(<arguments)" --location
	run -1 grep -E 'sesame|secret' arguments
}

@test "neither the token nor the address can add a header or an option to curl's" {
	start_hub
	publish ../hub/private/m/main
	HF_TOKEN=$'a\nX-Other: b' fails 2 'HF_TOKEN is not one line' '' fetch private/m
	HF_TOKEN=$(printf '%05000d' 0) fails 2 'too long for one request' '' fetch private/m
	HF_ENDPOINT=$HF_ENDPOINT$'/"\nurl = "'$HF_ENDPOINT fails 2 'is not one line' '' fetch private/m
	[ ! -e ../hub/log ]
	# Without its escape, curl would read each of these as the right token.
	for token in 'sesame"x' 's\esame'; do
		HF_TOKEN=$token fails 1 'HTTP 401' '' fetch private/m
	done
}

@test "a name cannot leave the data folder" {
	start_hub
	for name in .. ../x a/../b a/b/.. a/b/../../c a/b/./c a/b//c a/b/c/ a/b/c--d a/b/%2e /etc a/ .a/b a--b 'a b' 'a?b' ''; do
		fails 2 "is not a model's name" '' fetch "$name"
	done
	fails 2 'takes a branch' '' fetch a/b --revision ..
	[ ! -e ../hub/log ]
}

@test "a model in Hugging Face's cache is found" {
	for cache in "$HOME/.cache/huggingface/hub" xdg/huggingface/hub home/hub direct; do
		publish "$cache/models--acme--${cache##*/}/snapshots/0abc"
		mkdir -p "$cache/models--acme--${cache##*/}/refs" "$cache/models--weights--${cache##*/}"
		printf 0abc >"$cache/models--acme--${cache##*/}/refs/main"
	done
	gives 'Hello\n' '2 34 3' -v acme/hub -F ids
	rm -r "$HOME"
	XDG_CACHE_HOME=xdg gives 'Hello\n' '2 34 3' -v hub -F ids
	HF_HOME=home gives 'Hello\n' '2 34 3' -v hub -F ids
	HF_HOME=home HF_HUB_CACHE=direct gives 'Hello\n' '2 34 3' -v acme/direct -F ids
}

@test "fetch works when SIGCHLD is ignored, and ignores a relative XDG_DATA_HOME" {
	start_hub
	publish ../hub/acme/tiny/main
	XDG_DATA_HOME=data python3 -c 'import os, signal
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
os.execvp("wptok", ["wptok", "fetch", "acme/tiny"])'
	same "$(ls -A) $(ls "$HOME/.local/share/wptok")" ' models--acme--tiny'
}

# offer OWNER/NAME/REVISION...: a tokenizer.json at each.
offer() {
	for place in "$@"; do
		mkdir -p "../hub/$place" && tokenizer_json '"version": "1.0"' >"../hub/$place/tokenizer.json"
	done
}

@test "fetch retries, gives the hub's reason, and takes a bare 404 for absence only if it is listed so" {
	start_hub && offer flaky/m/main mirror/m/main proxy/m/main
	wptok fetch flaky/m
	wptok fetch mirror/m
	gives 'red\n' '1 3 2' -v flaky/m -F ids
	fails 1 'HTTP 404 for vocab.txt' '' fetch proxy/m
	fails 1 'the hub says: Accept the licence first.' '' fetch gated/m
	HF_HUB_OFFLINE=1 fails 1 'HF_HUB_OFFLINE is set' '' fetch mirror/m
}

@test "fetch finds the token of hf auth login" {
	start_hub && offer private/m/main
	mkdir -p "$HOME/.cache/huggingface" && echo sesame >"$HOME/.cache/huggingface/token"
	wptok fetch private/m
	HF_TOKEN=wrong fails 1 'HTTP 401' '' fetch private/m
}

@test "fetch takes every file from one commit, records it, and says what it replaces" {
	commit=$(printf 'a%.0s' {1..40})
	start_hub && offer pinned/m/main "pinned/m/$commit" pinned/m/v2
	echo '{"do_lower_case": false, "tokenizer_class": "BertTokenizer"}' >"../hub/pinned/m/$commit/tokenizer_config.json"
	wptok fetch pinned/m
	gives 'Red\n' '1 5 2' -v m -F ids
	same "$(<"$HOME/.local/share/wptok/models--pinned--m/.wptok-revision")" "$commit main"
	feed '' fetch pinned/m --revision v2
	has "$err" "revision v2 replaces the stored one, main at commit $commit"
}

@test "fetch -o keeps the config.json of the user's own network" {
	start_hub && offer acme/m/main && echo '{}' >../hub/acme/m/main/config.json
	mkdir mine && echo '{"num_labels": 7}' >mine/config.json
	feed '' fetch acme/m -o mine
	has "$err" 'mine/config.json was there already'
	has "$(<mine/config.json)" num_labels
}

@test "fetch tries again after a dropped connection, and waits as long as RateLimit says" {
	start_hub && offer dropping/m/main limited/m/main
	wptok fetch dropping/m
	feed '' fetch limited/m
	has "$code $err" '0 wptok: the hub asks for a wait of 2 seconds'
}

@test "fetch honours HF_HUB_DISABLE_IMPLICIT_TOKEN and TRANSFORMERS_OFFLINE" {
	start_hub && offer private/m/main acme/m/main
	HF_TOKEN=sesame HF_HUB_DISABLE_IMPLICIT_TOKEN=1 fails 1 'unset HF_HUB_DISABLE_IMPLICIT_TOKEN' '' fetch private/m
	run -1 grep sesame ../hub/log
	TRANSFORMERS_OFFLINE=1 fails 1 'TRANSFORMERS_OFFLINE is set' '' fetch acme/m
	HF_HUB_OFFLINE=0 TRANSFORMERS_OFFLINE=1 wptok fetch acme/m
}

# shellcheck disable=SC2016,SC2088 # wptok is to expand these
@test "the paths of Hugging Face's cache may have a tilde and variables" {
	cached=$HOME/hf/hub/models--acme--m
	publish "$cached/snapshots/0abc"
	mkdir "$cached/refs" && printf 0abc >"$cached/refs/main"
	HF_HOME='~/hf' gives 'Hello\n' '2 34 3' -v m -F ids
	PART=hf HF_HOME='$HOME/${PART}' gives 'Hello\n' '2 34 3' -v m -F ids
	HF_HOME=elsewhere HUGGINGFACE_HUB_CACHE='~/hf/hub' gives 'Hello\n' '2 34 3' -v m -F ids
	HF_HUB_CACHE=elsewhere HUGGINGFACE_HUB_CACHE='~/hf/hub' fails 1 'no such model' '' -v m
	mv "$HOME/hf" '$UNSET${'
	HF_HOME='$UNSET${' gives 'Hello\n' '2 34 3' -v m -F ids
}

# hides MESSAGE ARG...: it fails so, and shows neither the user ann nor her password.
hides() {
	feed '' "${@:2}"
	has "$err" "$1"
	run -1 grep -E '\<ann\>|secret' ../stderr
}

@test "no message has the user or password of HF_ENDPOINT, or of a URL that the hub quotes" {
	start_hub && offer cut/m/main acme/m/main
	host=${HF_ENDPOINT#http://}
	HF_ENDPOINT=http://ann:secret@$host wptok fetch acme/m
	HF_ENDPOINT=http://ann:secret@$host hides "wptok: http://$host/cut/m/resolve/main/tokenizer.json: curl failed" fetch cut/m
	for userinfo in 'http://ann:secret secret' 'http://ann:secret@secret' 'ann:secret secret' 'gopher://secret'; do
		HF_ENDPOINT=$userinfo@$host hides "$host/cut/m/resolve/main/tokenizer.json: curl failed" fetch cut/m
	done
	for mark in / '?' '#'; do
		HF_ENDPOINT=http://ann:secret${mark}secret@$host hides 'in a password write those as %2F' fetch acme/m
	done
	HF_ENDPOINT=http://ann:secret%2F%3F%23@$host wptok fetch acme/m
	hides "the hub says: No http://$host/x here." fetch quoting/m
}

@test "no message has a password that curl quotes" {
	start_hub
	host=${HF_ENDPOINT#http://}
	no_proxy='' NO_PROXY='' http_proxy="http://ann:secret secret@$host" hides 'cannot find the proxy' fetch acme/m
	# shellcheck disable=SC2016
	printf '#!/bin/sh\necho "curl: $SAID" >&2\nexit $STATUS\n' >../bin/curl && chmod +x ../bin/curl
	STATUS=5 SAID='No proxy: secret' hides 'cannot find the proxy' fetch acme/m
	for url in "'ann:secret secret@$host'" "ann:secret@$host" "<http://ann:secret"; do
		STATUS=4 SAID="Couldn't use $url" hides "curl: Couldn't use ..." fetch acme/m
	done
}

@test "only the hub's own word makes a model gated, and a 403 is not tried again" {
	start_hub && offer acme/m/main
	fails 1 'gated/m: the model is gated (HTTP 403); ask for access on its page, and set HF_TOKEN;' '' fetch gated/m
	HF_TOKEN=sesame fails 1 'set HF_TOKEN to a token that may read it' '' fetch gated/m
	HF_TOKEN=expired fails 1 'the hub rejects the token' '' fetch acme/m
	fails 1 'missing, private or gated (HTTP 404)' '' fetch unknown/m
	for owner in refusing renamed respelled; do
		fails 1 'missing, private or gated (HTTP 401)' '' fetch $owner/401
		fails 1 'access to tokenizer.json is forbidden (HTTP 403)' '' fetch $owner/403
	done
	wptok fetch elsewhere/m
	for answer in 401 403; do
		hides "which answered HTTP $answer" fetch elsewhere/$answer
		has "$err" 'the hub keeps tokenizer.json at 127.0.0.1:'
		run -1 grep "gated\|HF_TOKEN\|${HF_ENDPOINT#http://}," ../stderr
	done
	same "$(grep -c elsewhere/403 ../hub/log)" 1
}

@test "a subfolder is a model of its own, beside the one at the top" {
	start_hub && offer acme/m/main acme/m/main/a/b mirror/m/main mirror/m/main/lost
	publish ../hub/acme/m/main/tokenizer && publish ../hub/mirror/m/main/tokenizer
	fails 1 'run: wptok fetch acme/m/tokenizer' '' -v acme/m/tokenizer
	for name in acme/m/tokenizer acme/m acme/m/a/b acme/m/tokenizer mirror/m/tokenizer; do
		feed '' fetch $name
		has "$err" "use it with -v $name"
	done
	gives 'red\n' '2 24 3' -v acme/m/tokenizer -F ids
	gives 'red\n' '2 24 3' -v mirror/m/tokenizer -F ids
	for name in m acme/m acme/m/a/b; do gives 'red\n' '1 3 2' -v $name -F ids; done
	fails 1 'no such model' '' -v tokenizer
	fails 1 'acme/m/a: found no tokenizer.json' '' fetch acme/m/a
	fails 1 'HTTP 404 for lost/tokenizer.json' '' fetch mirror/m/lost
}

@test "a path wins over a subfolder's name, and a mistyped one is not sent to the hub" {
	start_hub && offer acme/m/main/sub && publish acme/m/sub
	feed '' fetch acme/m/sub
	has "$err" "use it with -v $HOME/.local/share/wptok/models--acme--m--sub"
	gives 'red\n' '2 24 3' -v acme/m/sub -F ids
	feed '' -v acme/m/sbu
	same "$code $err" '1 wptok: acme/m/sbu: no such file or folder'
	fails 1 'a/m/spiece.model: No such file' '' -v a/m/spiece.model
	rm -r acme/m
	gives 'red\n' '1 3 2' -v acme/m/sub -F ids
}

@test "fetch -o stops if the config.json that it keeps would choose another tokenizer" {
	start_hub && offer acme/m/main && echo '{"model_type": "bert"}' >../hub/acme/m/main/config.json
	mkdir mine && echo '{"model_type": "roberta"}' >mine/config.json
	fails 1 'mine/config.json is for another kind of tokenizer' '' fetch acme/m -o mine
	same "$(ls -A mine)" config.json
	echo '{"model_type": "bert", "num_labels": 7}' >mine/config.json
	wptok fetch acme/m -o mine
	echo '{"model_type": "roberta"}' >mine/config.json
	echo '{"tokenizer_class": "BertTokenizer"}' >../hub/acme/m/main/tokenizer_config.json
	wptok fetch acme/m -o mine
}
