#!/usr/bin/env bash
# Packs a tree that `make install PREFIX=/usr DESTDIR=TREE` has filled into a Debian package.
#
# Usage: build-deb.sh TREE OUTPUT-FOLDER
set -euo pipefail
umask 022
tree=$(realpath "$1")
output=$(realpath "$2")

version=$("$tree/usr/bin/oclc" --version)
binaries=("$tree/usr/bin/oclc" "$tree/usr/lib/liboclc_icd.so")
strip --strip-unneeded "${binaries[@]}"

# dpkg-shlibdeps only works beside a source package's control file, even an empty one.
mkdir "$tree/DEBIAN"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
install -D /dev/null "$scratch/debian/control"
linked=$(cd "$scratch" && dpkg-shlibdeps -O "${binaries[@]}")

# Neither loader is linked: oclc opens Vulkan's at run time, and OpenCL's opens oclc.
cat >"$tree/DEBIAN/control" <<END
Package: oclc
Version: ${version##* }
Architecture: $(dpkg --print-architecture)
Maintainer: The oclc project
Installed-Size: $(du -sk "$tree" | cut -f1)
Depends: ${linked#shlibs:Depends=}, libvulkan1, ocl-icd-libopencl1 | libopencl1
Recommends: mesa-vulkan-drivers | vulkan-icd
Suggests: clinfo, ocl-icd-opencl-dev
Provides: opencl-icd
Section: devel
Priority: optional
Description: OpenCL C compiler and OpenCL platform for Vulkan
 The oclc command compiles OpenCL C to Vulkan compute modules and runs them.
 The installable client driver runs OpenCL programs on any Vulkan device.
END
dpkg-deb --root-owner-group --build "$tree" "$output"
