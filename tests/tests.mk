# The checks.  tests/README.md says what each one covers.

# No check touches the user's own cache.
export WPTOK_CACHE = $(abspath .build/cache)

UNIT_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
FUZZERS = $(notdir $(wildcard tests/fuzz/seeds/*))
TESTS = $(filter-out $(WITHOUT:%=tests/%.bats),$(wildcard tests/*.bats))
UNIT_HELPERS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/twin*.c))
C_FILES = $(wildcard src/*/*.[ch] src/*/*/*.[ch] src/*/*/*/*.[ch] tests/*/*.[ch])
SHELL_FILES = configure .ci/run $(wildcard .packaging/*.sh tests/*.bats tests/*/*.bats tests/*.bash tests/*/*.sh src/*/*.sh)

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(UNIT_HELPERS) $(CORE)
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/tests/fuzz/replay_%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/replay.o $(UNIT_HELPERS) $(CORE)
	$(LINK) -o $@ $^ $(LIBS)

WRAPPED = malloc calloc realloc read pread64 write rename pthread_create

$(BUILD)/wptok-faulty: $(OBJECTS) $(BUILD)/tests/faults/inject.o
	$(LINK) -o $@ $^ $(LIBS) $(WRAPPED:%=-Wl,--wrap=%)

BATS = WPTOK="$(abspath $(PROGRAM))" BUILD="$(abspath $(BUILD))" tests/tools/run_bats.sh

run-tests: $(PROGRAM) $(UNIT_PROGRAMS) $(FUZZERS:%=$(BUILD)/tests/fuzz/replay_%)
	$(BATS) $(TESTS)

run-sweeps: $(PROGRAM) $(if $(CAN_WRAP),$(BUILD)/wptok-faulty)
	$(BATS) $(wildcard tests/sweeps/*.bats)

# $(call variant,NAME,FLAGS): the arguments for a second build beside the first.
variant = BUILD=.build/$(1) PROGRAM=.build/$(1)/wptok VARIANT='$(2)'
STRICT = $(call variant,strict,-Werror)
CHECKED = $(call variant,checked,)
ASAN = -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED = ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 $(MAKE) $(call variant,asan,$(ASAN) -O1 -g1)

# The tests run on a build that has its asserts.
check:
	$(MAKE) $(CHECKED) run-tests

check-faults:
	$(MAKE) $(CHECKED) run-sweeps
	+$(SANITIZED) run-sweeps

check-asan:
	+$(SANITIZED) run-tests

# Unlike gcc's sanitizers, clang's see arithmetic on a null pointer.
check-clang:
	+$(SANITIZED) CC=clang BUILD=.build/clang PROGRAM=.build/clang/wptok run-tests

# Address randomization upsets the thread sanitizer on some kernels.
check-tsan:
	TSAN_OPTIONS='exitcode=99 halt_on_error=1' setarch -R $(MAKE) $(call variant,tsan,-fsanitize=thread -O1 -g1) run-tests

# What takes too long for CI, one after another.
check-full:
	$(MAKE) check-faults
	$(MAKE) check-asan
	$(MAKE) check-clang
	$(MAKE) check-tsan
	$(MAKE) fuzz FUZZ_FLAGS='-seed=1 -runs=20000'
	$(MAKE) check-neon
	$(MAKE) check-musl
	$(MAKE) check-systems
	$(MAKE) check-packages
	$(MAKE) conformance-kernels

check-packages: dist dist-bin wheel
	tests/tools/check_packages.sh $(DIST).tar.gz $(DIST_BIN).tar.gz $(DIST)-py3-none-*.whl

# It installs packages on this system, so check-full leaves it out.
check-install:
	tests/tools/check_install.sh

MUSL = $(MACHINE)-linux-musl

check-musl: .build/$(MUSL)/config.mk
	$(MAKE) $(call for_target,$(MUSL)) VARIANT=-Werror run-tests

# The source compiles for these.  Nothing is linked or run.
SYSTEMS = aarch64-macos x86_64-freebsd

check-systems: $(SYSTEMS:%=compile-for-%)

compile-for-%: .build/$(PORTABLE)/config.mk
	$(MAKE) CONFIG=$< BUILD=.build/$* CC='$(ZIG) cc -target $*' FEATURES= VARIANT=-Werror objects

coverage:
	find .build -name '*.gcda' -exec rm {} +
	$(MAKE) $(call variant,coverage,--coverage -O0) run-tests run-sweeps
	tests/tools/coverage.sh .build/coverage $(SOURCES)

FUZZ_CC = clang
FUZZ_FLAGS = -max_total_time=600

$(BUILD)/tests/fuzz/fuzz_%: $(BUILD)/tests/fuzz/%.o $(UNIT_HELPERS) $(CORE)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

# New inputs collect in $(BUILD)/corpus, and those that fail beside it.
run-fuzz-%: $(BUILD)/tests/fuzz/fuzz_%
	mkdir -p $(BUILD)/corpus/$*
	$< -max_len=2500 -timeout=25 -verbosity=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/$*- \
	    $(FUZZ_FLAGS) $(BUILD)/corpus/$* tests/fuzz/seeds/$*

fuzz:
	$(MAKE) $(call variant,fuzz,$(ASAN) -fsanitize=fuzzer-no-link) CC=$(FUZZ_CC) $(FUZZERS:%=run-fuzz-%)

# NEON's results, under emulation.  CROSS_LIBS names the libraries for arm64, where
# Debian cannot have Oniguruma's headers beside the native ones.
CROSS_LIBS = -lutf8proc -lyaml -l:libonig.so.5

arm64:
	$(MAKE) $(call variant,arm64,-Werror) CC=aarch64-linux-gnu-gcc LIBS='$(CROSS_LIBS)' \
	    .build/arm64/wptok $(addprefix .build/arm64/tests/unit/test_,fast_path dense utf8)

check-neon: $(PROGRAM) arm64
	tests/tools/check_neon.sh ./$(PROGRAM) .build/arm64 $(wildcard $(CORPORA)/*.xz)

$(VENV)/ready: tests/requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q -r tests/requirements.txt
	touch $@

DATA_FLAGS = $(if $(MODELS),--models '$(MODELS)') $(if $(ENCODERS),--encoders '$(ENCODERS)') \
	$(if $(LLMS),--llms '$(LLMS)') $(if $(CORPORA),--corpora '$(CORPORA)')

conformance: $(PROGRAM) $(addprefix $(BUILD)/tests/unit/test_,json jinja) $(VENV)/ready $(VENV)-1/ready $(VENV)-4/ready
	PYTHONPATH=tests $(VENV)/bin/python -m conformance ./$(PROGRAM) --build $(BUILD) $(DATA_FLAGS) \
	    $(if $(CASES),--cases '$(CASES)') $(if $(SAMPLE),--sample $(SAMPLE)) $(ALSO) $(ONLY)

# Hugging Face takes most of the time, so it is asked once, and each kernel repeats each run,
# with an empty cache and with the one that earlier runs have filled.
LESSER_KERNELS = $(if $(findstring avx512,$(shell ./$(PROGRAM) --version)),avx2) portable

COLD = $(abspath tests/tools/cold.sh)
both_ways = --also '$(1)' --also '$(COLD) $(1)'

conformance-kernels: OTHERS = --also '$(COLD) $(abspath $(PROGRAM))' \
	$(call both_ways,qemu-aarch64 $(abspath .build/arm64/wptok)) \
	$(foreach kernel,$(LESSER_KERNELS),$(call both_ways,env WPTOK_SIMD=$(kernel) $(abspath $(PROGRAM))))
conformance-kernels: $(PROGRAM) arm64
	$(MAKE) conformance ALSO="$(OTHERS) $(ALSO)"

# A rival that will not install is listed as such.
$(VENV)/rivals: tests/bench/rivals.txt $(VENV)/ready
	-xargs -n 1 $(VENV)/bin/pip install -q -c tests/requirements.txt <tests/bench/rivals.txt
	touch $@

# tokenizers 1.x and transformers 4 each need an environment of their own.
$(VENV)-%/ready: tests/requirements-%.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install -q -r $<
	touch $@

bench: $(PROGRAM) $(VENV)/rivals $(VENV)-1/ready
	PYTHONPATH=tests $(VENV)/bin/python -m bench ./$(PROGRAM) $(if $(RELEASE),--release '$(RELEASE)') $(DATA_FLAGS) \
	    $(if $(RUNS),--runs $(RUNS)) $(ONLY)

answers: $(VENV)/ready
	PYTHONPATH=tests $(VENV)/bin/python -m answers record

unicode-tables: $(VENV)/ready
	$(VENV)/bin/python tests/tools/unicode_tables.py >.build/unicode_tables.h
	mv .build/unicode_tables.h src/token/model/unicode_tables.h

format: $(VENV)/ready
	clang-format -i $(C_FILES)
	$(VENV)/bin/ruff format -q tests

lint: $(VENV)/ready
	clang-format --dry-run -Werror $(C_FILES)
	$(MAKE) $(STRICT) .build/strict/wptok
	printf '%s\n' $(filter %.c,$(C_FILES)) | \
	    xargs -P 2 -I{} clang-tidy --quiet {} -- $(SOURCE_FLAGS) -fno-caret-diagnostics
	tests/tools/layers.sh
	shellcheck -x $(SHELL_FILES)
	$(VENV)/bin/ruff check -q tests
	$(VENV)/bin/ruff format -q --check tests
	mandoc -Tlint -Wwarning man/*.[157]

.PHONY: run-tests run-sweeps check check-full check-faults check-asan check-clang check-tsan arm64 check-neon check-musl check-systems check-packages check-install coverage fuzz conformance conformance-kernels bench answers unicode-tables format lint
