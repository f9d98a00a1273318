#include "cli/disasm/source.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "cli/disasm/code.h"
#include "cli/disasm/directives.h"
#include "object/descriptor.h"
#include "object/line_table.h"
#include "support/files.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using namespace llvm::ELF;
using Bytes = std::span<const std::byte>;

constexpr std::size_t kRowBytes = 32;
constexpr std::size_t kShortestFill = 8;  // in instructions
constexpr std::size_t kEntryOffset = 16;  // of the field in a descriptor

// In words, if they are whole words.
std::string numbersOf(Bytes bytes) {
  const std::size_t width = bytes.size() % 4 == 0 ? 4 : 1;
  std::string text = width == 4 ? ".long " : ".byte ";
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    std::uint32_t value = 0;
    std::memcpy(&value, &bytes[at], width);
    text += fmt::format("{}{:#0{}x}", at == 0 ? "" : ", ", value, 2 + 2 * width);
  }
  return text;
}

std::string rowsOf(Bytes bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t zeros =
        std::ranges::find_if(bytes, [](std::byte byte) { return byte != std::byte{}; }) - bytes.begin();
    const bool gap = zeros >= kRowBytes || zeros == bytes.size();
    const std::size_t size = zeros == bytes.size() ? zeros
                             : gap ? zeros & ~3
                                   : std::min(kRowBytes, bytes.size() < 4 ? bytes.size() : bytes.size() & ~3);
    text += gap ? fmt::format("  .zero {}\n", size) : fmt::format("  {}\n", numbersOf(bytes.first(size)));
    bytes = bytes.subspan(size);
  }
  return text;
}

class Writer {
 public:
  Writer(const Layout& layout, const Comments& comments)
      : layout_(layout), comments_(comments), labels_(layout), code_(layout, labels_), descriptors_(layout) {
    if (comments.lines) lineTable_.emplace(layout.elf.unloadedSections);
  }

  std::string write() {
    // Every label must be known before any section is written.
    std::map<const Layout::Section*, std::vector<CodeLine>> code;
    for (const Layout::Section& section : layout_.sections) {
      if (section.executable) code[&section] = code_.read(section);
    }
    for (const Relocation& relocation : layout_.elf.relocations) addPointer(relocation);
    for (const Layout::Descriptor& descriptor : layout_.descriptors) addDescriptor(descriptor);

    text_ = targetDirectives(layout_);
    for (const Layout::Symbol& symbol : layout_.symbols) {
      if (symbol.section != nullptr) continue;
      text_ += attributesOf(symbol);
      if (!symbol.undefined) text_ += fmt::format(".set {}, {:#x}\n", spellName(symbol.name), symbol.address);
    }
    // Code comes first, since a descriptor takes its binding from what is known of its kernel by then.
    for (const auto& [section, lines] : code) writeCode(*section, lines);
    for (const Layout::Section& section : layout_.sections) {
      if (!section.executable && !labels_.isLeftToLinker(section)) writeData(section);
    }
    for (const std::string_view note : layout_.elf.metadataNotes) writeMetadata(note);
    return std::move(text_);
  }

 private:
  // Bytes that have a better spelling than their numbers.
  struct Piece {
    std::size_t size;
    std::string text;
  };

  void addPointer(const Relocation& relocation) {
    const auto target = relocation.relative ? labels_.refer(relocation.value) : std::nullopt;
    if (relocation.bytes != 8 || (relocation.relative && !target) ||
        layout_.elf.segmentAt(relocation.address)->executable)
      throw InputError(
          fmt::format("the relocation at {:#x} cannot be written in assembly", relocation.address));
    pieces_[relocation.address] = {
        8, fmt::format("  .quad {}\n", target ? target->text() : fmt::format("{:#x}", relocation.value))};
  }

  void addDescriptor(const Layout::Descriptor& descriptor) {
    const Kernel& kernel = descriptor.kernel;
    const auto& [directives, exact] = descriptors_.read(descriptor);
    const auto atEntry =
        std::ranges::equal_range(layout_.symbols, kernel.entryAddress, {}, &Layout::Symbol::address);
    const auto entry = std::ranges::find(atEntry, kernel.name, &Layout::Symbol::name);
    std::string& text = (pieces_[kernel.descriptorAddress] = {kDescriptorBytes, ""}).text;
    const bool afterKernel =
        !descriptor.symbol->section->executable || kernel.entryAddress < kernel.descriptorAddress;
    if (exact && afterKernel && entry != atEntry.end() && entry->binding == descriptor.symbol->binding) {
      text = fmt::format(".amdhsa_kernel {}\n{}.end_amdhsa_kernel\n", spellName(kernel.name), directives);
      madeByDirective_.insert(descriptor.symbol);
      // The directive copies the kernel's visibility, and then protects the kernel.
      if (descriptor.symbol->visibility == STV_DEFAULT) protectedByDirective_.insert(&*entry);
      return;
    }
    text = "  ; No .amdhsa_kernel block gives these very bits. The nearest is:\n";
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(directives).rtrim(), '\n'))
      text += fmt::format("  ; {}\n", line.str());
    const auto target = labels_.refer(kernel.entryAddress);
    text += rowsOf(descriptor.bytes.first(kEntryOffset));
    text += target ? fmt::format("  .quad {} - . + {}\n", target->text(), kEntryOffset)
                   : rowsOf(descriptor.bytes.subspan(kEntryOffset, 8));
    text += rowsOf(descriptor.bytes.subspan(kEntryOffset + 8));
  }

  std::string attributesOf(const Layout::Symbol& symbol) const {
    const std::string name = spellName(symbol.name);
    std::string text;
    if (symbol.binding != STB_LOCAL)
      text += fmt::format(".{} {}\n", symbol.binding == STB_WEAK ? "weak" : "globl", name);
    if (symbol.visibility != STV_DEFAULT && !protectedByDirective_.contains(&symbol))
      text += fmt::format(".{} {}\n", symbol.visibility == STV_PROTECTED ? "protected" : "hidden", name);
    if (symbol.type != STT_NOTYPE)
      text += fmt::format(".type {}, @{}\n", name, symbol.type == STT_FUNC ? "function" : "object");
    if (symbol.size != 0) text += fmt::format(".size {}, {}\n", name, symbol.size);
    return text;
  }

  void openSection(const Layout::Section& section) {
    const char* type = section.type == SHT_NOBITS       ? "nobits"
                       : section.type == SHT_INIT_ARRAY ? "init_array"
                       : section.type == SHT_FINI_ARRAY ? "fini_array"
                                                        : "progbits";
    text_ += fmt::format("\n.section {}, \"a{}{}\", @{}\n.p2align {}\n", spellName(section.name),
                         section.writable ? "w" : "", section.executable ? "x" : "", type,
                         std::countr_zero(section.alignment));
    names_.clear();
    for (const Layout::Symbol& symbol : layout_.symbols) {
      if (symbol.section != &section) continue;
      // This adds nothing, but keeps a kernel or a descriptor aligned when what comes before it is edited.
      const unsigned alignment = symbol.type == STT_FUNC ? 256 : symbol.name.ends_with(".kd") ? 64 : 1;
      std::string before = symbol.type == STT_NOTYPE ? "" : "\n";
      if (alignment > 1 && symbol.address % alignment == 0 && section.address % section.alignment == 0 &&
          section.alignment >= alignment)
        before += fmt::format(".p2align {}\n", std::countr_zero(alignment));
      const bool made = madeByDirective_.contains(&symbol);
      names_.emplace(symbol.address,
                     Name{made ? before : before + attributesOf(symbol), made ? "" : spellName(symbol.name)});
    }
    for (const auto& [address, label] : labels_.in(section)) names_.emplace(address, Name{"", label});
  }

  std::uint64_t nextName(const Layout::Section& section) const {
    return names_.empty() ? section.end() : names_.begin()->first;
  }

  // Defines the names of the next `size` bytes, which are about to be written.
  void writeNames(std::uint64_t address, std::uint64_t size) {
    for (auto next = names_.begin(); next != names_.end() && next->first < address + size;
         next = names_.erase(next)) {
      const auto& [before, name] = next->second;
      if (next->first == address)
        text_ += name.empty() ? before : fmt::format("{}{}:\n", before, name);
      else if (!name.empty())
        text_ += fmt::format(".set {}, . + {}\n", name, next->first - address);
    }
  }

  std::size_t writePiece(std::uint64_t address) {
    const Piece& piece = pieces_.at(address);
    writeNames(address, piece.size);
    text_ += piece.text;
    return piece.size;
  }

  void writeCode(const Layout::Section& section, std::span<const CodeLine> lines) {
    openSection(section);
    for (std::uint64_t address = section.address; !lines.empty();) {
      const Form& form = *lines.front().form;
      if (form.role == Form::Role::Descriptor) {
        address += writePiece(address);
        lines = lines.subspan(1);
        continue;
      }
      writeNames(address, form.bytes.size());
      std::size_t run = 1;
      while (run < lines.size() && lines[run].form == &form && form.bytes.size() == 4 &&
             form.role == Form::Role::Other && address + 4 * run + 4 <= nextName(section))
        ++run;
      if (run < kShortestFill) run = 1;
      writeInstruction(lines.front(), address, run);
      address += run * form.bytes.size();
      lines = lines.subspan(run);
    }
    writeNames(section.end(), 1);
  }

  void writeInstruction(const CodeLine& line, std::uint64_t address, std::size_t repeats) {
    const Form& form = *line.form;
    if (lineTable_) writeOrigin(lineTable_->placeOf(address));
    const std::size_t start = text_.size();
    text_ += "  ";
    if (repeats == 1 && (form.exact || !line.symbolic.empty())) {
      text_ += line.symbolic.empty() ? form.text : line.symbolic;
    } else {
      const std::string numbers = numbersOf(form.bytes);
      text_ += repeats == 1 ? numbers
                            : fmt::format(".fill {}, 4, {}", repeats, numbers.substr(numbers.find(' ') + 1));
      if (!form.text.empty()) text_ += "  ; " + form.text;
    }
    if (comments_.encodings) {
      constexpr std::size_t kColumn = 64;
      text_.resize(std::max(text_.size(), start + kColumn), ' ');
      text_ += fmt::format("  ; {:#x}: {}", address, numbersOf(form.bytes).substr(6));
    }
    text_ += '\n';
  }

  void writeOrigin(const SourcePlace& place) {
    if (place.lines.empty() || place.lines.back() == origin_) return;
    origin_ = place.lines.back();
    const std::string file = stringLiteral(origin_.file);
    text_ += fmt::format("  ; {}:{}\n", file.substr(1, file.size() - 2), origin_.line);
  }

  void writeData(const Layout::Section& section) {
    openSection(section);
    for (std::uint64_t address = section.address; address < section.end();) {
      const auto piece = pieces_.lower_bound(address);
      if (piece != pieces_.end() && piece->first == address) {
        address += writePiece(address);
        continue;
      }
      writeNames(address, 1);
      const std::uint64_t size =
          std::min(nextName(section), piece == pieces_.end() ? section.end() : piece->first) - address;
      text_ += section.bytes.empty() ? fmt::format("  .zero {}\n", size)
                                     : rowsOf(section.bytes.subspan(address - section.address, size));
      address += size;
    }
    writeNames(section.end(), 1);
  }

  void writeMetadata(std::string_view note) {
    const std::string block = metadataBlock(note, layout_);
    text_ += '\n' + block;
    if (!block.empty()) return;
    text_ += fmt::format(
        "; No .amdgpu_metadata block gives this very note.\n.section .note, \"a\", @note\n.p2align 2\n"
        "  .long 7, {}, {}\n  .ascii \"AMDGPU\\0\\0\"\n{}.p2align 2\n",
        note.size(), unsigned{NT_AMDGPU_METADATA}, rowsOf(std::as_bytes(std::span(note))));
  }

  struct Name {
    std::string before;
    std::string name;
  };

  const Layout& layout_;
  Comments comments_;
  Labels labels_;
  CodeReader code_;
  DescriptorReader descriptors_;
  std::optional<LineTable> lineTable_;
  SourceLine origin_;
  std::map<std::uint64_t, Piece> pieces_;
  std::set<const Layout::Symbol*> madeByDirective_;
  std::set<const Layout::Symbol*> protectedByDirective_;
  std::multimap<std::uint64_t, Name> names_;  // of the open section, still to be written
  std::string text_;
};

}  // namespace

std::string sourceOf(const Layout& layout, const Comments& comments) {
  return Writer(layout, comments).write();
}

}  // namespace gcnkit::cli
