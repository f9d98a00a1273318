#pragma once

#include <string>
#include <vector>

#include "object/elf_file.h"

namespace gcnkit::cli {

// What source can say of a code object: all that is loaded, less what the linker makes. It points into the
// bytes.
struct Layout {
  struct Section {
    std::string name;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    unsigned type = 0;
    bool writable = false;
    bool executable = false;
    std::span<const std::byte> bytes;  // empty if it is all zeros

    std::uint64_t end() const { return address + size; }
  };
  struct Symbol {
    std::string name;                  // unique
    const Section* section = nullptr;  // none for a constant
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    unsigned type = 0;
    unsigned binding = 0;
    unsigned visibility = 0;
    bool undefined = false;  // as old compilers left the names of LDS arrays
  };
  struct Descriptor {
    const Symbol* symbol;
    std::span<const std::byte> bytes;
    Kernel kernel;  // with no metadata
  };

  // Throws InputError.
  explicit Layout(std::span<const std::byte> bytes);
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  // That of the kernel or function at this address, as far as the kernels before it tell.
  unsigned waveSizeAt(std::uint64_t address) const;
  unsigned waveSize() const { return waveSizeAt(0); }

  ElfFile elf;
  std::vector<Section> sections;        // in order of address
  std::vector<Symbol> symbols;          // likewise
  std::vector<Descriptor> descriptors;  // in order of their kernels' addresses
};

// As the assembler reads it: in quotes, unless it is a plain name.
std::string spellName(const std::string& name);

}  // namespace gcnkit::cli
