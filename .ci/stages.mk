# The stages of .ci/run, which sets CI_BUILD to the build folder and CI_CHOSEN to the stages that were named, if any.

# Make starts them in this order, so the longest go first.
STAGES = release sanitized determinism web windows lint packages examples races tiny emscripten coacd dist

$(foreach name,$(filter-out $(STAGES),$(CI_CHOSEN)),$(error There is no stage $(name)))
CHOSEN = $(filter $(or $(CI_CHOSEN),$(STAGES)),$(STAGES))

# Each recipe is one Bash script, which .ci/stage runs under the name of its target.
SHELL = .ci/stage
.SHELLFLAGS = $@
.ONESHELL:
.PHONY: chosen $(STAGES)

chosen: $(CHOSEN)

# Some stages use the command line that the release stage builds. They wait for it if it was chosen, and run even if it
# fails, since that is most often a test's failure. As its dependants, make would start them after all the others.
WAIT_FOR_RELEASE = $(if $(filter release,$(CHOSEN)),until [ -e "$$CI_BUILD/logs/release.status" ]; do sleep 1; done)

# Whichever stage first needs the npm package's WebAssembly builds it.
BUILD_PACKAGE = flock "$$CI_BUILD" make js BUILD="$$CI_BUILD/web/checked" CFLAGS="-O2 -Werror"

# Make starts several programs for each of these stages' hundreds of targets, and Ninja does not.
release sanitized races: export CMAKE_GENERATOR = Ninja

# The stages use CAROM_UNITY_BUILD, to save time. One of the packages compiles each module alone. The release stage
# leaves out debugging information, which changes no instruction. It builds one engine, with assertions, for the tests
# and the command line alike; the sanitized stage runs the same tests on an engine without.
release:
	make test BUILD="$$CI_BUILD/release" CMAKE_FLAGS="-DCAROM_WERROR=ON -DCAROM_UNITY_BUILD=ON -DCAROM_ASSERTIONS=ON \
	    -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' -DCAROM_API_TEST_FLAGS=-Og -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld"
	cmake --build "$$CI_BUILD/release" --parallel "$$JOBS" --target carom_bench

sanitized:
	BUILD="$$CI_BUILD" tests/sanitized/run

determinism:
	$(BUILD_PACKAGE)
	PACKAGE_BUILD="$$CI_BUILD/web/checked" tests/backends/compare

windows:
	BUILD="$$CI_BUILD" tests/windows/run

emscripten:
	BUILD="$$CI_BUILD" tests/backends/emscripten

lint:
	make lint

packages:
	tests/packages/check

examples:
	$(WAIT_FOR_RELEASE)
	CAROM="$$CI_BUILD/release/carom" BUILD="$$CI_BUILD/examples" tests/examples/run

# The npm package is packed from the WebAssembly that the pages were tested with.
web:
	$(BUILD_PACKAGE)
	$(WAIT_FOR_RELEASE)
	export CAROM="$$CI_BUILD/release/carom"
	status=0
	BUILD="$$CI_BUILD/web" tests/web/run || status=1
	BUILD="$$CI_BUILD/web/checked" tests/js/run || status=1
	exit $$status

coacd:
	$(WAIT_FOR_RELEASE)
	CAROM="$$CI_BUILD/release/carom" tests/coacd/run

races:
	tests/races

tiny:
	tests/tiny/replay

dist:
	make check-dist
