#pragma once

#include <map>
#include <string>

#include "cli/disasm/layout.h"

namespace gcnkit::cli {

// Turns the descriptors of one code object into .amdhsa_ directives.
class DescriptorReader {
 public:
  struct Directives {
    std::string text;
    bool exact = false;  // whether they assemble to the very same bits
  };

  explicit DescriptorReader(const Layout& layout) : layout_(layout) {}
  const Directives& read(const Layout::Descriptor& descriptor);

 private:
  const Layout& layout_;
  std::map<std::string, Directives> known_;  // by bytes, less the entry's offset
};

// The .amdgpu_metadata block that assembles to this very note; empty if there is none.
std::string metadataBlock(std::string_view note, const Layout& layout);

// The lines that start a source for this object.
std::string targetDirectives(const Layout& layout);

}  // namespace gcnkit::cli
