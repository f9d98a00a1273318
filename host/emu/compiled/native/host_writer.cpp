#include "emu/compiled/native/host_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace gcnkit::emu::native {
namespace {

std::string setting(HostFloatMode mode) { return fmt::format("setControlWord({});\n", controlWordOf(mode)); }

}  // namespace

HostWriter::HostWriter(Source& source, unsigned waveSize, Effort effort)
    : BlockWriter(source, waveSize),
      mostVectors_(effort == Effort::Tuned ? std::min(waveSize / hostLanes(), 4U) : 1) {}

HostFloatMode HostWriter::floatModeOf(std::span<const Piece> pieces) {
  HostFloatMode mode;
  for (const Piece piece : pieces) {
    const auto* lanes = std::get_if<op::Lanes>(&piece.operation->what);
    if (lanes != nullptr && lanes->mode != HostFloatMode{}) mode = lanes->mode;
  }
  return mode;
}

std::string HostWriter::inFloatMode(HostFloatMode mode, const std::string& text) {
  return mode == HostFloatMode{} ? text : setting(mode) + text + setting({});
}

std::string HostWriter::rowToRead(Slot row) { return fmt::format("rows[{} + i]", row); }

std::string HostWriter::rowToWrite(Slot row) { return fmt::format("s[{} + i]", row); }

// Several vectors at once hide the latency of a chain, as long as they all fit in registers.
std::string HostWriter::loopPragma(unsigned values) {
  return fmt::format(
      "clang loop vectorize(assume_safety) vectorize_width({}) interleave_count({}) unroll(disable)",
      hostLanes(), std::clamp(std::bit_floor(hostRegisters() / (values + 2)), 1U, mostVectors_));
}

std::string HostWriter::changeFloatMode(HostFloatMode mode, const LoweredInstruction&) {
  return setting(mode);
}

}  // namespace gcnkit::emu::native
