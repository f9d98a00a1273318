#include "cli/profile/profile.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <numeric>

#include "isa/decoder.h"
#include "object/source_text.h"
#include "object/toolchain.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

// Past this a line table is taken for damaged.
constexpr unsigned kMostLines = 1 << 22;

Unit unitOf(const isa::Effects& effects) {
  switch (effects.pipe) {
    case isa::Pipe::VectorAlu: return effects.has(isa::Trait::Matrix) ? kMatrix : kVector;
    case isa::Pipe::ScalarAlu: return kScalar;
    case isa::Pipe::ScalarMemory: return kScalarMemory;
    case isa::Pipe::Lds: return kLds;
    case isa::Pipe::Control: return kControl;
    default: return kMemory;
  }
}

Totals totalsOf(const InstructionCounts& counts, Unit unit, unsigned waveSize, LiveRegisters live) {
  const bool hasLanes = unit == kVector || unit == kMatrix || unit == kMemory || unit == kLds;
  Totals totals{.instructions = 1,
                .neverRun = counts.executions == 0 ? 1U : 0,
                .activeLanes = hasLanes ? counts.activeLanes : 0,
                .lanes = hasLanes ? counts.executions * waveSize : 0,
                .ldsCycles = counts.ldsCycles,
                .leastLdsCycles = counts.leastLdsCycles,
                .segments = counts.segments,
                .leastSegments = counts.leastSegments,
                .droppedLanes = counts.droppedLanes,
                .live = live};
  totals.executed[unit] = counts.executions;
  return totals;
}

class Listings {
 public:
  explicit Listings(std::vector<Listing>& listings) : listings_(listings) {}

  void add(const SourcePlace& place, const isa::Instruction& instruction, const Totals& totals) {
    std::vector<SourceLine> counted;  // a recursive macro has a line in its chain many times
    for (auto line = place.lines.rbegin(); line != place.lines.rend(); ++line) {
      if (line->line == 0 || line->line > kMostLines || std::ranges::count(counted, *line) != 0) continue;
      if (!counted.empty() && isLibrary(line->file)) continue;
      counted.push_back(*line);
      std::vector<Listing::Line>& lines = find(line->file, true).lines;
      while (lines.size() < line->line) lines.push_back({.label = std::to_string(lines.size() + 1)});
      lines[line->line - 1].totals.add(totals);
    }
    if (counted.empty())
      find(place.symbol, false)
          .lines.push_back({fmt::format("+{:#x}", place.offset), instruction.text, totals});
  }

 private:
  bool isLibrary(const std::string& file) {
    const auto [entry, added] = inLibrary_.try_emplace(file);
    std::error_code error;
    if (added) entry->second = equivalent(std::filesystem::path(file).parent_path(), macroFolder(), error);
    return entry->second;
  }

  Listing& find(const std::string& name, bool isSource) {
    for (Listing& listing : listings_) {
      if (listing.name == name && listing.isSource == isSource) return listing;
    }
    Listing& listing = listings_.emplace_back(name, isSource);
    try {
      const std::string text = isSource ? readSourceText(name) : "";
      for (llvm::StringRef rest = text, line; !rest.empty();) {
        std::tie(line, rest) = rest.split('\n');
        listing.lines.push_back({std::to_string(listing.lines.size() + 1), line.str(), {}});
      }
    } catch (const InputError&) {
      return listing;  // a code object may have outlived its source
    }
    return listing;
  }

  std::vector<Listing>& listings_;
  std::map<std::string, bool> inLibrary_;
};

}  // namespace

u64 Totals::allExecuted() const { return std::reduce(executed.begin(), executed.end()); }

void Totals::add(const Totals& other) {
  instructions += other.instructions;
  neverRun += other.neverRun;
  for (unsigned unit = 0; unit < kUnits; ++unit) executed[unit] += other.executed[unit];
  activeLanes += other.activeLanes;
  lanes += other.lanes;
  ldsCycles += other.ldsCycles;
  leastLdsCycles += other.leastLdsCycles;
  segments += other.segments;
  leastSegments += other.leastSegments;
  droppedLanes += other.droppedLanes;
  live.raiseTo(other.live);
}

Profile makeProfile(const CodeObject& object, const Kernel& kernel, const Grid& grid,
                    std::span<const InstructionCounts> counts) {
  const Target& target = *object.targetId().target;
  const unsigned waveSize = kernel.descriptor.waveSize;
  const unsigned groupSize = grid.groupSize.x * grid.groupSize.y * grid.groupSize.z;
  Profile profile{.kernel = kernel.name,
                  .target = object.targetId().text(),
                  .waveSize = waveSize,
                  .occupancy = occupancyOf(kernel, target, groupSize, grid.ldsBytes),
                  .nextStep = nextOccupancyStep(kernel, target, groupSize, grid.ldsBytes)};

  // A jump through a register can lead to code that the graph lacks.
  std::map<u64, LiveRegisters> live = liveRegisters(check::Graph(object, kernel));
  std::map<u64, InstructionCounts> byAddress;
  for (const InstructionCounts& instruction : counts) {
    byAddress[instruction.address] = instruction;
    live.try_emplace(instruction.address);
  }

  Listings listings(profile.listings);
  const isa::CrashGuard guard;
  const auto add = [&](u64 address, LiveRegisters registers) -> u64 {
    const auto instruction = isa::decode(target, waveSize, object.codeAt(address), address);
    if (!instruction) return ~u64{0};
    const Unit unit = unitOf(isa::effectsOf(*instruction, target, waveSize));
    const Totals totals = totalsOf(byAddress[address], unit, waveSize, registers);
    profile.totals.add(totals);
    profile.liveByAddress.push_back(registers);
    listings.add(object.place(address), *instruction, totals);
    return instruction->nextAddress();
  };
  // What lies between two instructions of the kernel, and no path reaches, never runs either.
  for (u64 next = ~u64{0}; const auto& [address, registers] : live) {
    if (next < address && next > kernel.entryAddress && object.place(address).symbol == kernel.name) {
      while (next < address) next = add(next, {});
    }
    next = add(address, registers);
  }
  return profile;
}

}  // namespace gcnkit::cli
