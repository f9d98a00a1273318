#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "object/source_facts.h"

namespace gcnkit {

// The section that says which macro calls and .includes led to each row of the DWARF line table, which lines
// waive a rule, and what each kernel declares. It is a stored format: see docs/line-tables.md.
class CallTable {
 public:
  static constexpr std::string_view kSection = ".gcnkit.lines";
  static constexpr std::uint32_t kVersion = 1;
  enum Record : std::uint16_t { Call = 1, Return = 2, Waiver = 3, Kernel = 4 };

  struct Site {
    std::uint32_t file;  // as the DWARF line table numbers it
    std::uint32_t line;

    auto operator<=>(const Site&) const = default;
  };

  CallTable() = default;
  // Reads as far as the section makes sense. Of another version it reads nothing.
  explicit CallTable(std::string_view section);

  // Innermost first.
  std::vector<Site> callersOf(std::uint32_t discriminator) const;

  void addWaivedRules(Site site, std::vector<std::string>& rules) const;
  const std::multimap<Site, std::string>& waivers() const { return waivers_; }
  const SourceFacts::KernelsByEntry& kernels() const { return kernels_; }

 private:
  struct Frame {
    Site site;
    std::uint32_t caller;
  };
  std::multimap<Site, std::string> waivers_;
  SourceFacts::KernelsByEntry kernels_;
  std::vector<Frame> frames_{1};        // the first stands for the main file
  std::vector<std::uint32_t> open_{0};  // the innermost frame after each count of calls and returns
};

}  // namespace gcnkit
