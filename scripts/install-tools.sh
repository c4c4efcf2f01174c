#!/usr/bin/env bash
# Installs what the Makefile's targets need and this Debian or Ubuntu machine lacks.
#
# Usage: install-tools.sh GROUP...
#   build   a C compiler, for linking
#   run     the Vulkan loader, and lavapipe if there is no driver
#   test    lavapipe, the validation layer, spirv-val and piglit
#   host    the OpenCL loader and headers
#   lint    rustfmt, clippy and shellcheck
#   python  ruff, mypy, PyOpenCL and what its tests need, in target/venv
#   apps    the applications that `make apps` runs
#   pocl    the platform that results are compared with
#   deb     the tools that make a Debian package
#   clang   the compiler that `make bench` and random programs compare with
#   opencl  the OpenCL loader, and PoCL if there is no platform
#   swiftshader  a CPU driver with no integers but 32-bit ones (Debian only)
#   oclgrind  the checker that `make bench-check` compares with
set -euo pipefail
cd "$(dirname "$0")/.."

venv=target/venv
# mypy needs mpmath to check the script that computes the math library's coefficients.
python_packages=(ruff==0.17.8 mypy==2.5.0 mpmath==1.3.0 pyopencl==2026.1.5 pytest mako)

# Each element lists the names that one package has in different releases, best first.
missing=()

has_command() { command -v "$1" >/dev/null; }
has_file() { compgen -G "$1" >/dev/null; }
has_library() { [[ $(/sbin/ldconfig -p) == *"$1"* ]]; }
has_vulkan_file() { has_file "/usr/share/vulkan/$1" || has_file "/etc/vulkan/$1"; }

has_vulkan_driver() {
    [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] || has_vulkan_file 'icd.d/*.json'
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

find_missing() {
    case $1 in
    build)
        has_command cc || missing+=(gcc libc6-dev)
        ;;
    run)
        has_library libvulkan.so.1 || missing+=(libvulkan1)
        has_vulkan_driver || missing+=(mesa-vulkan-drivers)
        ;;
    test)
        has_library libvulkan.so.1 || missing+=(libvulkan1)
        has_vulkan_file 'icd.d/lvp_icd*.json' || missing+=(mesa-vulkan-drivers)
        has_vulkan_file explicit_layer.d/VkLayer_khronos_validation.json ||
            missing+=("vulkan-validationlayers vulkan-validation-layers")
        has_command spirv-val || missing+=(spirv-tools)
        has_file '/usr/lib/*/piglit/tests/cl' || missing+=(piglit)
        ;;
    host)
        has_file /usr/include/CL/cl.h && has_file '/usr/lib/*/libOpenCL.so' ||
            missing+=(ocl-icd-opencl-dev)
        has_command python3 || missing+=(python3)
        ;;
    lint)
        has_command shellcheck || missing+=(shellcheck)
        has_command git || missing+=(git)
        ;;
    python)
        python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
        ;;
    apps)
        has_command clblast_test_xaxpy || missing+=(clblast-tests)
        has_command clpeak || missing+=(clpeak)
        has_command darktable-cli || missing+=(darktable)
        has_command ffmpeg || missing+=(ffmpeg)
        has_command gegl || missing+=(gegl)
        has_command hashcat || missing+=(hashcat)
        has_command javac || missing+=(default-jdk-headless)
        has_file /usr/share/java/lwjgl.jar || missing+=(liblwjgl-java)
        ;;
    pocl)
        has_file /etc/OpenCL/vendors/pocl.icd || missing+=(pocl-opencl-icd)
        ;;
    swiftshader)
        has_file /usr/lib/chromium/vk_swiftshader_icd.json || missing+=(chromium-common)
        ;;
    deb)
        has_command dpkg-shlibdeps || missing+=(dpkg-dev)
        ;;
    clang)
        has_command clang-15 || has_command clang || missing+=("clang-15 clang")
        ;;
    oclgrind)
        has_command oclgrind || missing+=(oclgrind)
        ;;
    opencl)
        has_library libOpenCL.so.1 || missing+=(ocl-icd-libopencl1)
        has_file '/etc/OpenCL/vendors/*.icd' || missing+=(pocl-opencl-icd)
        ;;
    *)
        echo "$0: unknown group '$1'" >&2
        exit 2
        ;;
    esac
}

# Prints the first of the space-separated names that this release can install.
first_available() {
    local name
    for name in $1; do
        if [[ $(LC_ALL=C apt-cache policy "$name") == *Candidate:\ [0-9]* ]]; then
            echo "$name"
            return
        fi
    done
    echo "$0: apt has no package '$1' (on Ubuntu, enable the universe repository)" >&2
    return 1
}

install_packages() {
    local names packages=()
    if ! has_command apt-get; then
        echo "$0: this is not Debian or Ubuntu; please install: ${missing[*]}" >&2
        exit 1
    fi
    as_root apt-get update -qq
    for names in "${missing[@]}"; do
        packages+=("$(first_available "$names")")
    done
    echo "Installing ${packages[*]}"
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

install_linters() {
    cargo fmt --version &>/dev/null || rustup component add rustfmt
    cargo clippy --version &>/dev/null || rustup component add clippy
}

install_python_packages() {
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check "${python_packages[@]}"
}

for group; do
    find_missing "$group"
done
if ((${#missing[@]} > 0)); then
    install_packages
fi
if [[ " $* " == *" lint "* ]]; then
    install_linters
fi
if [[ " $* " == *" python "* ]]; then
    install_python_packages
fi
