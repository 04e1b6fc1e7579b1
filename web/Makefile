# Writes the playground's static files into OUT/site. `make web` at the top installs what this needs, and runs it.
OUT ?= ../build/web
SITE = $(OUT)/site

CFLAGS = -O2
WASM_CC = clang --target=wasm32-wasi -msimd128 -mbulk-memory
WASM_FLAGS = $(CFLAGS) -std=gnu11 -Wall -Wextra -Wconversion -Wshadow -DCAROM_NO_THREADS -MMD -MP
# A scene that needs more than 1 GiB is refused, where a phone would close the page.
LINK_FLAGS = -mexec-model=reactor -Wl,--export-dynamic,--strip-all,--stack-first,-z,stack-size=1048576 \
             -Wl,--max-memory=1073741824

# All of the scene reader but what opens files.
READER = $(filter-out %/file.c %/image.c %/png_check.c,$(wildcard ../tools/scene/*.c))
sources = $(READER) $(wildcard ../tools/scene/$(1)d/*.c ../tools/view/*.c ../web/wasm/*.c)
objects = $(OUT)/$(1)d/engine.o $(patsubst ../%.c,$(OUT)/$(1)d/%.o,$(call sources,$(1)))

PAGE = $(wildcard view/*.* playground/*.*)
THREE = node_modules/three
FILES = $(PAGE) $(patsubst ../%,%,$(wildcard ../scenes/*.json)) three/three.module.js three/three.core.js three/LICENSE

.PHONY: site
.DELETE_ON_ERROR:
site: $(addprefix $(SITE)/,carom2d.wasm carom3d.wasm $(FILES))

compile = $(WASM_CC) $(WASM_FLAGS) -Iwasm -I../include -I../include/carom/$(1)d -I../src -I../src/$(1)d -I../tools/scene

# The engine keeps its neutral prefix, since each module holds one dimension.
define module
$(OUT)/$(1)d/engine.c: $(shell find ../src -type d)
	@cmake -DDIMENSION=$(1) -DPART=includes -DOUTPUT=$$@ -P ../cmake/amalgamate.cmake
$(OUT)/$(1)d/engine.o: $(OUT)/$(1)d/engine.c
	@echo "$(1)D engine"
	@$(call compile,$(1)) -c $$< -o $$@
$(OUT)/$(1)d/%.o: ../%.c
	@mkdir -p $$(@D)
	@echo "$(1)D $$*.c"
	@$(call compile,$(1)) -c $$< -o $$@
$(SITE)/carom$(1)d.wasm: $(call objects,$(1))
	@mkdir -p $$(@D)
	@$(WASM_CC) $(LINK_FLAGS) $$^ -o $$@
-include $(patsubst %.o,%.d,$(call objects,$(1)))
endef
$(foreach dimension,2 3,$(eval $(call module,$(dimension))))

copy = @mkdir -p $(@D) && cp $(1) $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts
$(SITE)/three/%.js: node_modules/.package-lock.json
	$(call copy,$(THREE)/build/$*.js)
$(SITE)/three/LICENSE: node_modules/.package-lock.json
	$(call copy,$(THREE)/LICENSE)
$(SITE)/scenes/%: ../scenes/%
	$(call copy,$<)
$(SITE)/%: %
	$(call copy,$<)
