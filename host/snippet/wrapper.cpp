#include "snippet/wrapper.h"

#include <fmt/core.h>

#include <algorithm>

#include "target/input_error.h"

// The wrapper's SGPRs:
//   s80       SCC                 s[84:87]  the LDS image      s[96:99]  the private segment
//   s81       M0                  s[88:91]  the buffer         s100      the wave's first work-item
//   s[82:83]  EXEC                s[92:95]  the wave's records s101      a temporary
// Its two VGPRs are ones that no place names, and hold nothing while the snippet runs.

namespace gcnkit::snippet {
namespace {

constexpr unsigned kArgumentBytes = 48;

unsigned vgprsAllocated(const Target& target) {
  return target.has(Feature::UnifiedVgprFile) ? 2 * kVectorRegisters : kVectorRegisters;
}

std::string scalarName(unsigned index) {
  switch (index) {
    case kScc: return "s80";
    case kM0: return "s81";
    case kExec: return "s82";
    case kExec + 1: return "s83";
    case kVcc: return "vcc_lo";
    case kVcc + 1: return "vcc_hi";
    default: return fmt::format("s{}", index);
  }
}

class Wrapper {
 public:
  Wrapper(const Snippet& snippet, std::string_view kernel)
      : snippet_(snippet), target_(*snippet.dialect.target), kernel_(kernel) {
    address_ = unnamedVgprBelow(kVectorRegisters);
    data_ = unnamedVgprBelow(address_);
  }

  std::string write(unsigned fileNumber, unsigned wrapperLine) {
    const auto locate = [&](unsigned line) {
      if (fileNumber != 0) emit(".loc {} {}", fileNumber, line);
    };
    emit(".text\n.globl {0}\n.p2align 8\n.type {0},@function\n{0}:", kernel_);
    locate(wrapperLine);
    readArguments();
    if (snippet_.ldsBytes > 0) copyLds(true);
    loadRegisters();
    for (const Line& line : snippet_.lines) {
      locate(line.number);
      text_ += line.text + '\n';
    }
    locate(wrapperLine);
    storeRegisters();
    if (snippet_.ldsBytes > 0) copyLds(false);
    emit("s_endpgm\n.size {0}, .-{0}", kernel_);
    describeKernel();
    return std::move(text_);
  }

 private:
  template <class... Arguments>
  void emit(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += snippet_.dialect.spell(fmt::format(format, std::forward<Arguments>(arguments)...)) + '\n';
  }

  bool names(Space space, unsigned index) const {
    return std::ranges::binary_search(snippet_.record, Register{space, index});
  }
  bool needsScratchSetUp() const {
    return snippet_.scratchBytes > 0 && !target_.has(Feature::ArchitectedScratch);
  }

  unsigned unnamedVgprBelow(unsigned limit) const {
    while (limit-- > 0) {
      if (!names(Space::Vgpr, limit)) return limit;
    }
    throw InputError("the wrapper needs two VGPRs that no place names");
  }

  void readArguments() {
    const char* arguments = needsScratchSetUp() ? "s[4:5]" : "s[0:1]";
    if (snippet_.ldsBytes > 0) emit("s_load_dwordx4 s[84:87], {}, 0", arguments);
    emit("s_load_dwordx8 s[88:95], {}, 16", arguments);
    if (needsScratchSetUp()) setUpScratch();
    if (target_.has(Feature::LdsNeedsM0)) emit("s_mov_b32 m0, -1");
    waitForScalarLoads();
    if (snippet_.waves == 1) return;
    emit("v_readfirstlane_b32 s100, v0\ns_mul_i32 s101, s100, {}", snippet_.recordBytes());
    emit("s_add_u32 s92, s92, s101\ns_addc_u32 s93, s93, 0\n$nops");
  }

  // s[0:3] is the private segment, s[6:7] the flat scratch init and s8 the wave's offset in both.
  void setUpScratch() {
    emit("s_add_u32 s96, s0, s8\ns_addc_u32 s97, s1, 0\ns_mov_b64 s[98:99], s[2:3]");
    if (target_.generation == Generation::Gfx8) {
      emit("s_add_u32 s6, s6, s8\ns_lshr_b32 flat_scratch_hi, s6, 8\ns_mov_b32 flat_scratch_lo, s7");
    } else if (target_.generation == Generation::Gfx9) {
      emit("s_add_u32 flat_scratch_lo, s6, s8\ns_addc_u32 flat_scratch_hi, s7, 0");
    } else {
      emit("s_add_u32 s6, s6, s8\ns_addc_u32 s7, s7, 0");
      emit("s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s6\ns_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s7");
    }
  }

  void waitForScalarLoads() {
    emit("{}", target_.has(Feature::SplitWaitCounters) ? "s_wait_kmcnt 0" : "s_waitcnt 0");
  }

  void computeAddress(std::string_view firstLane, unsigned bytesPerLane) {
    emit("v_mbcnt_lo_u32_b32 v{}, -1, {}", address_, firstLane);
    if (snippet_.dialect.waveSize == 64) emit("v_mbcnt_hi_u32_b32 v{0}, -1, v{0}", address_);
    emit("v_mul_u32_u24 v{0}, {1}, v{0}", address_, bytesPerLane);
  }

  // Each pass moves one dword for each work-item. That is a power of two bytes, so `or` adds the offset.
  void copyLds(bool in) {
    if (!in && snippet_.waves > 1) emit("$barrier");
    if (target_.has(Feature::LdsNeedsM0)) emit("s_mov_b32 m0, -1");
    emit("s_mov_b32 s101, 0\n.L{}_{}:\n$nops", kernel_, in ? "in" : "out");
    computeAddress(snippet_.waves > 1 ? "s100" : "0", 4);
    emit("v_or_b32 v{0}, s101, v{0}", address_);
    if (in) {
      emit("buffer_load_dword v{0}, v{1}, s[84:87], $zero offen\n$wait\nds_write_b32 v{1}, v{0}", data_,
           address_);
    } else {
      emit("ds_read_b32 v{0}, v{1}\n$wait\nbuffer_store_dword v{0}, v{1}, s[84:87], $zero offen", data_,
           address_);
    }
    emit("s_add_u32 s101, s101, {}", snippet_.workItems() * 4);
    if (target_.generation >= Generation::Gfx12) emit("$nops");
    emit("s_cmp_lt_u32 s101, {}\ns_cbranch_scc1 .L{}_{}", snippet_.ldsBytes, kernel_, in ? "in" : "out");
    if (in) emit("{}", snippet_.waves > 1 ? "$barrier" : "$wait");
  }

  void accessRecord(std::string_view direction, unsigned vgpr, Register reg) {
    emit("buffer_{}_dword v{}, v{}, s[92:95], $zero offen offset:{}", direction, vgpr, address_,
         snippet_.offsetOf(reg));
  }

  void accessScratch(std::string_view direction, unsigned index) {
    if (needsScratchSetUp())
      return emit("buffer_{}_dword v{}, off, $scratch, 0 offset:{}", direction, data_, index * 4);
    if (direction == "load") return emit("scratch_load_dword v{}, off, off offset:{}", data_, index * 4);
    emit("scratch_store_dword off, v{}, off offset:{}", data_, index * 4);
  }

  void loadRegisters() {
    computeAddress("0", snippet_.recordBytes());
    emit("s_load_dwordx2 s[82:83], s[92:93], {}", snippet_.offsetOf({Space::Sgpr, kExec}));
    for (const Register reg : snippet_.record) {
      if (reg.space == Space::Sgpr) {
        if (reg.index == kExec || reg.index == kExec + 1) continue;
        emit("s_load_dword {}, s[92:93], {}", scalarName(reg.index), snippet_.offsetOf(reg));
      } else if (reg.space == Space::Vgpr) {
        accessRecord("load", reg.index, reg);
      } else {
        accessRecord("load", data_, reg);
        emit("$wait");
        if (reg.space == Space::Scratch) accessScratch("store", reg.index);
        if (reg.space == Space::Agpr) emit("v_accvgpr_write_b32 a{}, v{}", reg.index, data_);
      }
    }
    emit("$wait");
    // Before gfx10, only a write of the whole of VCC updates VCCZ.
    if (names(Space::Sgpr, kVcc) || names(Space::Sgpr, kVcc + 1)) emit("s_mov_$b $vcc, $vcc");
    if (names(Space::Sgpr, kM0)) emit("s_mov_b32 m0, s81");
    if (names(Space::Sgpr, kScc)) emit("s_cmp_lg_u32 s80, 0");
    emit("s_mov_$b $exec, $s82\n$nops");
  }

  void storeRegisters() {
    const auto wants = [&](unsigned sgpr) { return snippet_.results.contains({Space::Sgpr, sgpr}); };
    emit("$wait\n$nops");
    if (wants(kScc)) emit("s_cselect_b32 s80, 1, 0");
    if (wants(kM0)) emit("s_mov_b32 s81, m0");
    if (wants(kExec) || wants(kExec + 1)) emit("s_mov_$b $s82, $exec");
    emit("s_mov_$b $exec, -1");
    if (target_.generation >= Generation::Gfx10) emit("$nops");
    computeAddress("0", snippet_.recordBytes());
    for (const Register reg : snippet_.results) {
      if (reg.space == Space::Sgpr) emit("v_mov_b32 v{}, {}", data_, scalarName(reg.index));
      if (reg.space == Space::Agpr) emit("v_accvgpr_read_b32 v{}, a{}\ns_nop 1", data_, reg.index);
      if (reg.space == Space::Scratch) {
        accessScratch("load", reg.index);
        emit("$wait");
      }
      accessRecord("store", reg.space == Space::Vgpr ? reg.index : data_, reg);
    }
  }

  void describeKernel() {
    const auto set = [&](std::string_view name, unsigned value) { emit(".amdhsa_{} {}", name, value); };
    emit(".rodata\n.p2align 6\n.amdhsa_kernel {}", kernel_);
    set("kernarg_size", kArgumentBytes);
    set("user_sgpr_kernarg_segment_ptr", 1);
    set("system_sgpr_workgroup_id_x", 0);
    set("next_free_vgpr", vgprsAllocated(target_));
    set("next_free_sgpr", target_.sgprs);
    if (target_.has(Feature::UnifiedVgprFile)) set("accum_offset", kVectorRegisters);
    if (target_.has(Feature::Wave32)) {
      set("wavefront_size32", snippet_.dialect.waveSize == 32);
      set("workgroup_processor_mode", 0);  // the waves share a cache, so a barrier orders their accesses
    }
    if (snippet_.ldsBytes > 0) set("group_segment_fixed_size", snippet_.ldsBytes);
    if (snippet_.scratchBytes > 0) set("private_segment_fixed_size", snippet_.scratchBytes);
    if (needsScratchSetUp()) {
      set("user_sgpr_private_segment_buffer", 1);
      set("user_sgpr_flat_scratch_init", 1);
      set("system_sgpr_private_segment_wavefront_offset", 1);
    } else if (snippet_.scratchBytes > 0) {
      set("enable_private_segment", 1);
    }
    for (const auto& [name, value] : snippet_.modes) set(name, value);
    emit(".end_amdhsa_kernel");
  }

  const Snippet& snippet_;
  const Target& target_;
  std::string_view kernel_;
  unsigned address_;
  unsigned data_;
  std::string text_;
};

}  // namespace

std::string wrapSnippet(const Snippet& snippet, std::string_view kernel, unsigned fileNumber,
                        unsigned wrapperLine) {
  return Wrapper(snippet, kernel).write(fileNumber, wrapperLine);
}

std::string kernelMetadata(const Snippet& snippet, std::string_view kernel) {
  const Target& target = *snippet.dialect.target;
  return fmt::format(
      "- {{.name: {0}, .symbol: {0}.kd, .args: [{{.offset: 0, .size: {1}, .value_kind: by_value}}], "
      ".kernarg_segment_size: {1}, .kernarg_segment_align: 16, .group_segment_fixed_size: {2}, "
      ".private_segment_fixed_size: {3}, .wavefront_size: {4}, .max_flat_workgroup_size: {5}, "
      ".sgpr_count: {6}, .vgpr_count: {7}}}\n",
      kernel, kArgumentBytes, snippet.ldsBytes, snippet.scratchBytes, snippet.dialect.waveSize,
      snippet.workItems(), target.sgprs, vgprsAllocated(target));
}

std::string endOfModule(const TargetId& target, std::string_view kernels) {
  // The padding keeps a card's instruction prefetch inside the code object.
  return fmt::format(
      ".text\n.fill 256, 4, 0xbf800000\n.amdgpu_metadata\n---\namdhsa.version: [1, 2]\n"
      "amdhsa.target: amdgcn-amd-amdhsa--{}\namdhsa.kernels:\n{}...\n.end_amdgpu_metadata\n",
      target.text(), kernels);
}

}  // namespace gcnkit::snippet
