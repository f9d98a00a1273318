#!/bin/sh
# Runs configure.py for a goal (build, bench, lint and so on), unless it already has with the same settings and scripts.
# This is a shell script because a new machine may have no Python, and an unchanged one should not wait for it.
set -eu

goal=$1
stamp=$BUILD/prepared
key=$({
  printf '%s\n' "$PWD" "${LLVM-}" "${ROCM_PATH-}" "${WERROR-}" "${SANITIZE-}"
  cat tools/configure.py tools/toolchain.py
} | cksum)
[ -f "$BUILD/build.ninja" ] && grep -qsx "$goal $key" "$stamp" && exit

# Debian's python3-minimal lacks most of the standard library.
python3 -c 'import argparse, dataclasses, json, shutil' 2>/dev/null || sh tools/install.sh python3
still_valid=$(grep -s " $key\$" "$stamp" || true)
rm -f "$stamp"
python3 tools/configure.py "$goal" --build "$BUILD" --llvm "${LLVM-}" --werror "${WERROR-}" \
  --define GCNKIT_SANITIZE="${SANITIZE-}"
printf '%s\n' "$still_valid" "$goal $key" >"$stamp"
