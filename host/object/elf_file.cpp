#include "object/elf_file.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>

#include <algorithm>
#include <cstring>

#include "support/files.h"
#include "support/readable.h"
#include "target/availability.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

using namespace llvm::ELF;
using Elf = llvm::object::ELF64LEFile;
using Header = llvm::object::ELF64LE::Ehdr;
using ProgramHeader = llvm::object::ELF64LE::Phdr;
using SectionHeader = llvm::object::ELF64LE::Shdr;

[[noreturn]] void damaged(std::string_view cause) {
  throw InputError(fmt::format("the code object is truncated or damaged: {}", cause));
}

template <typename T>
T must(llvm::Expected<T> value) {
  if (!value) damaged(llvm::toString(value.takeError()));
  return std::move(*value);
}

bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t limit) {
  return offset <= limit && size <= limit - offset;
}

void checkMagic(std::string_view start) {
  if (start.empty()) throw InputError("empty, so not a code object");
  if (start.starts_with("__CL") || start.starts_with("CCOB")) {
    throw InputError("an offload bundle, not a code object; extract one with clang-offload-bundler");
  }
  if (!start.starts_with(ElfMagic))
    throw InputError("not a code object: it does not start as an ELF file does");
}

void checkMachine(const Header& header) {
  if (header.e_machine != EM_AMDGPU || header.getFileClass() != ELFCLASS64 ||
      header.getDataEncoding() != ELFDATA2LSB) {
    throw InputError(fmt::format("an ELF file for another machine ({}), not a 64-bit AMDGPU code object",
                                 convertEMachineToArchName(header.e_machine).str()));
  }
}

unsigned readVersion(const Header& header) {
  if (header.e_ident[EI_OSABI] != ELFOSABI_AMDGPU_HSA) {
    throw InputError("not built for HSA; build it with -target amdgcn-amd-amdhsa");
  }
  if (header.e_type == ET_REL) {
    throw InputError(
        "an object file that has not been linked; link it with `ld.lld -shared`, or drop clang's -c");
  }
  if (header.e_type != ET_DYN) throw InputError("not a shared object; link it with `ld.lld -shared`");
  const unsigned version = header.e_ident[EI_ABIVERSION] - ELFABIVERSION_AMDGPU_HSA_V2 + 2;
  if (version < 4 || version > 6) {
    throw InputError(fmt::format(
        "code object version {} is not supported, only 4 to 6; rebuild it with -mcode-object-version=5",
        version));
  }
  return version;
}

TargetId readTargetId(unsigned flags, const GenericTarget* generic, const Target* device) {
  TargetId id{.target =
                  generic ? &generic->memberFor(device) : findTargetByElfMachine(flags & EF_AMDGPU_MACH)};
  requireAvailable(*id.target);
  const auto setting = [&](Feature feature, unsigned on, unsigned off) -> std::optional<bool> {
    const unsigned field = flags & (on | off);
    if (!id.target->has(feature) || (field != on && field != off)) return std::nullopt;
    return field == on;
  };
  id.xnack = setting(Feature::Xnack, EF_AMDGPU_FEATURE_XNACK_ON_V4, EF_AMDGPU_FEATURE_XNACK_OFF_V4);
  id.sramecc = setting(Feature::Sramecc, EF_AMDGPU_FEATURE_SRAMECC_ON_V4, EF_AMDGPU_FEATURE_SRAMECC_OFF_V4);
  return id;
}

void readSegments(const Elf& elf, std::span<const std::byte> bytes, ElfFile& file) {
  std::uint64_t end = 0;
  for (const ProgramHeader& segment : must(elf.program_headers())) {
    if (segment.p_type != PT_LOAD) continue;
    if (!fits(segment.p_offset, segment.p_filesz, bytes.size())) damaged("a segment runs past the end");
    if (!fits(segment.p_vaddr, segment.p_memsz, kMaxCodeObjectBytes)) {
      throw InputError(
          fmt::format("its segments need more than the limit of {} GiB", kMaxCodeObjectBytes >> 30));
    }
    if (segment.p_filesz > segment.p_memsz) damaged("a segment is smaller than its contents");
    if (segment.p_vaddr < end) damaged("segments overlap or are out of order");
    end = segment.p_vaddr + segment.p_memsz;
    file.segments.push_back({.address = segment.p_vaddr,
                             .size = segment.p_memsz,
                             .writable = (segment.p_flags & PF_W) != 0,
                             .executable = (segment.p_flags & PF_X) != 0});
    file.contents.push_back(bytes.subspan(segment.p_offset, segment.p_filesz));
  }
  if (file.segments.empty()) damaged("it has no segment to load");
}

void readSymbols(const Elf& elf, const SectionHeader& table, ElfFile& file) {
  const llvm::StringRef names = must(elf.getStringTableForSymtab(table));
  for (const auto& symbol : must(elf.symbols(&table))) {
    if (symbol.isUndefined() || symbol.isAbsolute() || symbol.getType() > STT_FUNC) continue;
    file.symbols.push_back({.name = must(symbol.getName(names)),
                            .address = symbol.st_value,
                            .size = symbol.st_size,
                            .function = symbol.getType() == STT_FUNC,
                            .global = symbol.isExternal()});
  }
}

void addSymbolValue(const Elf& elf, const SectionHeader& table, unsigned index, Relocation& relocation) {
  const auto* symbol = must(elf.getEntry<llvm::object::ELF64LE::Sym>(table, index));
  if (symbol->isUndefined() && index != STN_UNDEF && symbol->getBinding() != STB_WEAK) {
    throw InputError(fmt::format("undefined symbol '{}'; link in the object that defines it",
                                 must(symbol->getName(must(elf.getStringTableForSymtab(table)))).str()));
  }
  relocation.value += symbol->st_value;
  relocation.relative = !symbol->isUndefined() && !symbol->isAbsolute();
}

void readRelocations(const Elf& elf, const SectionHeader& section, ElfFile& file) {
  for (const auto& entry : must(elf.relas(section))) {
    Relocation relocation{.address = entry.r_offset, .value = static_cast<std::uint64_t>(entry.r_addend)};
    const unsigned type = entry.getType(false);
    switch (type) {
      case R_AMDGPU_NONE: continue;
      case R_AMDGPU_RELATIVE64:
      case R_AMDGPU_ABS64: break;
      case R_AMDGPU_ABS32_HI: relocation.shift = 32; [[fallthrough]];
      case R_AMDGPU_ABS32_LO:
      case R_AMDGPU_ABS32: relocation.bytes = 4; break;
      default:
        throw InputError(fmt::format("relocation type {} ({}) cannot be applied at load time", type,
                                     elf.getRelocationTypeName(type).str()));
    }
    if (type != R_AMDGPU_RELATIVE64) {
      addSymbolValue(elf, *must(elf.getSection(section.sh_link)), entry.getSymbol(false), relocation);
    }
    const Segment* segment = file.segmentAt(relocation.address);
    if (segment == nullptr || !fits(relocation.address - segment->address, relocation.bytes, segment->size)) {
      damaged("a relocation lies outside the segments");
    }
    file.relocations.push_back(relocation);
  }
}

void readNotes(const Elf& elf, const SectionHeader& section, ElfFile& file) {
  llvm::Error error = llvm::Error::success();
  for (const auto& note : elf.notes(section, error)) {
    if (note.getType() != NT_AMDGPU_METADATA || note.getName() != "AMDGPU") continue;
    file.metadataNotes.push_back(note.getDescAsStringRef(std::max<std::size_t>(section.sh_addralign, 4)));
  }
  if (error) damaged(llvm::toString(std::move(error)));
}

void readSections(const Elf& elf, std::string_view bytes, ElfFile& file) {
  const auto sections = must(elf.sections());
  if (sections.empty()) throw InputError("its section headers have been stripped, and loading needs them");
  const llvm::StringRef names = must(elf.getSectionStringTable(sections));
  std::uint64_t total = 0;
  for (const SectionHeader& section : sections) {
    if (section.sh_type == SHT_NOBITS || section.sh_type == SHT_NULL) continue;
    if (!fits(section.sh_offset, section.sh_size, bytes.size())) damaged("a section runs past the end");
    total += section.sh_size;
    if (total > bytes.size()) damaged("sections overlap");
    const bool loaded = (section.sh_flags & SHF_ALLOC) != 0;
    if (section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM) {
      readSymbols(elf, section, file);
    } else if (section.sh_type == SHT_NOTE) {
      readNotes(elf, section, file);
    } else if (!loaded) {
      file.unloadedSections[must(elf.getSectionName(section, names))] = {
          bytes.substr(section.sh_offset, section.sh_size), (section.sh_flags & SHF_COMPRESSED) != 0};
    } else if (section.sh_type == SHT_RELA) {
      readRelocations(elf, section, file);
    } else if (section.sh_type == SHT_REL || section.sh_type == SHT_RELR) {
      throw InputError("its relocations are not in RELA form; link it without -z rel or packed relocations");
    }
  }
}

}  // namespace

std::optional<std::string> unknownTargetOf(std::span<const std::byte> bytes) {
  Header header;
  if (bytes.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  const unsigned machine = header.e_flags & EF_AMDGPU_MACH;
  if (!header.checkMagic() || header.e_machine != EM_AMDGPU || findTargetByElfMachine(machine) ||
      findGenericTargetByElfMachine(machine))
    return std::nullopt;
  // The metadata's amdhsa.target has the name, even of a target newer than our LLVM.
  const llvm::StringRef rest = llvm::StringRef(asText(bytes)).split("amdgcn-amd-amdhsa--gfx").second;
  const llvm::StringRef name =
      rest.take_while([](char c) { return llvm::isAlnum(c) || c == '-'; }).take_front(16);
  return name.empty() ? fmt::format("an unknown target (EF_AMDGPU_MACH {:#x})", machine) : "gfx" + name.str();
}

ElfFile ElfFile::parse(std::span<const std::byte> bytes, const Target* device) {
  checkMagic(asText(bytes));
  const Elf elf = must(Elf::create(asText(bytes)));
  checkMachine(elf.getHeader());
  ElfFile file;
  file.version = readVersion(elf.getHeader());
  if (const auto name = unknownTargetOf(bytes)) {
    std::string known;
    for (const Target& target : allTargets()) known += fmt::format(" {}", target.name);
    throw InputError(fmt::format("built for {}, which gcnkit lacks; build it for one of{}", *name, known));
  }
  file.generic = findGenericTargetByElfMachine(elf.getHeader().e_flags & EF_AMDGPU_MACH);
  file.targetId = readTargetId(elf.getHeader().e_flags, file.generic, device);
  readSegments(elf, bytes, file);
  readSections(elf, asText(bytes), file);
  return file;
}

std::size_t ElfFile::sizeInMemory(const void* image) {
  const auto* start = static_cast<const char*>(image);
  std::uint64_t size = 0;
  const auto cover = [&](std::uint64_t offset, std::uint64_t length) {
    if (!fits(offset, length, kMaxCodeObjectBytes)) damaged("its headers give an impossible size");
    if (offset + length <= size) return;
    if (!isReadable(start + size, offset + length - size)) damaged("it runs past the memory that holds it");
    size = offset + length;
  };
  const auto read = [&](auto& out, std::uint64_t offset) {
    cover(offset, sizeof out);
    std::memcpy(&out, start + offset, sizeof out);
  };
  cover(0, std::strlen(ElfMagic));
  checkMagic({start, strnlen(start, size)});
  Header header;
  read(header, 0);
  checkMachine(header);
  cover(header.e_phoff, header.e_phnum * sizeof(ProgramHeader));
  cover(header.e_shoff, header.e_shnum * sizeof(SectionHeader));
  for (unsigned index = 0; index < header.e_shnum; ++index) {
    SectionHeader section;
    read(section, header.e_shoff + index * sizeof section);
    if (section.sh_type != SHT_NOBITS) cover(section.sh_offset, section.sh_size);
  }
  return size;
}

std::string ElfFile::builtFor() const {
  std::string text = targetId.text();
  return generic != nullptr ? text.replace(0, targetId.target->name.size(), generic->name) : text;
}

const Segment* ElfFile::segmentAt(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(segments, address, {}, &Segment::address);
  if (after == segments.begin()) return nullptr;
  const Segment& segment = after[-1];
  return address - segment.address < segment.size ? &segment : nullptr;
}

std::span<const std::byte> ElfFile::bytesAt(std::uint64_t address) const {
  const Segment* segment = segmentAt(address);
  if (segment == nullptr) return {};
  const auto bytes = contents[segment - segments.data()];
  return bytes.subspan(std::min(address - segment->address, bytes.size()));
}

}  // namespace gcnkit
