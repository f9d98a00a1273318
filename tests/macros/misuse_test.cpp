// What needs no device: messages on misuse, and what the declarations put in the descriptor and metadata.
#include <gmock/gmock.h>

#include "object/assembler.h"
#include "object/clang.h"
#include "object/code_object.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// `|` ends a line.
Assembled assembleLines(std::string text, const char* target, bool wave64 = false) {
  std::ranges::replace(text, '|', '\n');
  const ScratchFolder folder;
  return assemble(folder.write("k.s", ".include \"gcnkit.inc\"\n" + text + "\n"),
                  {.target = TargetId::parse(target), .wave64 = wave64});
}

Kernel build(const std::string& declarations, const char* target, bool wave64 = false) {
  const Assembled built = assembleLines(".kernel k|" + declarations + "|.body|.end_kernel", target, wave64);
  return CodeObject::parse(built.codeObject, "k")->kernels().front();
}

void expectRefusal(const std::string& text, const char* message) {
  EXPECT_THAT([&] { assembleLines(text, "gfx906"); }, ThrowsMessage<InputError>(HasSubstr(message))) << text;
}

TEST(Misuse, OfTheOrderOfDeclarations) {
  expectRefusal(".kernel a|.body|.kernel b", "the kernel before 'b' has no .end_kernel");
  expectRefusal(".kernel a|.body|.end_kernel|.kernel a", "'a' cannot name a kernel");
  expectRefusal(".kernel a|.end_kernel", ".end_kernel needs a .kernel and a .body");
  expectRefusal(".kernel a|.body|s_endpgm", "the kernel 'a' has no .end_kernel");
  expectRefusal(".body", ".body comes once, after .kernel");
  expectRefusal(".kernel a|.exposed vcc", ".exposed belongs after .body");
  expectRefusal(".vgpr x", "registers are declared between .kernel and .end_kernel");
  expectRefusal("lane_div_u32_v 0, 1, 2", "give this macro its v_tmp operand");
}

TEST(Misuse, OfDeclarations) {
  for (const auto& [lines, message] : {
           std::pair{".sgpr i|.arg n, uint", ".arg belongs after .kernel, before any register"},
           {".arg uint, n", "'n' is not an argument type"},
           {".arg n, uint, const", "'n' is not a pointer"},
           {".arg p, uint*, out", "the access of 'p' is const or left out"},
           {".struct_arg s, 6", "'s' needs an alignment of 4, 8 or 16"},
           {".arg x, uint|.vgpr x", "'x' is already declared"},
           {".set x, 1|.vgpr x", "'x' already names a constant or a label"},
           {".builtin thread_x", "'thread_x' is not a builtin"},
           {".vgprs x, 4", "the number of registers comes first"},
           {".sgprs 100, many", "out of sgprs: there is no room for 'many'"},
           {".agprs 4, acc", "this target has no AGPRs"},
           {".lds tile, 65537", "'tile' does not fit"},
           {".lds tile, 4, 3", "an alignment that is a power of two"},
           {".dynamic_lds rest|.lds tile, 4", "'tile' follows .dynamic_lds"},
           {".group_size 64, 32", "a workgroup has 1 to 1024 work-items"},
           {".group_size 1024|.vgprs 64, many", "'k' has too many VGPRs for its .group_size"},
       }) {
    expectRefusal(std::string(".kernel k|") + lines + "|.body|.end_kernel", message);
  }
}

TEST(Misuse, OfOperands) {
  for (const auto& [lines, message] : {
           std::pair{"v_mov_b32 v[y], 0|v_mov_b32 v[y+1], 0",
                     "k.s:7: error: this uses a VGPR that is not declared"},
           {"s_mov_b32 s50, 0", "k.s:6: error: this uses an SGPR that is not declared"},
           {"lane_id y+1", "this uses a VGPR that is not declared"},
           {"lane_id by", "'by' is not declared with .vgpr"},
           {"lane_id v[x]", "leave the brackets out of v[x]"},
           {"add_u32 v[x], x, v[y]", "s[x] or v[x], not x"},
           {"add_u64_v x, x, x", "'x' is too short: this operand needs 2 registers"},
           {"magic_divrem_u31_v x, y, x, by", "'x' and 'x' must not share a register"},
           {"const_div_u32_v x, y, 0", "a constant divisor is from 1 to 2^32 - 1, not 0"},
           {"global_id x", "add `.builtin group_size_x`"},
           {"buffer_load byte, x, y, by", "'byte' is not a type to load"},
           {"global_load dword, x, y, by, 2048", "the offset 2048 is not between -2048 and 2047"},
           {"private_load dword, x", "the kernel has no private memory"},
           {".scope|.vgpr t|.end_scope|lane_id t", "'t' is out of scope"},
           {".scope|.vgpr t|.end_scope|v_mov_b32 v[t], 0", "invalid register index"},
           {".scope", "a .scope has no .end_scope"},
           {".end_scope", ".end_scope has no .scope"},
           {".free x|lane_id x", "'x' is out of scope"},
           {".free x|.free x", "'x' is not the name of a register in scope"},
           {".exposed x", "'x' is not declared with .sgpr"},
           {"mask_ready 4", "'4' is not vcc, all or a declared name"},
           {"load_args by, by", "load_args needs .manual_args"},
           {".lds tile, 4", ".lds belongs between .kernel and .body"},
       }) {
    expectRefusal(std::string(".kernel k|.arg by, MagicU32|.vgpr x, y|.body|") + lines + "|.end_kernel",
                  message);
  }
}

TEST(Misuse, OfManualArguments) {
  for (const auto& [lines, message] : {
           std::pair{"group_start to", "this macro reads group_size_x"},
           {"load_args to, p, n", "do not fit in 'to'"},
           {"load_args to, n, p", "are not in that order"},
           {"load_args to, to", "'to' is not an argument"},
           {"load_args to, p|load_args to, n|add_u64_s p, p, p", "'p' is out of scope"},
       }) {
    expectRefusal(
        std::string(
            ".kernel k|.arg p, int*|.arg n, int|.builtin group_size_x|.manual_args|.sgprs 2, to|.body|") +
            lines + "|.end_kernel",
        message);
  }
}

TEST(Declarations, PutAgprsAfterTheVgprsOnlyInAUnifiedFile) {
  const Kernel unified = build(".vgprs 8, x|.agprs 16, acc", "gfx942");  // v0, a gap, v2 to v9
  EXPECT_EQ(unified.descriptor.accumOffset, 12);
  EXPECT_EQ(unified.metadata.vgprs, 28);
  EXPECT_EQ(unified.metadata.agprs, 16);
  EXPECT_EQ(build(".vgprs 8, x|.agprs 16, acc", "gfx908").metadata.vgprs, 16);
}

// The limits are those that clang keeps to for a kernel with groups of 1024.
TEST(Declarations, AllowOnlyGroupsThatTheRegistersLeaveRoomFor) {
  EXPECT_EQ(build(".vgprs 63, x", "gfx906").metadata.maxGroupSize, 1024);
  EXPECT_EQ(build(".vgprs 64, x", "gfx906").metadata.maxGroupSize, 768);
  EXPECT_EQ(build(".vgprs 126, x", "gfx90a").metadata.maxGroupSize, 1024);
  EXPECT_EQ(build(".vgprs 127, x", "gfx1030").metadata.maxGroupSize, 1024);
  EXPECT_LT(build(".vgprs 128, x", "gfx1030").metadata.maxGroupSize, 1024);
}

TEST(Declarations, SetUpSixteenSgprsOnGfx1100InWave32) {
  EXPECT_EQ(build("", "gfx1100").descriptor.userSgprs, 15);
  EXPECT_EQ(build(".builtin group_id_z", "gfx1100").descriptor.userSgprs, 13);
  EXPECT_EQ(build("", "gfx1100", true).descriptor.userSgprs, 2);
}

TEST(Declarations, KeepNamesThatYamlWouldReadAsValues) {
  const Kernel kernel = build(".arg n, uint|.arg null, float*, const|.arg true, int", "gfx900");
  ASSERT_EQ(kernel.metadata.arguments.size(), 3);
  EXPECT_EQ(kernel.metadata.arguments[0].name, "n");
  EXPECT_EQ(kernel.metadata.arguments[1].name, "null");
  EXPECT_TRUE(kernel.metadata.arguments[1].isConst);
}

}  // namespace
}  // namespace gcnkit
