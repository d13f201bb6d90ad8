# GNU make.  Everything but ./wptok is built under .build/.

VERSION = 2.0.0

BUILD = .build/release
PROGRAM = wptok
CONFIG = .config.mk
PYTHON = python3
VENV = .build/venv

all: $(PROGRAM)

# These need none of the system's libraries.
ifneq ($(filter-out clean distclean dist dist-bin wheel,$(or $(MAKECMDGOALS),all)),)
include $(CONFIG)
endif

.config.mk:
	./configure

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wundef \
	-Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wwrite-strings \
	-Wno-missing-field-initializers -Werror=switch
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Isrc \
	-DWPTOK_VERSION='"$(VERSION)"' $(FEATURES) $(LIB_CFLAGS) $(CPPFLAGS)
# Asserts are on in every build but the one that is installed.
VARIANT = -DNDEBUG
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) -pthread $(CFLAGS) $(VARIANT)
LINK = $(CC) -pthread $(CFLAGS) $(VARIANT) $(LDFLAGS)

SOURCES = $(sort $(wildcard src/*/*.c src/*/*/*.c src/*/*/*/*.c))
IDENTIFIED = $(SOURCES:%.c=$(BUILD)/%.o) \
	$(BUILD)/embedded_profiles.o $(BUILD)/embedded_vocabularies.o
OBJECTS = $(IDENTIFIED) $(BUILD)/build_id.o
CORE = $(filter-out $(BUILD)/src/cli/%,$(OBJECTS))

$(PROGRAM): $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBS)

objects: $(OBJECTS)

$(BUILD)/%.o: %.c $(CONFIG) Makefile
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/embedded_profiles.c: $(sort $(wildcard vocab/*.yaml))
$(BUILD)/embedded_vocabularies.c: vocab/builtin.txt

$(BUILD)/embedded_%.c: src/load/embed.sh
	@mkdir -p $(@D)
	sh src/load/embed.sh embedded_$* $(filter vocab/%,$^) >$@

$(BUILD)/embedded_%.o: $(BUILD)/embedded_%.c src/load/embedded.h $(CONFIG)
	$(COMPILE) -c -o $@ $<

# The cache holds structs as they lie in memory, so each entry is for one build alone.
$(BUILD)/build_id.o: $(IDENTIFIED)
	echo "const char build_id[] = \"$$(cat $^ | cksum)\";" >$(BUILD)/build_id.c
	$(COMPILE) -c -o $@ $(BUILD)/build_id.c

-include $(wildcard $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d $(BUILD)/*/*/*/*/*.d)

BINDIR = $(PREFIX)/bin
DATADIR = $(PREFIX)/share
MANDIR = $(DATADIR)/man

# Installing these runs wptok, so when cross-compiling, set COMPLETIONS to nothing.
COMPLETIONS = bash zsh fish
bash_PATH = $(DATADIR)/bash-completion/completions/wptok
zsh_PATH = $(DATADIR)/zsh/site-functions/_wptok
fish_PATH = $(DATADIR)/fish/vendor_completions.d/wptok.fish

$(BUILD)/completion.%: $(PROGRAM)
	./$(PROGRAM) --completion $* >$@

# $(call each_installed,FUNCTION): call it with each file's mode, source and place.
each_installed = \
	$(call $(1),755,$(PROGRAM),$(BINDIR)/wptok) \
	$(call $(1),644,man/wptok.1,$(MANDIR)/man1/wptok.1) \
	$(call $(1),644,man/wptok.5,$(MANDIR)/man5/wptok.5) \
	$(call $(1),644,man/wptok-recipes.7,$(MANDIR)/man7/wptok-recipes.7) \
	$(call $(1),644,vocab/README.md,$(DATADIR)/doc/wptok/vocabularies.md) \
	$(foreach shell,$(COMPLETIONS),$(call $(1),644,$(BUILD)/completion.$(shell),$($(shell)_PATH)))
put = mkdir -p "$$(dirname '$(DESTDIR)$(3)')" && install -m $(1) $(2) '$(DESTDIR)$(3)' &&
take = rm -f '$(DESTDIR)$(3)' &&

install: $(PROGRAM) $(COMPLETIONS:%=$(BUILD)/completion.%)
	umask 022 && $(call each_installed,put) true

uninstall:
	$(call each_installed,take) true
	-rmdir '$(DESTDIR)$(DATADIR)/doc/wptok'

include .packaging/packaging.mk
include tests/tests.mk

clean:
	rm -rf .build wptok

distclean: clean
	rm -f .config.mk wptok-*.tar.gz wptok-*.whl wptok_*.deb

.PHONY: all objects install uninstall clean distclean
.DELETE_ON_ERROR:
.SECONDARY:
