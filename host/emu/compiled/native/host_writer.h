#pragma once

#include "emu/compiled/block_writer.h"
#include "emu/compiled/native/writer.h"

namespace gcnkit::emu::native {

// Writes loops over the rows of a Wave, for clang to vectorise. The text needs `s` and `rows`, which are its
// file.
class HostWriter : public BlockWriter {
 public:
  HostWriter(Source& source, unsigned waveSize, Effort effort);

 protected:
  static unsigned hostRegisters() { return hostLanes() == 16 ? 32 : 16; }
  // Setting the CPU's float mode is slow, so text that is run many times starts and ends in the one that it
  // needs.
  static HostFloatMode floatModeOf(std::span<const Piece> pieces);
  static std::string inFloatMode(HostFloatMode mode, const std::string& text);

 private:
  std::string rowToRead(Slot row) override;
  std::string rowToWrite(Slot row) override;
  std::string loopPragma(unsigned values) override;
  std::string changeFloatMode(HostFloatMode mode, const LoweredInstruction&) override;

  unsigned mostVectors_;  // at once
};

}  // namespace gcnkit::emu::native
