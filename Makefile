# Each target first installs what it needs and the machine lacks. ARGS goes to the program that a
# target runs, as in `make bench-kernels ARGS='--scale 0.002 fft'`. See docs/testing.md.

INSTALL = scripts/install-tools.sh
RELEASE = target/release
VENV = target/venv
CLANG ?= $(shell command -v clang-15 || echo clang)

.PHONY: build run test lint piglit bench bench-kernels portable

build:
	$(INSTALL) build
	cargo build --release -p oclc

# Compiles the FFT sample to SPIR-V with the command line, then runs that module and checks it.
run:
	$(INSTALL) build run
	cargo build --release -p oclc -p oclc-samples --bin oclc --example sample
	$(RELEASE)/oclc samples/kernels/fft.cl -o target/fft.spv
	$(RELEASE)/examples/sample fft --module target/fft.spv $(ARGS)

# Lavapipe's device is called llvmpipe.
test piglit: export OCLC_DEVICE = llvmpipe

test: lint
	$(INSTALL) test
	cargo test --workspace --no-fail-fast -- --quiet $(ARGS)

lint:
	$(INSTALL) build lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
	$(VENV)/bin/ruff check --cache-dir target/ruff
	git ls-files -z '*.py' | xargs -0 -r $(VENV)/bin/mypy --strict --cache-dir target/mypy

piglit:
	$(INSTALL) build test
	cargo test --release -p oclc-tests --test piglit -- --suite generated_tests/cl --quiet $(ARGS)

bench:
	$(INSTALL) build clang
	cargo build --release -p oclc -p oclc-bench --bin oclc --example bench-compile
	$(RELEASE)/examples/bench-compile --clang $(CLANG) $(ARGS) samples/kernels/*.cl

bench-kernels:
	$(INSTALL) build run opencl
	cargo build --release -p oclc-bench --example bench-kernels
	$(RELEASE)/examples/bench-kernels $(ARGS)

# Gathers in target/portable the programs that a machine with a GPU but no Rust needs.
portable:
	$(INSTALL) build
	mkdir -p target/portable
	cargo build --release --workspace --bin oclc --example sample --example bench-kernels \
	    --test cases --test piglit --test plain_vulkan --message-format json-render-diagnostics \
	    > target/portable.json
	sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' target/portable.json | while read -r path; do \
	    name=$$(basename "$$path" | sed -E 's/-[0-9a-f]{16}$$//'); \
	    strip -o "target/portable/$$name" "$$path" || exit; \
	done
