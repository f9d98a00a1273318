#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "object/call_table.h"
#include "object/elf_file.h"
#include "object/source_place.h"

namespace gcnkit {

// The lines of a code object, from DWARF and our table of calls. Damaged tables give fewer lines, never an
// error: the code still runs.
class LineTable {
 public:
  explicit LineTable(const Sections& sections);

  // With no symbol.
  SourcePlace placeOf(std::uint64_t address) const;
  SourceFacts sourceFacts() const;

 private:
  struct Range {
    std::uint64_t begin, end;
    std::uint32_t table, file, line, discriminator;
  };
  std::vector<Range> ranges_;                    // in order of address
  std::vector<std::vector<std::string>> files_;  // by DWARF table and file number
  CallTable calls_;
};

}  // namespace gcnkit
