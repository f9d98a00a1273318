#include "object/code_object.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "object/descriptor.h"
#include "object/elf_file.h"
#include "object/line_table.h"
#include "object/metadata.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

using Symbols = std::vector<const Symbol*>;

const Symbol* lastAtOrBefore(const Symbols& sorted, std::uint64_t address) {
  const auto after = std::ranges::upper_bound(sorted, address, {}, &Symbol::address);
  return after == sorted.begin() ? nullptr : after[-1];
}

// What place() needs. Most code objects are never asked, so it is built on first use.
struct PlaceIndex {
  explicit PlaceIndex(const ElfFile& elf) : lines(elf.unloadedSections), facts(lines.sourceFacts()) {
    for (const Symbol& symbol : elf.symbols) {
      if (!symbol.name.empty()) symbols.push_back(&symbol);
    }
    // Of several names for one address, the last is the one that is used.
    std::ranges::sort(symbols, {}, [](const Symbol* symbol) {
      return std::tuple(symbol->address, symbol->function, symbol->global, symbol->name);
    });
    std::ranges::copy_if(symbols, std::back_inserter(functions), &Symbol::function);
  }

  const Symbol* symbolAt(std::uint64_t address) const {
    // A hand-written function often has no .size, and then reaches to the next one.
    const Symbol* function = lastAtOrBefore(functions, address);
    if (function != nullptr && (function->size == 0 || address - function->address < function->size)) {
      return function;
    }
    return lastAtOrBefore(symbols, address);
  }

  LineTable lines;
  SourceFacts facts;
  Symbols symbols;
  Symbols functions;
};

}  // namespace

struct CodeObject::Contents {
  Contents(std::vector<std::byte> fileBytes, std::string fileName, const Target* device)
      : name(std::move(fileName)), bytes(std::move(fileBytes)), elf(ElfFile::parse(bytes, device)) {
    for (const Symbol& symbol : elf.symbols) {
      const Symbol*& slot = symbolsByName[symbol.name];
      if (slot == nullptr || symbol.global) slot = &symbol;
    }
    for (const std::string_view note : elf.metadataNotes) {
      for (DeclaredKernel& declared : readMetadata(note)) kernels.push_back(locate(std::move(declared)));
    }
    for (const Kernel& kernel : kernels) {
      entries.insert(kernel.entryAddress);
      if (!kernelsByName.emplace(kernel.name, &kernel).second) {
        throw InputError(fmt::format("the metadata lists kernel '{}' twice", kernel.name));
      }
    }
    if (kernels.empty()) refuseUndeclaredKernels();
  }

  Kernel locate(DeclaredKernel declared) const {
    const auto failure = [&](std::string_view cause) {
      return InputError(fmt::format("kernel '{}' {}", declared.name, cause));
    };
    const auto symbol = symbolsByName.find(declared.descriptorSymbol);
    if (symbol == symbolsByName.end() || symbol->second->function) {
      throw failure(
          fmt::format("has no descriptor '{}'; .symbol must be NAME.kd, for an `.amdhsa_kernel NAME`",
                      declared.descriptorSymbol));
    }
    if (!symbol->second->global) throw failure("is not exported; declare its label with .globl");
    Kernel kernel{.name = declared.name,
                  .descriptorAddress = symbol->second->address,
                  .metadata = std::move(declared.metadata)};
    const auto descriptor = elf.bytesAt(kernel.descriptorAddress);
    if (descriptor.size() < kDescriptorBytes) throw failure("has its descriptor outside the loaded segments");
    readDescriptor(descriptor.first<kDescriptorBytes>(), *elf.targetId.target, kernel);
    if (codeAt(kernel.entryAddress).empty()) {
      throw failure("has no code at its entry point; its label and instructions belong in .text");
    }
    return kernel;
  }

  // An object that only holds variables or functions needs no metadata.
  void refuseUndeclaredKernels() const {
    for (const Symbol& symbol : elf.symbols) {
      if (!symbol.name.ends_with(".kd")) continue;
      throw InputError(fmt::format("'{}' has no metadata, which HIP needs; add an .amdgpu_metadata block",
                                   symbol.name.substr(0, symbol.name.rfind('.'))));
    }
  }

  std::span<const std::byte> codeAt(std::uint64_t address) const {
    const Segment* segment = elf.segmentAt(address);
    return segment != nullptr && segment->executable ? elf.bytesAt(address) : std::span<const std::byte>();
  }

  const PlaceIndex& index() {
    std::call_once(indexed, [&] { places = std::make_unique<PlaceIndex>(elf); });
    return *places;
  }

  std::string name;
  std::vector<std::byte> bytes;
  ElfFile elf;
  std::unordered_map<std::string_view, const Symbol*> symbolsByName;
  std::vector<Kernel> kernels;
  std::unordered_map<std::string_view, const Kernel*> kernelsByName;
  std::unordered_set<std::uint64_t> entries;
  std::once_flag indexed;
  std::unique_ptr<PlaceIndex> places;
};

std::shared_ptr<const CodeObject> CodeObject::parse(std::vector<std::byte> bytes, std::string name,
                                                    const Target* device) {
  const std::string prefix = name + ": ";
  try {
    return std::shared_ptr<const CodeObject>(
        new CodeObject(std::make_unique<Contents>(std::move(bytes), std::move(name), device)));
  } catch (const InputError& error) {
    throw InputError(prefix + error.what());
  }
}

std::shared_ptr<const CodeObject> CodeObject::read(const std::filesystem::path& file) {
  return parse(readFile(file, kMaxCodeObjectBytes >> 20), file.string());
}

std::size_t CodeObject::sizeInMemory(const void* image) { return ElfFile::sizeInMemory(image); }

CodeObject::CodeObject(std::unique_ptr<Contents> contents) : contents_(std::move(contents)) {}
CodeObject::~CodeObject() = default;

const std::string& CodeObject::name() const { return contents_->name; }
std::span<const std::byte> CodeObject::bytes() const { return contents_->bytes; }
const TargetId& CodeObject::targetId() const { return contents_->elf.targetId; }
bool CodeObject::isCompiled() const {
  const Sections& sections = contents_->elf.unloadedSections;
  const auto comment = sections.find(".comment");
  return comment != sections.end() && comment->second.bytes.find("clang version") != std::string_view::npos;
}

unsigned CodeObject::version() const { return contents_->elf.version; }
std::span<const Kernel> CodeObject::kernels() const { return contents_->kernels; }
std::span<const Segment> CodeObject::segments() const { return contents_->elf.segments; }
std::uint64_t CodeObject::imageSize() const { return segments().back().address + segments().back().size; }
std::span<const std::byte> CodeObject::codeAt(std::uint64_t address) const {
  return contents_->codeAt(address);
}

std::string CodeObject::builtFor() const { return contents_->elf.builtFor(); }

std::vector<std::string> CodeObject::printfFormats() const {
  std::vector<std::string> formats;
  for (const std::string_view note : contents_->elf.metadataNotes) readPrintfFormats(note, formats);
  return formats;
}

const Kernel* CodeObject::findKernel(std::string_view name) const {
  const auto found = contents_->kernelsByName.find(name);
  return found == contents_->kernelsByName.end() ? nullptr : found->second;
}

bool CodeObject::isKernelEntry(std::uint64_t address) const { return contents_->entries.contains(address); }

std::optional<Variable> CodeObject::findVariable(std::string_view name) const {
  const auto found = contents_->symbolsByName.find(name);
  if (found == contents_->symbolsByName.end()) return std::nullopt;
  const Symbol& symbol = *found->second;
  const Segment* segment = contents_->elf.segmentAt(symbol.address);
  if (symbol.function || !symbol.global || segment == nullptr ||
      symbol.size > segment->address + segment->size - symbol.address) {
    return std::nullopt;
  }
  return Variable{symbol.address, symbol.size};
}

void CodeObject::load(std::span<std::byte> image) const {
  if (image.size() < imageSize()) throw std::invalid_argument("the image is smaller than imageSize()");
  const ElfFile& elf = contents_->elf;
  for (std::size_t index = 0; index < elf.segments.size(); ++index) {
    std::ranges::copy(elf.contents[index], image.data() + elf.segments[index].address);
  }
  const auto base = reinterpret_cast<std::uintptr_t>(image.data());
  for (const Relocation& relocation : elf.relocations) {
    const std::uint64_t value = (relocation.value + (relocation.relative ? base : 0)) >> relocation.shift;
    std::memcpy(image.data() + relocation.address, &value, relocation.bytes);
  }
}

const SourceFacts& CodeObject::sourceFacts() const {
  static const SourceFacts kNone;
  return contents_->elf.unloadedSections.contains(CallTable::kSection) ? contents_->index().facts : kNone;
}

SourcePlace CodeObject::place(std::uint64_t address) const {
  const PlaceIndex& index = contents_->index();
  SourcePlace place = index.lines.placeOf(address);
  if (const Symbol* symbol = index.symbolAt(address)) {
    place.symbol = symbol->name;
    place.offset -= symbol->address;
  }
  return place;
}

}  // namespace gcnkit
