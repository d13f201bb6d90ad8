# Archives and packages.  README.md here says how the portable program is made.

DIST = wptok-$(VERSION)
DIST_FILES = Makefile configure README.md src man tests vocab \
	.ci .packaging .clang-format .clang-tidy .gitignore

dist:
	rm -rf .build/$(DIST) && mkdir -p .build/$(DIST)
	cp -pR $(DIST_FILES) .build/$(DIST)
	tar -C .build --exclude=__pycache__ -czf $(DIST).tar.gz $(DIST)

deb: $(PROGRAM)
	rm -rf .build/deb
	$(MAKE) install DESTDIR=.build/deb/root PREFIX=/usr \
	    zsh_PATH=/usr/share/zsh/vendor-completions/_wptok
	.packaging/deb.sh .build/deb $(VERSION)

TOOLS = .build/tools
ZIG = $(abspath $(TOOLS))/zig
MACHINE = $(shell uname -m)
GLIBC = 2.17
# The same promise under its older name, which is all that pip knows before 20.3.
PLATFORMS = manylinux_$(subst .,_,$(GLIBC))_$(MACHINE) manylinux2014_$(MACHINE)
PORTABLE = $(MACHINE)-linux-gnu.$(GLIBC)
DIST_BIN = $(DIST)-linux-$(MACHINE)

$(TOOLS)/ready: .packaging/requirements.txt
	$(PYTHON) -m venv $(TOOLS)
	$(TOOLS)/bin/pip install -q -r $<
	ln -sfn "$$($(TOOLS)/bin/python -c 'import ziglang; print(ziglang.__path__[0])')/zig" $(ZIG)
	touch $@

# .build/TARGET has the libraries and the settings for one of Zig's targets.
.build/%/NOTICES: .packaging/libraries.sh $(TOOLS)/ready
	CC='$(ZIG) cc -target $*' AR='$(ZIG) ar' .packaging/libraries.sh $(@D)
	printf "\n==== Zig's compiler runtime, which is linked into this program ====\n\n" | \
	    cat - "$$(dirname "$$(readlink $(ZIG))")/LICENSE" >>$@

.build/%/config.mk: .build/%/NOTICES configure
	PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR='$(abspath $(@D))/lib/pkgconfig' ./configure CONFIG=$@ \
	    CC='$(ZIG) cc -target $*' CFLAGS='-O2 -fPIE' CPPFLAGS= LDFLAGS='-s -pie'

# $(call for_target,TARGET): the arguments for a build with those settings.
for_target = CONFIG=.build/$(1)/config.mk BUILD=.build/$(1)/build PROGRAM=.build/$(1)/wptok

portable: .build/$(PORTABLE)/config.mk
	rm -rf .build/$(DIST_BIN)
	$(MAKE) $(call for_target,$(PORTABLE)) install DESTDIR=.build/$(DIST_BIN) PREFIX=
	install -m 644 .build/$(PORTABLE)/NOTICES .build/$(DIST_BIN)/share/doc/wptok

dist-bin: portable
	tar -C .build --owner=0 --group=0 -czf $(DIST_BIN).tar.gz $(DIST_BIN)

wheel: portable
	.packaging/wheel.sh .build/$(DIST_BIN) $(VERSION) $(TOOLS)/bin/wheel $(PLATFORMS)

.PHONY: dist deb portable dist-bin wheel
