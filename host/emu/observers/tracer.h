#pragma once

#include <cstdio>
#include <optional>
#include <unordered_map>

#include "emu/observer.h"
#include "emu/observers/trace_filter.h"
#include "emu/observers/trace_record.h"
#include "isa/effects.h"

namespace gcnkit::emu {

// Prints each instruction of one launch, which must run on one thread.
class Tracer final : public Observer {
 public:
  Tracer(const TraceFilter& filter, std::FILE* out, bool json) : filter_(filter), out_(out), json_(json) {}

  bool followsInstructions() const override { return true; }
  void beforeInstruction(const Wave& wave, const isa::Instruction& instruction) override;
  void onAccess(const Wave& wave, const MemoryEvent& event) override;
  void afterInstruction(const Wave& wave, const isa::Instruction& instruction) override;
  // Prints what is left, such as an instruction that faulted. The module must still be loaded.
  void finish();

 private:
  struct Site {
    SourcePlace place;
    isa::Effects effects;
    bool selected;
    bool givesFloats;
  };

  const Site& siteOf(const Wave& wave, const isa::Instruction& instruction);
  void endRecord();
  void flush();

  const TraceFilter& filter_;
  std::FILE* out_;
  bool json_;
  std::unordered_map<const isa::Instruction*, Site> sites_;
  std::optional<TraceRecord> record_;
  std::optional<std::pair<u64, unsigned>> lastWave_;  // with its group's index
  std::string text_;                                  // not yet written
};

}  // namespace gcnkit::emu
