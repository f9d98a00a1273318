#include "emu/compiled/native_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "emu/compiled/block_writer.h"
#include "emu/lock_step.h"

namespace gcnkit::emu {
namespace {

constexpr unsigned kHostRegisters = kHostLanes == 16 ? 32 : 16;
constexpr unsigned kStagedBytes = 16 << 10;  // they should stay in the CPU's first cache
// Inner loops and the work on tiles get a second copy, without blends, for when all lanes are active.
constexpr unsigned kMostWrittenTwice = 512;
constexpr std::string_view kShortCuts = "emu/compiled/embedded/native_memory.inc";

static_assert(sizeof(AccessSite) == 32 && offsetof(AccessSite, stride) == 24, "native_memory.inc has a copy");

class NativeWriter : public BlockWriter {
 public:
  NativeWriter(Source& source, unsigned waveSize)
      : BlockWriter(source, waveSize),
        vectors_(waveSize / kHostLanes),
        stagedRows_(kStagedBytes / sizeof(u32) / waveSize) {}

  std::string function(unsigned index, const TranslatedBlock& block, i64 refund, bool inLoop) {
    takesShortCuts_ = inLoop;
    if (inLoop) source().include(kShortCuts);
    const auto body = [&](bool fullExec) {
      return fmt::format("const u32* const rows = {};\n{}", fullExec ? "s" : "fileOf(hidden(wave))",
                         write(block, fullExec));
    };
    std::string text = body(false);
    const bool staged = !tables_.empty();
    if (inLoop && (block.repeats() || staged) && block.instructions <= spareInstructions_) {
      spareInstructions_ -= block.instructions;
      const std::string full = body(true);
      text = fmt::format("if (isFull(Mask{{s[{}], s[{}]}})) [[likely]] {{\n{}}}\n{}", isa::kExec,
                         isa::kExec + 1, full, text);
    }
    if (LockStep().mayPauseAt(block.code.front()->instruction->mnemonic))
      text.insert(0, fmt::format("if (pauses(wave, {})) return;\n", block.instructions));
    return fmt::format(
        "{}extern \"C\" void block{}(Wave* wave, const Step*) {{\nfieldOf<i64>(wave, kFuelOffset) += {};\n"
        "u32* const s = fileOf(wave);\nalignas(64) u32 staged[{}][kWaveSize];\n{}}}\n",
        std::exchange(tables_, {}), index, refund, stagedRows_, text);
  }

 private:
  std::string rowToRead(Slot row) override { return fmt::format("rows[{} + i]", row); }
  std::string rowToWrite(Slot row) override { return fmt::format("s[{} + i]", row); }

  // Several vectors at once hide the latency of a chain, as long as they all fit in registers.
  std::string loopPragma(unsigned values) override {
    const unsigned together =
        std::clamp(std::bit_floor(kHostRegisters / (values + 2)), 1U, std::min(vectors_, 4U));
    return fmt::format(
        "clang loop vectorize(assume_safety) vectorize_width({}) interleave_count({}) unroll(disable)",
        kHostLanes, together);
  }

  std::string changeFloatMode(HostFloatMode mode, const LoweredInstruction&) override {
    return fmt::format("setControlWord({});\n", controlWordOf(mode));
  }

  std::string other(const Operation& operation, const LoweredInstruction& at) override {
    std::string step = fmt::format("steps[{0}].run(wave, steps + {0});\n", operation.step);
    if (at.endsBlock && &operation == &at.operations.back()) return "[[clang::musttail]] return " + step;
    if (const auto* access = std::get_if<op::GlobalAccess>(&operation.what)) {
      const std::string base =
          fmt::format("(s[{}] | u64{{s[{}]}} << 32) + {}", access->base, access->base + 1, access->immediate);
      return shortCut(access->transfer, fmt::format("{}, s + {}, nullptr", base, access->offsets)) + step;
    }
    if (const auto* access = std::get_if<op::WideAccess>(&operation.what))
      return shortCut(access->transfer, fmt::format("{}, s + {}, s + {}", access->immediate,
                                                    access->addresses, access->addresses + kRow)) +
             step;
    return step;
  }

  // What goes before the call of the step.
  std::string shortCut(const Transfer& transfer, std::string_view address) const {
    if (!takesShortCuts_ || transfer.direction == isa::Direction::Atomic) return {};
    if (transfer.bytes > sizeof(u32) && transfer.direction == isa::Direction::Load)
      return fmt::format("prefetchNextTile<{}>(wave, {}, {});\n", transfer.bytes, transfer.site, address);
    if (transfer.bytes != sizeof(u32)) return {};
    return fmt::format("if (!moveContiguous<{}>(wave, {}, {}, {}, s + {})) ",
                       transfer.direction == isa::Direction::Store, transfer.site, maskAt(transfer.mask),
                       address, transfer.data);
  }

  bool loadsEarly(const op::LdsAccess& access) const override {
    return takesShortCuts_ && access.transfer.direction == isa::Direction::Load &&
           access.transfer.bytes >= sizeof(u32) && access.addedOfM0 == 0 && !access.endsAtM0;
  }

  // The first load of a group makes them all. Its table is written when the loop closes.
  EarlyLoad loadEarly(const op::LdsAccess& access, const Operation& operation,
                      const std::string& mask) override {
    const unsigned dwords = access.transfer.bytes / sizeof(u32);
    EarlyLoad load;
    LoadGroup& group = groups_[{access.offsets, dwords, mask}];
    if (group.count++ == 0) {
      group.name = fmt::format("loads{}", groupsNamed_++);
      load.before = fmt::format("stage<{0}>(staged, wave, s + {1}, {2}, {2}Count, {2}Highest);\n", dwords,
                                access.offsets, group.name);
    }
    group.highest = std::max(group.highest, access.immediate);
    group.entries +=
        fmt::format("{{{}, {}, {}, {}}}, ", access.immediate, staged_, operation.step, access.transfer.data);
    while (load.dwords.size() < dwords) load.dwords.push_back(fmt::format("staged[{}][i]", staged_++));
    return load;
  }

  bool loopIsFull() const override { return staged_ + 4 > stagedRows_; }

  void loopClosed() override {
    staged_ = 0;
    for (const auto& [key, group] : std::exchange(groups_, {})) {
      tables_ += fmt::format(
          "constexpr StagedLoad {0}[] = {{{1}}};\nconstexpr u32 {0}Count = {2}, {0}Highest = {3};\n",
          group.name, group.entries, group.count, group.highest);
    }
  }

  struct LoadGroup {
    std::string name;
    std::string entries;
    unsigned count = 0;
    u32 highest = 0;  // immediate
  };

  unsigned vectors_;
  unsigned stagedRows_;
  bool takesShortCuts_ = false;  // they cost compile time
  unsigned spareInstructions_ = kMostWrittenTwice;
  unsigned staged_ = 0;
  std::map<std::tuple<Slot, unsigned, std::string>, LoadGroup> groups_;  // by address, width and mask
  unsigned groupsNamed_ = 0;
  std::string tables_;
};

// Between a backward branch and its target.
std::vector<bool> blocksInLoops(const std::vector<TranslatedBlock>& blocks) {
  std::vector<bool> inLoop(blocks.size());
  u64 earliest = ~u64{0};
  for (std::size_t index = blocks.size(); index-- > 0;) {
    const auto& last = blocks[index].exit().what;
    if (const auto* branch = std::get_if<op::Branch>(&last)) earliest = std::min(earliest, branch->target);
    if (const auto* jump = std::get_if<op::Goto>(&last)) earliest = std::min(earliest, jump->target);
    inLoop[index] = earliest <= blocks[index].start.address;
  }
  return inLoop;
}

}  // namespace

std::string nativeSourceOf(const Translation& translation, Program& program) {
  Source source;
  source.append(
      fmt::format("constexpr unsigned kWaveSize = {}, kRow = {}, kYielded = {}, kFileOffset = {}, "
                  "kFuelOffset = {}, kStateOffset = {},\n"
                  "kWatchedOffset = {}, kLdsOffset = {}, kSitesOffset = {}, kReadLdsOffset = {};\n",
                  translation.waveSize(), kRow, static_cast<unsigned>(WaveState::Yielded),
                  offsetof(Wave, file), offsetof(Wave, fuel), offsetof(Wave, state), offsetof(Wave, watched),
                  offsetof(Wave, lds), offsetof(Wave, sites), offsetof(Wave, readLds)));
  source.include("emu/compiled/embedded/native.inc");
  NativeWriter writer(source, translation.waveSize());
  const std::vector<bool> inLoop = blocksInLoops(translation.blocks());
  std::string functions;
  for (unsigned index = 0; index < inLoop.size(); ++index) {
    const TranslatedBlock& block = translation.blocks()[index];
    // The wave has paid for the interpreter's block, which may end elsewhere.
    const i64 refund =
        program.block(block.start.address, block.start.mode)->instructions - block.instructions;
    functions += writer.function(index, block, refund, inLoop[index]);
  }
  source.append("namespace gcnkit::compiled {\n" + functions + "}\n");
  return source.text();
}

}  // namespace gcnkit::emu
