# Builds the npm package's files into dist/, by way of OUT. `make js` at the top installs what this needs, and runs it.
OUT ?= ../build/js
DIST = $(OUT)/dist

CFLAGS = -O2
WASM_CC = clang --target=wasm32-wasi -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext
WARNINGS = -Wall -Wextra -Wconversion -Wshadow
LINK_FLAGS = -mexec-model=reactor -Wl,--strip-all,--stack-first,-z,stack-size=1048576,--max-memory=$(MAX_MEMORY)
# With at most 2 GiB, every address is a positive number in JavaScript. A short scene can ask for any amount, and is
# refused at 1 GiB, where a phone would close the page.
MAX_MEMORY = 2147483648
$(OUT)/%-scenes.wasm: MAX_MEMORY = 1073741824
RAPIDJSON ?= /usr/include/rapidjson
# The notices of the libraries that are linked. What comes from LLVM's headers and builtins is exempt from having one.
COPYRIGHTS ?= /usr/share/doc/wasi-libc/copyright /usr/share/doc/rapidjson-dev/copyright

# All of the scene reader but what opens files. It is not where the time goes, so it is compiled to be small.
READER = $(filter-out %/file.c %/image.c %/png_check.c,$(wildcard ../tools/scene/*.c ../tools/view/*.c))
reader = $(patsubst ../%.c,$(OUT)/$(1)d/%.o,$(READER) $(wildcard ../tools/scene/$(1)d/*.c) ../js/native/scene.c)
engine = $(addprefix $(OUT)/$(1)d/,engine.o shims.o js/native/host.o)

ENTRIES = 2d 3d 2d-scenes 3d-scenes
FILES = $(ENTRIES:%=%.wasm.js) $(wildcard runtime/*.js) NOTICES.txt

.PHONY: package
.DELETE_ON_ERROR:
package: $(addprefix $(DIST)/,$(FILES))
	@diff -r $(DIST) dist >/dev/null 2>&1 || { rm -rf dist && cp -R $(DIST) dist; }
	@cp ../LICENSE .

compile = $(WASM_CC) $(CFLAGS) -std=gnu11 $(WARNINGS) -DCAROM_NO_THREADS -Inative -I../include -I../include/carom/$(1)d

# The engine keeps its neutral prefix, since each module holds one dimension.
define dimension
$(OUT)/$(1)d/engine.c: $(shell find ../src -type d)
	@cmake -DDIMENSION=$(1) -DPART=includes -DOUTPUT=$$@ -P ../cmake/amalgamate.cmake
$(OUT)/$(1)d/shims.c: $(wildcard generate/*.py ../scripts/reference/headers.py) $(shell find ../include -name '*.h')
	@echo "$(1)D binding"
	@PYTHONPATH=../scripts/reference python3 -B generate/generate.py $(1) $$@ $(DIST) $(call compile,$(1))
$(OUT)/$(1)d/%.o: $(OUT)/$(1)d/%.c
	@echo "$(1)D $$*.c"
	@$(call compile,$(1)) -I../src -I../src/$(1)d -MMD -MP -c $$< -o $$@
$(OUT)/$(1)d/%.o: ../%.c
	@mkdir -p $$(@D)
	@$(call compile,$(1)) -Os -I../src -I../src/$(1)d -I../tools/scene -MMD -MP -c $$< -o $$@
$(OUT)/$(1)d.wasm: $(call engine,$(1))
$(OUT)/$(1)d-scenes.wasm: $(call engine,$(1)) $(call reader,$(1)) $(OUT)/text.o $(OUT)/value.o
endef
$(foreach each,2 3,$(eval $(call dimension,$(each))))
-include $(shell find $(OUT) -name '*.d' 2>/dev/null)

# RapidJSON's folder is linked here, since its parent has this machine's own C headers.
$(OUT)/include/rapidjson:
	@mkdir -p $(@D) && ln -sfn $(RAPIDJSON) $@
$(OUT)/%.o: ../tools/scene/%.cpp | $(OUT)/include/rapidjson
	@$(WASM_CC) $(CFLAGS) -Os -std=c++11 $(WARNINGS) -DNDEBUG -fno-exceptions -fno-rtti -isystem $(OUT)/include -MMD -MP -c $< -o $@

$(OUT)/%.wasm:
	@$(WASM_CC) $(LINK_FLAGS) $^ -o $@

# As JavaScript, the module needs nothing of a bundler or a server. Compressed, it is no larger for that.
$(DIST)/%.wasm.js: $(OUT)/%.wasm
	@printf 'export default "%s";\n' "$$(gzip -9nc $< | base64 | tr -d '\n')" >$@

# RapidJSON's header names a holder that Debian's file lacks.
$(DIST)/NOTICES.txt: ../LICENSE $(COPYRIGHTS) $(RAPIDJSON)/rapidjson.h
	@mkdir -p $(@D)
	@{ echo "Carom's WebAssembly holds parts of wasi-libc, and in the entry points for scenes RapidJSON."; \
	   for file in $< $(COPYRIGHTS); do printf '\n%s\n\n' ---------- && cat $$file || exit; done; \
	   sed '/^\/\//!q' $(RAPIDJSON)/rapidjson.h; } >$@

$(DIST)/runtime/%: runtime/%
	@mkdir -p $(@D) && cp $< $@
