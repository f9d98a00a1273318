#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "object/kernel.h"
#include "object/source_place.h"
#include "target/target.h"

namespace gcnkit {

struct SourceFacts;

struct Segment {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  bool writable = false;
  bool executable = false;
};

struct Variable {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

// A linked AMDGPU code object (HSACO) of version 4, 5 or 6. Safe to read from several threads.
class CodeObject {
 public:
  // These throw InputError, which starts with the name and says what is wrong.
  // Code for a generic target is read as code for `device` if that is in the family, or else its first
  // member.
  static std::shared_ptr<const CodeObject> parse(std::vector<std::byte> bytes, std::string name,
                                                 const Target* device = nullptr);
  static std::shared_ptr<const CodeObject> read(const std::filesystem::path& file);
  // The length of the ELF file at `image`, from its own headers: hipModuleLoadData is given none.
  static std::size_t sizeInMemory(const void* image);

  CodeObject(const CodeObject&) = delete;
  CodeObject& operator=(const CodeObject&) = delete;
  ~CodeObject();

  const std::string& name() const;
  std::span<const std::byte> bytes() const;
  const TargetId& targetId() const;
  std::string builtFor() const;  // the target id, with a generic target under its own name
  unsigned version() const;
  bool isCompiled() const;                         // by clang, which says so in the .comment section
  std::vector<std::string> printfFormats() const;  // amdhsa.printf; throws InputError

  std::span<const Kernel> kernels() const;
  const Kernel* findKernel(std::string_view name) const;
  bool isKernelEntry(std::uint64_t address) const;
  std::optional<Variable> findVariable(std::string_view name) const;

  std::span<const Segment> segments() const;
  std::uint64_t imageSize() const;
  // Copies the segments into a zeroed `image` of imageSize() bytes, and relocates them for its address.
  void load(std::span<std::byte> image) const;
  // The bytes from `address` to the end of its executable segment; empty if it is in none.
  std::span<const std::byte> codeAt(std::uint64_t address) const;

  SourcePlace place(std::uint64_t address) const;
  const SourceFacts& sourceFacts() const;

 private:
  struct Contents;
  explicit CodeObject(std::unique_ptr<Contents> contents);
  std::unique_ptr<Contents> contents_;
};

}  // namespace gcnkit
