#!/bin/sh
# `make fuzz`: seeds each parser from the project's own files, and fuzzes it. What fails is saved in tests/fuzz/found.
set -eu

root=$PWD
bin=$(cd "$BUILD/bin" && pwd)
work=$bin/../fuzz
all='npy bundle object disasm source instruction value'
for parser in $all; do mkdir -p "$work/$parser"; done
cd "$work"

cp "$root"/tests/golden/*-one/*.npy npy
cp "$root"/asm/saxpy/saxpy.s "$root"/tests/object/data/lines.* "$root"/tests/hip/kernels.s source
printf '.amdgpu_metadata\n- .a: 1\n.b\n.end_amdgpu_metadata\nx\f%s\n' 'Included from /scratch/gcnkit_copy_0.s:40:
/scratch/gcnkit_copy_0.s:41:1: error: invalid HSA metadata
x;@1
^' >source/messages
for arch in gfx803 gfx942 gfx1201; do
  "$bin/gcnkit" build "$root/asm/saxpy/saxpy.s" --arch $arch -o object/saxpy-$arch
  "$bin/gcnkit" build "$root/tests/macros/print.s" --arch $arch -o disasm/print-$arch
  cp object/saxpy-$arch disasm
done
sed -n 's/^> *\([^$]*\)$/\1/p' "$root"/tests/instructions/*.cases | sort -u | split -l1 -a3 - instruction/
printf '%s\n' 'v0:f16=[1.5,nan],2' 'a[0:3]:f32=lane*4+i' 'exec=lane<8?1:0' 'buffer+4[8]:u8=~i%3' 's[0:1]=-0x1' \
  float:range:2x3:1:0.5 i8:random:9:-1:1 half:edges:4 double:1e3,0x1p3,inf u16:fill:3:0b1 | split -l1 - value/seed
python3 - <<'END'
import struct, zlib
name = b"hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-"
plain = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<4Q", 1, 56 + len(name), 4, len(name)) + name + b"\x7fELF"
packed = zlib.compress(plain)
open("bundle/plain", "wb").write(plain + b"\0" + plain)
open("bundle/packed", "wb").write(b"CCOB" + struct.pack("<2H2IQ", 2, 0, 24 + len(packed), len(plain), 0) + packed)
END
cp object/saxpy-gfx803 bundle

# LLVM is not built with the sanitizer, so what its headers poison would never be unpoisoned. After a crash of its
# disassembler, which the decoder survives, it leaks.
export ASAN_OPTIONS=allow_user_poisoning=0:detect_leaks=0
status=0
for parser in ${PARSER:-$all}; do
  echo "fuzzing $parser"
  PARSER=$parser "$bin/gcnkit-fuzz" "$parser" -max_total_time="${SECONDS_EACH:-30}" -timeout=10 -max_len=16384 \
    -artifact_prefix="$root/tests/fuzz/found/$parser-" >"$parser.log" 2>&1 || { status=1; tail -60 "$parser.log"; }
  grep '^Done' "$parser.log" || true
done
exit $status
