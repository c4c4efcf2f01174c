# Each target first installs what it needs and the machine lacks. ARGS goes to the program that a
# target runs, as in `make bench-kernels ARGS='--scale 0.002 fft'`. See docs/testing.md.

PREFIX ?= /usr/local
# The one folder in which OpenCL's loader looks for platforms, whatever the prefix.
VENDORS ?= /etc/OpenCL/vendors

INSTALL = scripts/install-tools.sh
BUILT = $(or $(CARGO_TARGET_DIR),target)
RELEASE = $(BUILT)/release
ICD = liboclc_icd.so
VENV = target/venv
PYOPENCL = pyopencl-2026.1.5
# Left to the shell, because make expands a recipe before that has installed anything.
CLANG ?= $$(command -v clang-15 || echo clang)

.PHONY: fuzz radeon stress bench bench-kernels bench-runtime bench-math bench-programs vendors portable
.PHONY: build install uninstall deb run test test-hosts lint piglit floor swiftshader conformance apps
.PHONY: bench-check fuzz-readers

build:
	$(INSTALL) build
	cargo build --release -p oclc -p oclc-icd

# Under sudo this installs what `make build` left, because root seldom has Rust.
install: $(if $(SUDO_USER),,build)
	install -D "$(RELEASE)/oclc" "$(DESTDIR)$(PREFIX)/bin/oclc"
	install -D -m 644 "$(RELEASE)/$(ICD)" "$(DESTDIR)$(PREFIX)/lib/$(ICD)"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/oclc" LICENSE-APACHE LICENSE-MIT
	echo "$(PREFIX)/lib/$(ICD)" | install -D -m 644 /dev/stdin "$(DESTDIR)$(VENDORS)/oclc.icd"

uninstall:
	rm -f "$(DESTDIR)$(VENDORS)/oclc.icd"
	rm -f "$(DESTDIR)$(PREFIX)/bin/oclc" "$(DESTDIR)$(PREFIX)/lib/$(ICD)"
	rm -rf "$(DESTDIR)$(PREFIX)/share/doc/oclc"

deb:
	$(INSTALL) deb
	rm -rf target/deb
	$(MAKE) install PREFIX=/usr VENDORS=/etc/OpenCL/vendors DESTDIR=target/deb
	scripts/build-deb.sh target/deb target

# Compiles the FFT sample to SPIR-V with the command line, then runs that module and checks it.
run:
	$(INSTALL) build run
	cargo build --release -p oclc -p oclc-samples --bin oclc --example sample
	$(RELEASE)/oclc samples/kernels/fft.cl -o target/fft.spv
	$(RELEASE)/examples/sample fft --module target/fft.spv $(ARGS)

# Lavapipe's device is called llvmpipe.
test test-hosts piglit: export OCLC_DEVICE = llvmpipe

test: lint test-hosts
	$(INSTALL) test clang
	CLANG=$(CLANG) cargo test --workspace --no-fail-fast -- --quiet $(ARGS)

# Runs the C and Python samples through the system's OpenCL loader. With --tests, cargo chooses the
# features that `cargo test` does, so nothing is built twice.
test-hosts: export OCL_ICD_VENDORS = $(abspath $(BUILT))/debug/$(ICD)
test-hosts:
	$(INSTALL) build test host python
	cargo build --workspace --lib --tests
	$(CC) -O2 -Wall -Wextra -Werror samples/host/fft.c -o target/fft -lOpenCL -lm
	target/fft samples/kernels/fft.cl
	PYOPENCL_NO_CACHE=1 $(VENV)/bin/python samples/host/matmul.py

lint:
	$(INSTALL) build lint python
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
	$(VENV)/bin/ruff check --cache-dir target/ruff
	git ls-files -z '*.py' | xargs -0 -r $(VENV)/bin/mypy --strict --cache-dir target/mypy

piglit:
	$(INSTALL) build test
	cargo test --release -p oclc-tests --test piglit -- --suite generated_tests/cl --quiet $(ARGS)

# All cases and all of piglit's programs, on lavapipe masked to Vulkan 1.0 and on SwiftShader.
floor: export OCLC_DEVICE = llvmpipe
floor: export OCLC_MASK = floor
floor: TOOLS = build test
swiftshader: export OCLC_DEVICE = swiftshader
swiftshader: export VK_ICD_FILENAMES = /usr/lib/chromium/vk_swiftshader_icd.json
swiftshader: TOOLS = build test swiftshader
floor swiftshader:
	$(INSTALL) $(TOOLS)
	cargo test --release -p oclc-tests --test cases -- --skip ::floor --quiet
	cargo test --release -p oclc-tests --test piglit -- ::descriptors-opt --quiet \
	    --suite tests/cl/program --suite generated_tests/cl

fuzz: export GALLIVM_PERF ?= nopt
fuzz: export MESA_SHADER_CACHE_DISABLE = true
fuzz: export OCLC_CACHE_DIR = target/fuzz-cache
fuzz: export OCLC_TEST_WITHOUT ?= spirv-val
fuzz:
	$(INSTALL) build test clang
	CLANG=$(CLANG) cargo run --release -p oclc-fuzz --example fuzz -- $(ARGS)

radeon:
	$(INSTALL) build test
	cargo run --release -p oclc-tests --example radeon -- $(ARGS)

fuzz-readers:
	$(INSTALL) build test
	cargo run --release -p oclc-fuzz --example fuzz-readers -- $(ARGS)

stress:
	$(INSTALL) build run host
	cargo test --release -p oclc-icd --test loader -- --ignored --test-threads 1 --nocapture $(ARGS)

# CTS names the test_conformance folder of a built Khronos CTS.
conformance: build
	$(INSTALL) test host
	python3 -m tests.conformance --icd "$(RELEASE)/$(ICD)" $(if $(CTS),--cts "$(CTS)") $(ARGS)

apps: build target/$(PYOPENCL)
	$(INSTALL) run apps pocl python
	$(VENV)/bin/python -m tests.apps --icd "$(RELEASE)/$(ICD)" \
	    --pyopencl target/$(PYOPENCL)/test $(ARGS)

# PyOpenCL's tests are only in its source archive.
target/$(PYOPENCL):
	$(INSTALL) python
	$(VENV)/bin/pip download --quiet --no-deps --no-binary pyopencl --dest target \
	    $(subst -,==,$(PYOPENCL))
	tar -C target -xf $@.tar.gz

bench:
	$(INSTALL) build clang
	cargo build --release -p oclc -p oclc-bench --bin oclc --example bench-compile
	$(RELEASE)/examples/bench-compile --clang $(CLANG) $(ARGS) samples/kernels/*.cl

# The benchmarks see the machine's platforms, and this build in place of an installed oclc.
vendors:
	$(INSTALL) build run opencl
	rm -rf target/vendors
	install -D -m 644 -t target/vendors $(VENDORS)/*.icd
	echo "$(abspath $(RELEASE))/$(ICD)" > target/vendors/oclc.icd

bench-kernels bench-runtime bench-math: vendors
	cargo build --release -p oclc-bench -p oclc-icd --lib --example $@
	OCL_ICD_VENDORS=target/vendors/ $(RELEASE)/examples/$@ $(ARGS)

# BASELINE names an .icd file, and POLYBENCH the OpenCL folder of a built PolyBench/GPU.
BASELINE ?= $(firstword $(filter-out %/oclc.icd,$(wildcard $(VENDORS)/*.icd)))
bench-programs: build vendors
	$(INSTALL) host apps python
	$(CC) -O2 -Wall -Wextra -shared -fPIC tests/peers/kernel_time.c -o target/kernel_time.so -lOpenCL
	$(VENV)/bin/python -m tests.peers "$(BASELINE)" target/vendors/oclc.icd \
	    $(if $(POLYBENCH),--polybench "$(POLYBENCH)") $(ARGS)

# The second level of checks beside Oclgrind's, on the workloads that use local memory.
bench-check: export OCLC_CHECK = 2
bench-check: export OCLGRIND_DATA_RACES = 1
bench-check:
	$(INSTALL) oclgrind
	mkdir -p target/oclgrind
	echo /usr/lib/oclgrind/liboclgrind-rt-icd.so > target/oclgrind/oclgrind.icd
	$(MAKE) bench-kernels VENDORS=target/oclgrind ARGS='--scale 0.0005 --timeout 300 \
	    --warm-up-ms 0 --warm-up-iterations 0 --batches 1 $(or $(ARGS),tuned)'

# Gathers in target/portable the programs that a machine with a GPU but no Rust needs.
portable:
	$(INSTALL) build
	mkdir -p target/portable
	cargo build --release --workspace --lib --bin oclc --example sample --example bench-kernels \
	    --example bench-runtime --example bench-math --example fuzz \
	    --test cases --test math_accuracy --test piglit --test plain_vulkan \
	    --message-format json-render-diagnostics > target/portable.json
	strip --strip-unneeded -o target/portable/$(ICD) $(RELEASE)/$(ICD)
	sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' target/portable.json | while read -r path; do \
	    name=$$(basename "$$path" | sed -E 's/-[0-9a-f]{16}$$//'); \
	    strip -o "target/portable/$$name" "$$path" || exit; \
	done
