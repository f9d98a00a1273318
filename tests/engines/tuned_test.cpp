// The short cuts of the native engine's tuned code, each where it applies and where it nearly does. Only the
// groups after the first run as gangs.
#include <fstream>
#include <sstream>

#include "engines/twins.h"

namespace gcnkit::emu {
namespace {

class ShortCuts : public Tuned {
 protected:
  bool hasWritten(std::string_view words) const {
    std::ostringstream sources;
    for (const auto& entry : std::filesystem::directory_iterator(cache.path())) {
      if (entry.path().extension() == ".cpp") sources << std::ifstream(entry.path()).rdbuf();
    }
    return sources.str().find(words) != std::string::npos;
  }

 private:
  ScopedVariable keep_{kKeepSourceVariable, "1"};
};

constexpr const char* kStream = "> stream; ";

// The first words are a bias of the index, the distance in bytes from a load to its store, and a step from
// one wave's indices to the next's. The pointers' carries change at the buffer's byte 4,096. The last address
// and carry are used after the loop.
TEST_F(ShortCuts, StreamsThroughPointers) {
  Twins twins(R"(s_load_dwordx4 s[8:11], s[4:5], 0
s_waitcnt lgkmcnt(0)
v_readfirstlane_b32 s3, v0
s_mul_i32 s3, s3, s10
v_lshl_add_u32 v0, s2, 8, v0
v_add3_u32 v0, v0, s3, 64
v_add_u32 v0, s8, v0
s_add_u32 s12, s4, 8192
s_addc_u32 s13, s5, 0
s_ashr_i32 s7, s9, 31
s_add_u32 s14, s12, s9
s_addc_u32 s15, s13, s7
v_mov_b32 v7, s13
s_mov_b32 s6, 3
again: v_ashrrev_i32 v1, 31, v0
v_lshlrev_b64 v[2:3], 2, v[0:1]
v_add_co_u32 v4, vcc, s12, v2
v_addc_co_u32 v5, vcc, v7, v3, vcc
global_load_dword v6, v[4:5], off
v_mov_b32 v5, s15
v_add_co_u32 v4, vcc, s14, v2
v_addc_co_u32 v5, s[10:11], v5, v3, vcc
v_mad_u32_u24 v6, v6, 3, v0
global_store_dword v[4:5], v6, off
v_add_u32 v0, 1024, v0
s_sub_u32 s6, s6, 1
s_cmp_lg_u32 s6, 0
s_cbranch_scc1 again
v_addc_co_u32 v6, vcc, v6, v2, vcc
global_store_dword v[4:5], v6, off
s_endpgm)");
  for (const u32 size : {256, 100, 64}) {
    for (const int bias : {0, -400, -1400, -2000}) {
      for (const int distance : {0, 4, -4, 260, 1020, 1024, 20'000}) {
        for (const u32 step : {0, 1})
          twins.expectAgreement(Engine::Native, 4, size, {u32(bias), u32(distance), step});
      }
    }
  }
  EXPECT_TRUE(hasWritten(kStream));
}

// The first words are the buffer's size, and what each wave adds to the scalar offset.
TEST_F(ShortCuts, StreamsEachWidthUpToTheEndOfABuffer) {
  for (const auto [bytes, load, store, data] : {std::tuple(1, "ubyte", "byte", "v4"),
                                                {2, "ushort", "short", "v4"},
                                                {12, "dwordx3", "dwordx3", "v[4:6]"},
                                                {16, "dwordx4", "dwordx4", "v[4:7]"}}) {
    Twins twins(fmt::format(R"(s_load_dwordx2 s[6:7], s[4:5], 0
s_waitcnt lgkmcnt(0)
v_readfirstlane_b32 s3, v0
s_mul_i32 s3, s3, s7
s_mov_b32 s7, 0x20000
v_lshl_add_u32 v0, s2, 8, v0
v_mul_lo_u32 v1, v0, {0}
v_add_u32 v2, 32768, v1
buffer_load_{1} {3}, v1, s[4:7], s3 offen offset:64
v_xor_b32 v4, v4, v0
buffer_store_{2} {3}, v2, s[4:7], 0 offen
global_store_{2} v1, {3}, s[4:5] offset:64
s_endpgm)",
                            bytes, load, store, data));
    for (const u32 size : {65536, 32768 + 700 * bytes, 64 + 768 * bytes, 48 + 768 * bytes, 64 + 600 * bytes})
      twins.expectAgreement(Engine::Native, 4, 256, {size, 0});
    twins.expectAgreement(Engine::Native, 4, 256, {65536, 1});
  }
  EXPECT_TRUE(hasWritten(kStream));
}

// The first word is the distance from the loads to the store between them. Each load gives one dword.
TEST_F(ShortCuts, StreamsALoadOfWhatWasJustStored) {
  Twins twins(R"(s_load_dword s6, s[4:5], 0
s_waitcnt lgkmcnt(0)
s_add_u32 s6, s4, s6
s_addc_u32 s7, s5, 0
v_lshl_add_u32 v0, s2, 8, v0
v_lshlrev_b32 v1, 3, v0
global_load_dwordx2 v[2:3], v1, s[4:5] offset:64
global_store_dwordx2 v1, v[0:1], s[6:7] offset:64
global_load_dwordx2 v[4:5], v1, s[4:5] offset:64
v_xor_b32 v2, v2, v5
v_lshlrev_b32 v1, 2, v0
v_add_u32 v1, 32768, v1
global_store_dword v1, v2, s[4:5]
s_endpgm)");
  for (const u32 distance : {0, 16384}) twins.expectAgreement(Engine::Native, 4, 256, {distance});
  EXPECT_TRUE(hasWritten(kStream));
}

// Lanes map to addresses as (id >> shift & mask) * step. The first word may skip the instruction that makes
// it so, which the engine does not foresee. The others are a mask for EXEC, and what each wave adds to its
// addresses.
TEST_F(ShortCuts, ReadsTiles) {
  for (const auto [shift, mask, step] : {std::tuple(4, 15, 64), {0, 15, 16}, {3, 7, 132}, {0, 63, 6}}) {
    Twins twins(fmt::format(R"(s_load_dwordx4 s[8:11], s[4:5], 0
v_lshlrev_b32 v1, 4, v0
v_lshl_add_u32 v7, s2, 12, v1
global_load_dwordx4 v[2:5], v7, s[4:5] offset:16
s_waitcnt vmcnt(0) lgkmcnt(0)
ds_write_b128 v1, v[2:5]
s_barrier
v_readfirstlane_b32 s3, v0
s_mul_i32 s3, s3, s10
v_and_b32 v1, 27, v0
s_cmp_eq_u32 s8, 0
s_cbranch_scc1 skipped
v_bfe_u32 v1, v0, {}, {}
skipped: s_mov_b32 s6, {}
v_mad_u32_u24 v1, v1, s6, v2
v_sub_u32 v1, v1, v2
v_add_u32 v1, s3, v1
s_and_b32 exec_lo, exec_lo, s9
s_barrier
ds_read_b128 v[2:5], v1 offset:16
v_xor_b32 v0, v0, v2
ds_read_b64 v[2:3], v1 offset:72
v_mad_u32_u24 v0, v0, v3, v4
v_add_u32 v1, 8, v1
ds_read_b32 v1, v1 offset:4
v_add3_u32 v5, v5, v1, v0
s_mov_b64 exec, -1
global_store_dwordx4 v7, v[2:5], s[4:5] offset:16
s_endpgm)",
                            shift, std::popcount(u32(mask)), step),
                "gfx906", kWithLds);
    for (const u32 foreseen : {1, 0}) {
      for (const u32 exec : {~0U, 0x8421f00eU}) {
        for (const u32 ofWave : {0, 1})
          twins.expectAgreement(Engine::Native, 3, 256, {foreseen, exec, ofWave});
      }
    }
  }
  EXPECT_TRUE(hasWritten("const Broadcasts loads"));
  EXPECT_TRUE(hasWritten("stage<4, true, 0, 16, 32"));
}

// Forty sums, each of which also reads its neighbour before and after that changes.
TEST_F(ShortCuts, ReordersALoopWithManyResults) {
  Twins twins(R"(v_lshl_add_u32 v1, s2, 6, v0
v_mul_u32_u24 v1, 160, v1
.macro each_sum body:vararg
  .set n, 0
  .rept 40
    \body
    .set n, n + 1
  .endr
.endm
each_sum global_load_dword v[2+n], v1, s[4:5] offset:4*n
s_mov_b32 exec_lo, 0xf00fa5a5
each_sum v_mad_u32_u24 v[2+n], v[2+(n+7)-(n+7)/40*40], 3, v[2+n]
each_sum v_xad_u32 v[41-n], v[2+n], v0, v[41-n]
s_mov_b32 exec_lo, -1
each_sum global_store_dword v1, v[2+n], s[4:5] offset:4*n
s_endpgm)",
              "gfx906", "", 48);
  twins.expectAgreement(Engine::Native, 3, 64);
}

// Each lane leaves after as many passes as its word says, so the waves of a gang make different numbers of
// them.
TEST_F(ShortCuts, RepeatsABlockAndCountsItsPasses) {
  Twins twins(R"(s_load_dwordx2 s[8:9], s[4:5], 0
v_lshl_add_u32 v1, s2, 8, v0
v_lshlrev_b32 v1, 2, v1
global_load_dword v2, v1, s[4:5] offset:16
s_waitcnt vmcnt(0) lgkmcnt(0)
v_and_b32 v3, s8, v2
v_add_u32 v3, s9, v3
v_cvt_f32_u32 v4, v0
again: v_mul_f32 v4, 0.5, v4
v_add_u32_dpp v2, v2, v2 row_shr:1
v_cmpx_ne_u32 vcc, 0, v3
v_subrev_u32 v3, 1, v3
s_cbranch_execnz again
s_mov_b64 exec, -1
v_xor_b32 v2, v2, v4
global_store_dword v1, v2, s[4:5] offset:16
s_endpgm)");
  for (const u32 varying : {0, 7, 0xfff}) {
    for (const u32 least : {0, 130, 3000}) twins.expectAgreement(Engine::Native, 3, 256, {varying, least});
  }
  EXPECT_TRUE(hasWritten("++passes"));
}

}  // namespace
}  // namespace gcnkit::emu
