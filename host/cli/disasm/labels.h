#pragma once

#include <map>
#include <optional>
#include <string>

#include "cli/disasm/layout.h"

namespace gcnkit::cli {

// Local labels for the addresses that code and data refer to. A symbol's own name will not do: it may be a
// register's too, and the linker refuses a relative reference to an exported one.
class Labels {
 public:
  struct Reference {
    std::string label;
    std::int64_t offset = 0;  // for an address just outside its section

    // With `kind` such as @rel32@lo after the label, and `more` added.
    std::string text(std::string_view kind = "", std::int64_t more = 0) const;
  };
  using InSection = std::map<std::uint64_t, std::string>;

  explicit Labels(const Layout& layout);

  // Nothing for an address far from every section.
  std::optional<Reference> refer(std::uint64_t address);
  // The symbol whose address this slot of the GOT holds, if the linker is left to make the GOT again.
  std::optional<Reference> symbolInGot(std::uint64_t address) const;
  bool isLeftToLinker(const Layout::Section& section) const {
    return got_.contains(section.address) && labels_.count(&section) == 0;
  }
  const InSection& in(const Layout::Section& section) { return labels_[&section]; }

 private:
  std::string nameFor(const Layout::Section& section, std::uint64_t address) const;

  const Layout& layout_;
  std::map<const Layout::Section*, InSection> labels_;
  std::map<std::uint64_t, std::string> got_;  // every slot, or none
};

}  // namespace gcnkit::cli
