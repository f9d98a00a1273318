#!/bin/sh
# Makes a .deb and a tarball in $BUILD. They run on any x86-64 CPU, and hold a faster runtime for each later level.
set -eu

faster='x86-64-v3 x86-64-v4'
[ "$(uname -m)" = x86_64 ] || { echo "gcnkit: packages are for x86-64; use make install" >&2; exit 2; }

# Takes a level, a target to build, and settings for CMake. With fmt built in, the tarball needs only what any system has.
build() {
  level=$1 target=$2
  shift 2
  python3 tools/configure.py build --build "$BUILD/package/$level" --llvm "${LLVM-}" --werror "${WERROR-}" \
    --define GCNKIT_MARCH="$level" --define CMAKE_CXX_FLAGS=-DFMT_HEADER_ONLY "$@"
  ninja -C "$BUILD/package/$level" ${JOBS:+-j"$JOBS"} "$target"
}

for level in $faster; do build "$level" gcnkit_runtime; done
build x86-64 gcnkit_product --define GCNKIT_FASTER_CPUS="$(echo "$faster" | tr ' ' ';')" \
  --define GCNKIT_ZSH_FOLDER=share/zsh/vendor-completions
cpack --config "$BUILD/package/x86-64/CPackConfig.cmake" -B "$(cd "$BUILD" && pwd)"
