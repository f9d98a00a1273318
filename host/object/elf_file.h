#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "object/code_object.h"
#include "target/generic.h"

namespace gcnkit {

constexpr std::uint64_t kMaxCodeObjectBytes = std::uint64_t{4} << 30;  // as a file, and once loaded

struct Symbol {
  std::string_view name;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  bool function = false;
  bool global = false;
};

// Stores `bytes` bytes of (value + the image's address, if relative) >> shift.
struct Relocation {
  std::uint64_t address = 0;
  std::uint64_t value = 0;
  bool relative = true;
  unsigned bytes = 8;
  unsigned shift = 0;
};

struct Section {
  std::string_view bytes;
  bool compressed = false;
};
using Sections = std::map<std::string_view, Section>;

// What a code object was built for, if gcnkit lacks that target.
std::optional<std::string> unknownTargetOf(std::span<const std::byte> bytes);

// The ELF container of a code object, with every offset checked. It points into the file's bytes.
struct ElfFile {
  TargetId targetId;
  const GenericTarget* generic = nullptr;  // if set, targetId is of one of its members
  unsigned version = 0;
  std::vector<Segment> segments;                     // in order of address, and apart
  std::vector<std::span<const std::byte>> contents;  // of each segment; the rest of it is zero
  std::vector<Symbol> symbols;                       // those that have an address
  std::vector<Relocation> relocations;
  std::vector<std::string_view> metadataNotes;
  Sections unloadedSections;

  // Throws InputError.
  static ElfFile parse(std::span<const std::byte> bytes, const Target* device = nullptr);
  static std::size_t sizeInMemory(const void* image);

  std::string builtFor() const;  // the target id, with a generic target under its own name
  const Segment* segmentAt(std::uint64_t address) const;
  // What the file holds from `address` to the end of its segment.
  std::span<const std::byte> bytesAt(std::uint64_t address) const;
};

}  // namespace gcnkit
