#include "random_kernel.h"

// NOLINTBEGIN(misc-no-recursion): statements nest
namespace gcnkit::test {

RandomKernel::RandomKernel(unsigned seed, unsigned waveSize, Theme theme)
    : random_(seed), seed_(seed), size_(waveSize), theme_(theme), exec_(waveSize == 64 ? "exec" : "exec_lo") {
  const auto sets = [&] { return theme == Theme::Lds || below(3) != 0; };
  add("start_with_scratch");
  for (unsigned index = 4; index < 8; ++index) {
    if (sets()) add("v_mov_b32 v{}, v0", index);
  }
  for (unsigned index = 0; index < 2; ++index) {
    if (sets()) add("s_mov_b32 s{}, {}", 20 + index, below(2));
    if (sets()) addCondition(maskAt(30 + 2 * index));
  }
  if (theme == Theme::Lds || below(2) != 0) {
    add("ds_write_b32 v99, v0");
    add("barrier");
  }
  addStatements(0, 4 + below(5));
  add("out {}", vector());
}

std::string RandomKernel::maskAt(unsigned first) const {
  return size_ == 64 ? fmt::format("s[{}:{}]", first, first + 1) : fmt::format("s{}", first);
}

void RandomKernel::addStatements(unsigned depth, unsigned count) {
  while (count-- > 0) {
    const unsigned kind = below(depth < 2 ? 14 : 10);
    if (kind < 3 && theme_ == Theme::Lds) {
      addLdsAccess();
    } else if (kind < 10) {
      addArithmetic();
    } else if (kind < 12) {
      addIf(depth + 1);
    } else {
      kind == 12 ? addLoop(depth + 1) : addUniformIf(depth + 1);
    }
  }
}

void RandomKernel::addArithmetic() {
  const unsigned lane = below(2) * (size_ - 3) + 1;
  // What LDS holds must not steer a kernel that races for it.
  switch (below(theme_ == Theme::Lds ? 12 : 17)) {
    case 0: return add("v_mov_b32 {}, {}", vector(), oneOf({"1", "v0", "s88"}));
    case 1: return add("v_mov_b32 {}, {}", vector(), oneOf({vector(), scalar()}));
    case 2:
      return add("{} {}, {}, {}", oneOf({"v_max_u32", "v_xor_b32"}), vector(), oneOf({vector(), "s88"}),
                 vector());
    case 3: return add("v_mad_u64_u32 v[4:5], {}, {}, 3, v[6:7]", mask(), vector());
    case 4: return add("v_cndmask_b32 {}, {}, {}, {}", vector(), oneOf({"0", vector()}), vector(), mask());
    case 5: return addCondition(mask());
    case 6:
      return add("s_{}_b{} {}, {}, {}", oneOf({"and", "or", "xor", "andn2", "orn2"}), size_, mask(), mask(),
                 oneOf({mask(), exec_, exec_}));
    case 7: return add("s_mov_b{} {}, {}", size_, mask(), oneOf({"0", "-1", exec_, mask()}));
    case 8: return add("v_writelane_b32 {}, {}, {}", vector(), oneOf({scalar(), "s30"}), lane);
    case 9: return add("v_readlane_b32 {}, {}, {}", oneOf({scalar(), "s32"}), vector(), lane);
    case 10:
      add("s_or_saveexec_b{} {}, -1", size_, maskAt(60));
      add("v_mov_b32 {}, {}", vector(), vector());
      return add("s_mov_b{} {}, {}", size_, exec_, maskAt(60));
    case 11: return add("s_mov_b32 {}, {}", scalar(), oneOf({"1", "s88", "s89"}));
    case 12: return add("private store_dword, {}, {}", vector(), 4 * below(2));
    case 13: return add("private load_dword, {}, {}", vector(), 4 * below(2));
    case 14: return add("ds_read_b32 {}, v99", vector());
    case 15: return add("ds_write_b32 v99, {}", vector());
    default: return add("out {}", vector());
  }
}

// Mostly at the lane's own dword, which a register's low bit may move into another wave's or an unwritten
// one.
void RandomKernel::addLdsAccess() {
  if (below(4) == 0) return add("{}", oneOf({"barrier", "barrier", "bare_barrier"}));
  add("v_and_b32 v10, {}, {}", oneOf({"0", "1"}), oneOf({vector(), vector(), "v99"}));
  add("v_lshlrev_b32 v10, {}, v10", size_ / 32 + 6 + below(2));
  add("v_xor_b32 v10, v99, v10");
  if (below(2) == 0) return add("{} v10, v0", oneOf({"ds_write_b32", "ds_write_b32", "ds_add_u32"}));
  add("ds_read_b32 v11, v10");
  if (below(2) == 0) add("wait_lds");
  add("out v11");
}

void RandomKernel::addCondition(const std::string& to) {
  add("v_cmp_{}_u32 {}, {}, {}", oneOf({"gt", "le"}), to, oneOf({"1", "5", "40", "s88"}),
      oneOf({"v0", "v0", vector()}));
}

void RandomKernel::addIf(unsigned depth) {
  const std::string saved = maskAt(40 + 4 * depth);
  const auto addSide = [&] {
    const std::string end = label();
    if (below(2) == 0) add("s_cbranch_execz {}", end);
    addStatements(depth, 1 + below(3));
    add("{}:", end);
  };
  const bool fresh = below(2) == 0;
  if (fresh) addCondition(saved);
  add("s_and_saveexec_b{} {}, {}", size_, saved, fresh ? saved : mask());
  const bool hasElse = below(2) == 0;
  if (hasElse) add("s_xor_b{0} {1}, {2}, {1}", size_, saved, exec_);
  addSide();
  if (hasElse) {
    add("s_andn2_saveexec_b{0} {1}, {1}", size_, saved);
    addSide();
  }
  add("s_or_b{0} {1}, {1}, {2}", size_, exec_, saved);
}

// Some lanes leave in each round, and the rest in the third.
void RandomKernel::addLoop(unsigned depth) {
  const std::string left = maskAt(40 + 4 * depth);
  const std::string leaving = maskAt(42 + 4 * depth);
  const std::string round = fmt::format("s{}", 70 + depth);
  const std::string top = label();
  add("s_mov_b{} {}, 0", size_, left);
  add("s_mov_b32 {}, 0", round);
  add("{}:", top);
  addStatements(depth, below(3));
  addCondition(leaving);
  add("s_add_u32 {0}, {0}, 1", round);
  add("s_cmp_ge_u32 {}, 3", round);
  add("s_cselect_b{0} {1}, -1, {1}", size_, leaving);
  add("s_and_b{0} {1}, {2}, {1}", size_, leaving, exec_);
  add("s_or_b{0} {1}, {2}, {1}", size_, left, leaving);
  if (below(2) == 0) addArithmetic();
  add("s_andn2_b{0} {1}, {1}, {2}", size_, exec_, left);
  add("s_cbranch_execnz {}", top);
  add("s_or_b{0} {1}, {1}, {2}", size_, exec_, left);
}

// Its sides meet, and a flag parts them again.
void RandomKernel::addUniformIf(unsigned depth) {
  const std::string flag = maskAt(40 + 4 * depth);
  const std::string meeting = label();
  const std::string end = label();
  add("s_mov_b{} {}, -1", size_, flag);
  add("s_cmp_eq_u32 {}, {}", oneOf({"s88", "s89", scalar()}), below(2));
  add("s_cbranch_scc1 {}", meeting);
  addStatements(depth, 1 + below(2));
  add("s_mov_b{} {}, 0", size_, flag);
  add("{}:", meeting);
  const bool negated = below(2) == 0;
  add("s_{}_b{} {}, {}, {}", negated ? "andn2" : "and", size_, size_ == 64 ? "vcc" : "vcc_lo", exec_, flag);
  add("s_cbranch_vcc{} {}", negated ? "nz" : "z", end);
  addStatements(depth, below(3));
  add("{}:", end);
}

}  // namespace gcnkit::test
// NOLINTEND(misc-no-recursion)
