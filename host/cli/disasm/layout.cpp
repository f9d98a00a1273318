#include "cli/disasm/layout.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>

#include <algorithm>
#include <bit>
#include <set>

#include "object/descriptor.h"
#include "support/files.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using namespace llvm::ELF;
using Elf = llvm::object::ELF64LEFile;
using Header = llvm::object::ELF64LE::Shdr;

template <class T>
T must(llvm::Expected<T> value) {
  if (!value) throw InputError("the code object is damaged: " + llvm::toString(value.takeError()));
  return std::move(*value);
}

// A quoted name has no escapes that every version of LLVM reads.
std::string checkedName(llvm::StringRef name) {
  if (llvm::any_of(name,
                   [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; }))
    throw InputError(fmt::format("the name {} cannot be written in assembly", stringLiteral(name)));
  return name.str();
}

bool holdsSource(const Header& header, llvm::StringRef name) {
  const bool data = header.sh_type == SHT_PROGBITS || header.sh_type == SHT_NOBITS ||
                    header.sh_type == SHT_INIT_ARRAY || header.sh_type == SHT_FINI_ARRAY;
  return data && (header.sh_flags & SHF_ALLOC) != 0 && header.sh_size != 0 && name != ".relro_padding";
}

Layout::Section readSection(const Elf& file, const Header& header, llvm::StringRef name, const ElfFile& elf) {
  const Segment* segment = elf.segmentAt(header.sh_addr);
  if (segment == nullptr || header.sh_size > segment->address + segment->size - header.sh_addr ||
      header.sh_addralign > kMaxCodeObjectBytes)
    throw InputError(fmt::format("the code object is damaged: the section {} lies outside its segments",
                                 stringLiteral(name)));
  // Under their own names, lld would take the unwinding tables apart.
  return {.name = name.starts_with(".eh_frame") ? ".bytes_of" + checkedName(name) : checkedName(name),
          .address = header.sh_addr,
          .size = header.sh_size,
          .alignment = std::bit_floor(std::max<std::uint64_t>(header.sh_addralign, 1)),
          .type = header.sh_type,
          .writable = (header.sh_flags & SHF_WRITE) != 0,
          .executable = (header.sh_flags & SHF_EXECINSTR) != 0 && header.sh_type != SHT_NOBITS,
          .bytes = header.sh_type == SHT_NOBITS
                       ? std::span<const std::byte>()
                       : std::as_bytes(std::span(must(file.getSectionContents(header))))};
}

// `kept` gives a section for each index in the file.
std::vector<Layout::Symbol> readSymbols(const Elf& file, const Header& table,
                                        const std::map<std::size_t, const Layout::Section*>& kept) {
  const llvm::StringRef names = must(file.getStringTableForSymtab(table));
  std::vector<Layout::Symbol> symbols;
  for (const auto& symbol : must(file.symbols(&table))) {
    const Layout::Section* section = kept.contains(symbol.st_shndx) ? kept.at(symbol.st_shndx) : nullptr;
    const bool wanted = section != nullptr
                            ? symbol.st_value - section->address <= section->size
                            : (symbol.isAbsolute() || symbol.isUndefined()) && symbol.isExternal();
    const llvm::StringRef name = must(symbol.getName(names));
    if (!wanted || symbol.getType() > STT_FUNC || name.empty()) continue;
    symbols.push_back({checkedName(name), section, symbol.st_value, symbol.st_size, symbol.getType(),
                       symbol.getBinding(), symbol.getVisibility(), symbol.isUndefined()});
  }
  // Files that were linked together may each have had a local symbol of the same name.
  std::ranges::sort(symbols, {}, [](const Layout::Symbol& symbol) {
    return std::pair(symbol.binding == STB_LOCAL, symbol.address);
  });
  for (std::set<std::string> taken; Layout::Symbol& symbol : symbols) {
    while (!taken.insert(symbol.name).second) symbol.name += fmt::format(".{}", taken.size());
  }
  std::ranges::sort(symbols, {},
                    [](const Layout::Symbol& symbol) { return std::tie(symbol.address, symbol.name); });
  return symbols;
}

std::vector<Layout::Descriptor> findDescriptors(const std::vector<Layout::Symbol>& symbols,
                                                const Target& target) {
  std::vector<Layout::Descriptor> descriptors;
  for (const Layout::Symbol& symbol : symbols) {
    if (!symbol.name.ends_with(".kd") || symbol.section == nullptr || symbol.size != kDescriptorBytes)
      continue;
    const std::size_t offset = symbol.address - symbol.section->address;
    if (offset + kDescriptorBytes > symbol.section->bytes.size()) continue;
    Layout::Descriptor& descriptor =
        descriptors.emplace_back(&symbol, symbol.section->bytes.subspan(offset, kDescriptorBytes));
    descriptor.kernel = {.name = symbol.name.substr(0, symbol.name.size() - 3),
                         .descriptorAddress = symbol.address};
    readDescriptor(descriptor.bytes.first<kDescriptorBytes>(), target, descriptor.kernel);
  }
  std::ranges::sort(descriptors, {}, [](const Layout::Descriptor& one) { return one.kernel.entryAddress; });
  return descriptors;
}

}  // namespace

Layout::Layout(std::span<const std::byte> bytes) : elf(ElfFile::parse(bytes)) {
  const Elf file = must(Elf::create(asText(bytes)));
  const auto headers = must(file.sections());
  std::multimap<std::uint64_t, const Header*> byAddress;
  const Header* symbolTable = nullptr;
  for (const Header& header : headers) {
    if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && symbolTable == nullptr))
      symbolTable = &header;
    if (holdsSource(header, must(file.getSectionName(header)))) byAddress.emplace(header.sh_addr, &header);
  }
  std::map<std::size_t, const Section*> kept;
  sections.reserve(byAddress.size());
  for (const auto& [address, header] : byAddress) {
    if (!sections.empty() && address < sections.back().end())
      throw InputError("the code object is damaged: sections overlap");
    kept[header - headers.data()] =
        &sections.emplace_back(readSection(file, *header, must(file.getSectionName(*header)), elf));
  }
  if (symbolTable != nullptr) symbols = readSymbols(file, *symbolTable, kept);
  descriptors = findDescriptors(symbols, *elf.targetId.target);
  std::ranges::sort(elf.relocations, {}, &Relocation::address);
}

unsigned Layout::waveSizeAt(std::uint64_t address) const {
  if (descriptors.empty()) return elf.targetId.target->defaultWaveSize();
  const auto after = std::ranges::upper_bound(descriptors, address, {},
                                              [](const Descriptor& one) { return one.kernel.entryAddress; });
  return (after == descriptors.begin() ? after : after - 1)->kernel.descriptor.waveSize;
}

std::string spellName(const std::string& name) {
  const bool plain =
      !name.empty() && !llvm::isDigit(name[name[0] == '.' ? 1 : 0]) && name != "." &&
      llvm::all_of(name, [](char letter) { return llvm::isAlnum(letter) || letter == '_' || letter == '.'; });
  return plain ? name : '"' + name + '"';
}

}  // namespace gcnkit::cli
