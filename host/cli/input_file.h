#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "object/bundle.h"
#include "target/target.h"

namespace llvm {
class MemoryBuffer;
}

namespace gcnkit::cli {

// The FILE of a command, told apart by what it holds. All that this throws is InputError, and names the file.
class InputFile {
 public:
  enum class Kind { Source, CodeObject, Bundles };  // a HIP program or library counts as its bundles

  explicit InputFile(std::string path);
  ~InputFile();

  const std::string& path() const { return path_; }
  Kind kind() const { return kind_; }
  std::span<const std::byte> bytes() const { return bytes_; }
  void forEachBundled(const BundleVisitor& visit) const;
  // What a source gives as its .amdgcn_target.
  std::optional<TargetId> declaredTarget() const;

 private:
  std::string path_;
  std::unique_ptr<llvm::MemoryBuffer> mapping_;  // not read: a library can be over a gigabyte
  std::span<const std::byte> bytes_;
  Kind kind_ = Kind::Source;
};

// Whether code for `id` is among the chosen targets. No choice means all.
bool isChosen(const TargetId& id, std::span<const TargetId> chosen);

}  // namespace gcnkit::cli
