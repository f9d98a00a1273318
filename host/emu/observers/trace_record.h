#pragma once

#include <string>
#include <vector>

#include "isa/instruction.h"
#include "object/source_place.h"

namespace gcnkit::emu {

// One execution of an instruction by one wave.
struct TraceRecord {
  // A register that it wrote, the addresses that it used, or a dword that it stored.
  struct Values {
    std::string name;
    u64 lanes;                // 0 for scalar registers
    std::vector<u64> values;  // one for each of those lanes or registers
    bool areFloats = false;
  };

  const isa::Instruction* instruction = nullptr;
  const SourcePlace* place = nullptr;
  std::string_view kernel;
  std::array<u32, 3> group{};
  unsigned wave = 0;
  u64 exec = 0;
  std::vector<Values> results;
};

// Both end in a newline. The text does not say which wave it is.
std::string renderText(const TraceRecord& record);
std::string renderJson(const TraceRecord& record);

}  // namespace gcnkit::emu
