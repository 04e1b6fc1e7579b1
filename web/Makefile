# Writes the site's static files into OUT/site. `make web` at the top installs what this needs, and runs it.
OUT ?= ../build/web
SITE = $(OUT)/site

PAGE = $(wildcard view/*.* playground/*.*)
PACKAGE = $(patsubst ../js/dist/%,carom/%,$(wildcard ../js/dist/*.js ../js/dist/runtime/*.js))
THREE = node_modules/three
# The theme's notices. They cite the Apache licence, which its icons are under, and do not hold its text.
THEME_COPYRIGHTS ?= /usr/share/doc/mkdocs-material/copyright /usr/share/common-licenses/Apache-2.0
FILES = $(PAGE) $(patsubst ../%,%,$(wildcard ../scenes/*.json)) three/three.module.js three/three.core.js NOTICES.txt

.PHONY: site
.DELETE_ON_ERROR:
site: $(addprefix $(SITE)/,index.html $(PACKAGE) $(FILES))

# The front page and the manual quote files from all over the checkout, so they are made every time. A site map
# and a page for missing files would have to know the site's address. The search needs no other languages' stemmers.
.PHONY: $(SITE)/index.html
$(SITE)/index.html: $(patsubst ../dist/%,$(SITE)/download/%,$(wildcard ../dist/*.h))
	@cd ../js && npm pack --silent --ignore-scripts --pack-destination $(abspath $(SITE))/download >/dev/null
	@node site/gather.js $(OUT)/mkdocs $(SITE)/download
	@mkdocs build --config-file $(OUT)/mkdocs/mkdocs.yml 2>$(OUT)/mkdocs/log || ! cat $(OUT)/mkdocs/log
	@rm -rf $(SITE)/manual $(OUT)/mkdocs/built/sitemap.* $(OUT)/mkdocs/built/404.html
	@rm -r $(OUT)/mkdocs/built/assets/javascripts/lunr
	@cp -R $(OUT)/mkdocs/built/. $(SITE)
$(SITE)/download/%: ../dist/%
	$(call copy,$<)

# The npm package, which `make js` has built.
$(SITE)/carom/%: ../js/dist/%
	$(call copy,$<)

copy = @mkdir -p $(@D) && cp $(1) $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts
$(SITE)/three/%.js: node_modules/.package-lock.json
	$(call copy,$(THREE)/build/$*.js)
$(SITE)/NOTICES.txt: ../js/dist/NOTICES.txt node_modules/.package-lock.json $(THEME_COPYRIGHTS)
	@mkdir -p $(@D)
	@{ echo "This site holds Carom, three.js and Material for MkDocs."; \
	   for file in $< $(THREE)/LICENSE $(THEME_COPYRIGHTS); do printf '\n%s\n\n' ---------- && cat $$file || exit; done; } >$@
$(SITE)/scenes/%: ../scenes/%
	$(call copy,$<)
$(SITE)/%: %
	$(call copy,$<)
