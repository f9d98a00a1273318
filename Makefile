# The front door: each goal installs what it lacks, builds what it needs, and runs. See docs/building.md.

BUILD ?= build$(if $(SANITIZE),/$(SANITIZE))
DEVICE ?= auto
PREFIX ?= /usr/local
# Recipes read these from the environment, so that the shell never parses their values.
export BUILD DEVICE ARCH KERNEL NAME PREFIX JOBS LLVM WERROR PARSER SECONDS_EACH SANITIZE

ifeq ($(filter auto gpu emu,$(DEVICE)),)
$(error DEVICE is auto, gpu or emu, not '$(DEVICE)')
endif

ifneq ($(filter-out address thread,$(SANITIZE)),)
$(error SANITIZE is address or thread, not '$(SANITIZE)')
endif

# LLVM gives a thread its own signal stack, which AddressSanitizer would try to unmap when the thread ends.
ifeq ($(SANITIZE),address)
export ASAN_OPTIONS := use_sigaltstack=0:$(ASAN_OPTIONS)
endif

# Everything that runs kernels on the emulator reads this.
ifdef ENGINE
export GCNKIT_ENGINE := $(ENGINE)
endif

prepare = sh tools/prepare.sh
ninja = ninja -C "$$BUILD" $(if $(JOBS),-j$(JOBS))
launch = "$$BUILD/bin/gcnkit" exec

.PHONY: help build run new matrix install package test-package test test-libraries fuzz bench build-bench lint
.NOTPARALLEL:
.SILENT:

help: ## List the goals and their settings
	awk -F':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile
	echo 'Every goal takes [BUILD=folder] [JOBS=n] [LLVM=version|folder] [ROCM_PATH=folder] [WERROR=ON] [SANITIZE=address|thread]'
	echo 'Those that run kernels take [ENGINE=interp|native|cuda]'

run: ## Launch the kernels and verify them [KERNEL=name] [ARCH=target|all] [DEVICE=auto|gpu|emu]
	$(prepare) build
	$(ninja) gcnkit gcnkit-kernels
	$(launch) --device "$$DEVICE" $${ARCH:+--arch "$$ARCH"} -- "$$BUILD/bin/gcnkit-kernels" $${KERNEL:+"$$KERNEL"}

# Some systems put the machine's name in NAME, so it counts only on the command line.
new: ## Make a kernel and its test in asm/, given NAME=name
	$(if $(filter command,$(origin NAME)),,$(error give the kernel's name, as in: make new NAME=scale))
	$(prepare) build
	$(ninja) gcnkit
	"$$BUILD/bin/gcnkit" new -- "$$NAME"
	echo "run it with: make run KERNEL=$$NAME ARCH=all"

matrix: ## Run every idiom and kernel on every target [KERNEL=name] [ARCH=target] [DEVICE=auto|gpu|emu]
	$(prepare) build
	$(ninja) gcnkit gcnkit-matrix
	$(launch) --device "$$DEVICE" --arch "$${ARCH:-all}" -- "$$BUILD/idioms/gcnkit-matrix" $${KERNEL:+"$$KERNEL"} \
	  --markdown "$$BUILD/matrix.md" --json "$$BUILD/matrix.json"

# The first launch fails at once, and once only, when there is no such device.
# ThreadSanitizer gets only the suites that use threads.
threaded = $(if $(filter thread,$(SANITIZE)),emu hip rocm)
test: ## Run every test [ARCH=target] [DEVICE=auto|gpu|emu]
	$(prepare) test
	$(ninja) $(threaded:=_test)
	export GCNKIT_ARCH="$${ARCH:-all}" && $(launch) --device "$$DEVICE" -- true && \
	ctest --test-dir "$$BUILD" --parallel $(or $(JOBS),$$(nproc)) --no-tests=error --output-log "$$BUILD/test-report.txt" \
	  $(if $(filter gpu,$(DEVICE)),--verbose,--output-on-failure) $(if $(threaded),-R '^($(subst $() ,|,$(threaded)))$$')

test-libraries: ## Check rocSPARSE, rocPRIM and rocRAND against the CPU (installs 1.3 GB) [ARCH=target] [DEVICE=auto|gpu|emu]
	$(prepare) test-libraries
	$(ninja) libraries_test first_result
	$(launch) --device "$$DEVICE" --arch "$${ARCH:-all}" -- "$$BUILD/tests/libraries_test"
	$(launch) --device "$$DEVICE" --arch "$(if $(filter-out all,$(ARCH)),$$ARCH,gfx90a)" -- "$$BUILD/tests/first_result"

fuzz: ## Fuzz the parsers with libFuzzer [PARSER=name] [SECONDS_EACH=30]
	$(prepare) fuzz
	$(ninja) gcnkit gcnkit-fuzz
	sh tests/fuzz/run.sh

bench: build-bench ## Time the emulator against native code
	$(launch) --device emu --arch all -- "$$BUILD/bin/gcnkit-bench"

lint: ## Check format, static analysis, types and layering
	$(prepare) lint
	python3 tools/lint.py --build "$$BUILD" $(if $(JOBS),--jobs $(JOBS))

install: ## Install gcnkit, built for this machine's CPU [PREFIX=folder] [DESTDIR=folder]
	$(prepare) build
	$(ninja) gcnkit_product
	cmake --install "$$BUILD" --prefix "$$PREFIX"
	echo "installed in $$DESTDIR$$PREFIX; $$BUILD/install_manifest.txt lists the files"

package: ## Make a .deb and a tarball that run on any x86-64 CPU
	$(prepare) build
	sh tools/package.sh

test-package: ## Build the packages from a clone, and use them and FetchContent without it (slow)
	$(prepare) test-package
	PYTHONPATH=tests/authoring:tests/tools BUILD_FOLDER="$$BUILD" python3 -B tests/install/package_test.py

build: ## Build the command, the runtime and the tests
	$(prepare) build
	$(ninja)

build-bench: ## Build the benchmarks
	$(prepare) bench
	$(ninja) gcnkit gcnkit-bench
