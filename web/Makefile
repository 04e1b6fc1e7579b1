# Writes the playground's static files into OUT/site. `make web` at the top installs what this needs, and runs it.
OUT ?= ../build/web
SITE = $(OUT)/site

PAGE = $(wildcard view/*.* playground/*.*)
PACKAGE = $(patsubst ../js/dist/%,carom/%,$(wildcard ../js/dist/*.js ../js/dist/runtime/*.js))
THREE = node_modules/three
FILES = $(PAGE) $(patsubst ../%,%,$(wildcard ../scenes/*.json)) three/three.module.js three/three.core.js three/LICENSE

.PHONY: site
.DELETE_ON_ERROR:
site: $(addprefix $(SITE)/,$(PACKAGE) $(FILES))

# The npm package, which `make js` has built.
$(SITE)/carom/%: ../js/dist/%
	$(call copy,$<)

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
