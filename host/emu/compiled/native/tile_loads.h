#pragma once

#include "emu/compiled/native/probe.h"

namespace gcnkit::emu::native {

// Writes the LDS loads of one stretch, so that they need not end its loop. Broadcasts can be read in the
// loop. The rest are staged in rows before it. No address is written in the stretch before its load.
class TileLoads {
 public:
  struct Load {
    const op::LdsAccess& access;
    const LdsPattern& pattern;
  };
  struct Written {
    std::string before;  // the loop
    std::vector<std::string> dwords;
  };

  Written read(Load load);
  // `call` numbers the interpreter's step, for a wave whose addresses have another pattern.
  Written stage(Load load, const std::string& mask, std::size_t call);
  void loopClosed();

  // What must hold for the broadcasts that have been read, each after `&&`.
  std::string takeConditions();
  // They go before the loop over the gang.
  std::string declarations() const;

 private:
  // The loads from one address register.
  struct Run {
    std::string loads;
    unsigned count = 0;
    u32 highest = 0;  // immediate
  };
  struct Group {
    std::string name;
    std::map<Slot, Run> runs;
  };

  std::string newName();

  std::map<std::tuple<LdsPattern, unsigned, std::string>, Group> groups_;  // by pattern, width and mask
  std::map<Slot, std::string> broadcasts_;                                 // names, in the open loop
  std::map<Slot, u64> broadcastEnds_;
  std::string tables_;
  unsigned rows_ = 0;
  unsigned names_ = 0;
};

}  // namespace gcnkit::emu::native
