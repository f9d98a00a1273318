#include <random>

#include "cli/command.h"

namespace gcnkit {
namespace {

class DisasmCommand : public Command {
 protected:
  void expectRoundTrips(const std::string& files, unsigned count) const {
    expect(R"(python3 "$SOURCE/tests/cli/round_trip.py" "$BUILD/bin/gcnkit" )" + files, 0,
           testing::StartsWith(std::to_string(count) + " identical\n"));
  }
};

// Data, pointers, references of each kind, and names that are hard to spell.
constexpr const char* kAwkward = R"(
.macro address symbol, kind=rel32
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, \symbol@\kind@lo+4
  v_nop
  s_addc_u32 s5, s5, \symbol@\kind@hi+16
.endm
.globl k, unused, constant
.set constant, 5
.p2align 8
.type k, @function
k:
  address table
  address shared, gotpcrel32
  address again
  s_call_b64 s[6:7], "v1 é"
again:
  s_mov_b32 s0, lit(1)
.set inside, . - 2
  s_cbranch_scc0 again
  s_branch 1000
  .byte 1, 2, 3
.p2align 2
.type "v1 é", @function
"v1 é": s_setpc_b64 s[6:7]
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 9
  .amdhsa_next_free_sgpr 102
  .amdhsa_exception_int_div_zero 1
.end_amdhsa_kernel
.rodata
.byte 7
table: .ascii "hello"
.data
.weak shared
shared: .quad table + 2, k, zeros + 100
end:
.bss
zeros: .zero 100
.section .init_array, "aw", @init_array
.quad "v1 é"
.section .note, "a", @note
.long 7, 4, 32
.ascii "AMDGPU\0\0\x81\xa1x\xc0"
)";

TEST_F(DisasmCommand, TheExamplesInTheManualRun) { expectExamples("disasm.md"); }

TEST_F(DisasmCommand, NamesWhatCodeAndDataReferTo) {
  folder.write("awkward.s", kAwkward);
  expect(
      "gcnkit build awkward.s --arch gfx900 -o awkward; gcnkit disasm awkward", 0,
      AllOf(
          HasSubstr(
              "s_add_u32 s4, s4, .L.table@rel32@lo+4\n  v_nop\n  s_addc_u32 s5, s5, .L.table@rel32@hi+16\n"),
          HasSubstr("s_cbranch_scc0 .L.again\n  s_branch 1000\n"), HasSubstr("s_call_b64 s[6:7], .Ltext_"),
          HasSubstr("s4, shared@gotpcrel32@lo+4\n"), HasSubstr(".amdhsa_exception_int_div_zero 1"),
          HasSubstr(".set inside, . + 6\n")));
  expectRoundTrips("awkward", 1);
}

TEST_F(DisasmCommand, AnEditedSourceStillRuns) {
  folder.write("sum.cl", R"(
    __constant int table[] = {3, 1, 4, 1};
    __attribute__((noinline)) static int twice(int x) { return 2 * x; }
    __kernel void sum(__global int* out, int n) { for (int i = 0; i < n; ++i) out[i] = twice(table[i]); })");
  expect(R"(for arch in gfx803 gfx1201; do
              "$CLANG" -target amdgcn-amd-amdhsa -mcpu=$arch -nogpulib -O1 sum.cl -o $arch
              gcnkit disasm $arch | sed 's/^  s_getpc_b64/.fill 999, 4, 0xbf800000\n&/; /^.size/d' >edited.s
              gcnkit run edited.s --block 1 arg1=zeros:4 arg2=4 | tail -1
            done)",
         0, "  arg1[0]  6  2  8  2\n  arg1[0]  6  2  8  2\n");
  expectRoundTrips("gfx803 gfx1201", 2);
}

TEST_F(DisasmCommand, RandomWordsComeBackAsTheyWere) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the same words each time
  std::string source;
  for (unsigned count = 0; count < 2000; ++count) {
    const std::array draws{random(), random(), random()};
    source += ".long " + std::to_string(draws[0] & ~(draws[1] & draws[2] & 0xffffff)) + "\n";
  }
  folder.write("random.s", source);
  expect(
      "for arch in gfx803 gfx950 gfx1030 gfx1100 gfx1201; do gcnkit build random.s --arch $arch -o $arch; "
      "done",
      0, "");
  expectRoundTrips("gfx*", 5);
}

TEST_F(DisasmCommand, ABundleIsOneSourceThatBuildsAsEachOfItsObjects) {
  expect(R"(cp "$SOURCE/asm/saxpy/saxpy.s" .
            gcnkit build saxpy.s --arch gfx90a:xnack- -o 1; gcnkit build saxpy.s --arch gfx1100 -o 2
            gcnkit build kernel.s --arch gfx90a:xnack- -o 3)",
         0, "");
  folder.write("bundle", bundleOf({{"gfx90a:xnack-", read("1")},
                                   {"gfx1100", read("2")},
                                   {"gfx90a:xnack-", read("3")},
                                   {"gfx1010", "?"}}));
  expect("gcnkit disasm bundle >all.s", 0, "", HasSubstr("gfx1010 is left out"));
  expect(R"sh(same() { [ "$(gcnkit disasm $1)" = "$(gcnkit disasm built)" ]; }
            gcnkit build all.s --arch gfx90a:xnack- -o built; same 1
            gcnkit build all.s --arch gfx90a:xnack- --defsym code_object=3 -o built; same 3
            "$CLANG" -target amdgcn-amd-amdhsa -mcpu=gfx1100 all.s -o built; same 2; same 'bundle --object 2')sh",
         0, "");
  expect("gcnkit build all.s --arch gfx900 -o built", 2, "", HasSubstr("no code object here"));
  expect("gcnkit disasm bundle --list --arch gfx90a", 0,
         ContainsRegex("^ +1  gfx90a:xnack- .* 1 kernel\n +3 .* kernels\n$"));
  expect("gcnkit disasm bundle --object 2 --arch gfx900", 2, "",
         HasSubstr("has no code object 2 for gfx900"));
}

TEST_F(DisasmCommand, RefusesWhatItCannotWrite) {
  expect(R"(echo 'a_b: s_nop 0' >a.s; gcnkit build a.s --arch gfx900 -o a; LC_ALL=C sed 's/a_b/a"b/' a >quote
            gcnkit disasm quote)",
         2, "", HasSubstr("quote: the name \"a\\042b\" cannot be written"));
  expect("gcnkit disasm a >/dev/full", 2, "", HasSubstr("No space left"));
}

}  // namespace
}  // namespace gcnkit
