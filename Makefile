# The everyday commands, in front of CMake. Each first installs the system packages that it lacks.
#
#   make          build/carom                 make dist         regenerate the single headers
#   make run      simulate and draw a sample  make check-dist   fail if they are stale
#   make test     all tests                   make lint         format and lint
#   make install  the libraries, into PREFIX  make archive      the committed sources as a .tar.gz
#   make reference  regenerate docs/reference.md from the headers
#   make laws     the laws of physics on random worlds, with LAWS="..." as its arguments
#   make bench    the benchmark, with BENCH="..." as its arguments
#   make bench-js the same for the npm package, beside Rapier
#   make js       the npm package's files, in js/dist; `npm pack` in js/ runs it
#   make web      the front page, manual and playground, as static files in build/web/site
#   make examples the games and small programs, into build/examples; they need raylib
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
COST ?= 1 30
SCENE ?= scenes/smash-3d.json
PREFIX ?= /usr/local
RELEASE = carom-$(shell sed -n 's/^.define CAROM_VERSION "\(.*\)"/\1/p' include/carom/common.h)

TOOL_PACKAGES = @tools

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all run test laws bench bench-js js web examples dist check-dist reference install archive lint clean

# $(call build,TARGET,PACKAGES)
define build
@scripts/install-packages $(2)
@cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
@cmake --build $(BUILD) --parallel $(JOBS) --target $(1)
endef

all:
	$(call build,carom,$(TOOL_PACKAGES))

run: all
	$(BUILD)/carom run $(SCENE) --picture $(BUILD)/sample.png

test:
	$(call build,carom_tests,@tests)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

laws:
	$(call build,carom_laws,@tests)
	@status=0; for d in 2 3; do \
		$(BUILD)/tests/laws/laws_$${d}d --output $(BUILD)/law-failures $(LAWS) || status=1; \
		$(BUILD)/tests/laws/cost_$${d}d $(COST) || status=1; \
	done; exit $$status

bench:
	$(call build,carom_bench,$(TOOL_PACKAGES))
	$(BUILD)/carom_bench $(BENCH)

bench-js: js
	@command -v npm >/dev/null || scripts/install-packages npm
	@npm --prefix bench/js ci --silent --no-audit --no-fund --ignore-scripts
	node bench/js/main.js $(BENCH)

js:
	@scripts/install-packages @js
	@$(MAKE) -C js -j $(JOBS) OUT=$(abspath $(BUILD))/js

web: js
	@scripts/install-packages @site
	@command -v npm >/dev/null || scripts/install-packages npm
	@$(MAKE) -C web -j $(JOBS) OUT=$(abspath $(BUILD))/web
	@echo "To see it: node web/serve.js $(BUILD)/web/site"

examples:
	@scripts/install-packages @compiler
	@cmake -S examples -B $(BUILD)/examples --log-level=NOTICE $(CMAKE_FLAGS)
	@cmake --build $(BUILD)/examples --parallel $(JOBS)

check-dist: CHECK = ON
dist check-dist:
	@scripts/install-packages cmake
	cmake -DDIMENSION=2 -DPART=whole -DOUTPUT=dist/carom2d.h -DCHECK=$(CHECK) -P cmake/amalgamate.cmake
	cmake -DDIMENSION=3 -DPART=whole -DOUTPUT=dist/carom3d.h -DCHECK=$(CHECK) -P cmake/amalgamate.cmake
	cmake -DOUTPUT=dist/carom_tiny.h -DCHECK=$(CHECK) -P cmake/amalgamate_tiny.cmake

reference:
	@scripts/install-packages python3
	python3 -B scripts/reference/write.py

# A build of its own, since the one above is only for this machine's processor.
install:
	@scripts/install-packages @compiler
	@cmake -S . -B $(BUILD)/install --log-level=WARNING -DCAROM_TOOLS=OFF "-DCMAKE_INSTALL_PREFIX=$(PREFIX)" $(CMAKE_FLAGS)
	@cmake --build $(BUILD)/install --parallel $(JOBS)
	cmake --install $(BUILD)/install

archive:
	@scripts/install-packages git
	@mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ --output=$(BUILD)/$(RELEASE).tar.gz HEAD

lint:
	@scripts/install-packages @lint
	@tests/examples/fetch-raylib
	JOBS=$(JOBS) scripts/lint

clean:
	rm -rf $(BUILD)
