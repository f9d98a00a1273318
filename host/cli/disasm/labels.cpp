#include "cli/disasm/labels.h"

#include <fmt/core.h>
#include <llvm/BinaryFormat/ELF.h>

#include <algorithm>

#include "isa/encoder.h"

namespace gcnkit::cli {
namespace {

// A compiler folds constants into a pointer, which may then lie outside its table.
constexpr std::uint64_t kFarthest = 1 << 16;

std::uint64_t distance(const Layout::Section& section, std::uint64_t address) {
  if (address < section.address) return section.address - address;
  return address < section.end() ? 0 : address - section.end() + 1;
}

}  // namespace

std::string Labels::Reference::text(std::string_view kind, std::int64_t more) const {
  return fmt::format("{}{}{}", label, kind, offset + more == 0 ? "" : fmt::format("{:+}", offset + more));
}

Labels::Labels(const Layout& layout) : layout_(layout) {
  const auto got = std::ranges::find(layout.sections, ".got", &Layout::Section::name);
  if (got == layout.sections.end()) return;
  std::string uses;
  for (const Relocation& relocation : layout.elf.relocations) {
    if (distance(*got, relocation.address) != 0 || !relocation.relative) continue;
    for (const Layout::Symbol& symbol :
         std::ranges::equal_range(layout.symbols, relocation.value, {}, &Layout::Symbol::address)) {
      if (symbol.section == nullptr ||
          (got_.contains(relocation.address) && symbol.binding == llvm::ELF::STB_LOCAL))
        continue;
      got_[relocation.address] = spellName(symbol.name);
      uses += fmt::format("s_mov_b32 s0, {}@gotpcrel32@lo\n", spellName(symbol.name));
    }
  }
  if (got_.size() * 8 != got->size ||
      !isa::encode(uses, {layout.elf.targetId, layout.waveSize()}).errors.empty())
    got_.clear();
}

std::optional<Labels::Reference> Labels::symbolInGot(std::uint64_t address) const {
  return got_.contains(address) ? std::optional(Reference{got_.at(address)}) : std::nullopt;
}

std::optional<Labels::Reference> Labels::refer(std::uint64_t address) {
  const auto& sections = layout_.sections;
  if (sections.empty()) return std::nullopt;
  auto nearest = std::ranges::upper_bound(sections, address, {}, &Layout::Section::address);
  if (nearest == sections.end() ||
      (nearest != sections.begin() && distance(nearest[-1], address) <= distance(*nearest, address)))
    --nearest;
  if (distance(*nearest, address) > kFarthest) return std::nullopt;
  const std::uint64_t inside = std::clamp(address, nearest->address, nearest->end());
  std::string& label = labels_[&*nearest][inside];
  if (label.empty()) label = nameFor(*nearest, inside);
  return Reference{label, static_cast<std::int64_t>(address - inside)};
}

std::string Labels::nameFor(const Layout::Section& section, std::uint64_t address) const {
  for (const Layout::Symbol& symbol :
       std::ranges::equal_range(layout_.symbols, address, {}, &Layout::Symbol::address)) {
    if (symbol.section == &section && spellName(symbol.name) == symbol.name) return ".L." + symbol.name;
  }
  // By offset, so that it is the same wherever the linker puts the section.
  const bool wellKnown = section.name == ".text" || section.name == ".rodata" || section.name == ".data" ||
                         section.name == ".got";
  const std::string prefix =
      wellKnown ? section.name.substr(1) : fmt::format("section{}", &section - layout_.sections.data());
  return fmt::format(".L{}_{:x}", prefix, address - section.address);
}

}  // namespace gcnkit::cli
