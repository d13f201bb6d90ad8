#!/usr/bin/env bats
# Building and installing.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "configure names a missing library's package" {
	cp "$ROOT/configure" .
	# conda's pkg-config searches its own folders whatever it is told.
	PKG_CONFIG=$(command -pv pkg-config) PKG_CONFIG_LIBDIR=/nowhere PKG_CONFIG_PATH='' run -1 ./configure
	has "$output" 'install libutf8proc-dev'
	./configure --prefix=/opt/x CFLAGS=-O1
	has "$(<.config.mk)" $'PREFIX = /opt/x\n'
	has "$(<.config.mk)" $'CFLAGS = -O1\n'
}
