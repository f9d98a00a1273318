#!/bin/sh
# Installs Debian packages, with sudo only when not root. With no packages, it only fetches apt's lists.
set -eu

fail() {
  echo "gcnkit: $1" >&2
  exit 2
}

wanted=${*:-LLVM 19 or newer, with clang, lld and its development libraries}
command -v apt-get >/dev/null || fail "there is no apt-get here. Install the equivalent of: $wanted"
as_root=
if [ "$(id -u)" != 0 ]; then
  command -v sudo >/dev/null || fail "there is no sudo here. Run make once as root, or have root install: $wanted"
  as_root=sudo
fi

if [ $# = 0 ]; then
  echo "gcnkit: fetching the package lists${as_root:+ with sudo}" >&2
else
  echo "gcnkit: installing${as_root:+ with sudo}: $*" >&2
fi
# One unreachable source should not stop an install from the others.
$as_root apt-get -qq update >&2 || true
[ $# = 0 ] || $as_root env DEBIAN_FRONTEND=noninteractive \
  apt-get -qq -o DPkg::Lock::Timeout=120 -o Dpkg::Use-Pty=0 install --no-install-recommends "$@" >/dev/null ||
  fail "could not install: $*"
