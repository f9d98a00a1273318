#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "object/code_object.h"

namespace llvm {
class MemoryBuffer;
}

namespace gcnkit::cli {

// A code object in a file. Its bytes last only while it is visited.
struct HeldObject {
  unsigned number = 0;  // among all that the file holds, from 1
  std::string name;     // for messages
  std::string builtFor;
  std::span<const std::byte> bytes;
  // Its own target. For generic code, each chosen member of its family, or with no choice the first.
  std::vector<TargetId> targets;

  // Reads it as code for one of those.
  std::shared_ptr<const CodeObject> parse(const TargetId& target) const;
};

// The FILE of a command, told apart by what it holds. All that this throws is InputError, and names the file.
class InputFile {
 public:
  enum class Kind { Source, CodeObject, Bundles };  // a HIP program or library counts as its bundles

  explicit InputFile(std::string path);
  // Stands for a source that has been assembled.
  InputFile(std::string path, std::span<const std::byte> codeObject);
  ~InputFile();

  const std::string& path() const { return path_; }
  Kind kind() const { return kind_; }

  // Visits the code objects for the chosen targets. No choice means all, and a note then names those that
  // gcnkit lacks. A file that is one code object for another target is refused. `only`, unless
  // it is 0, is the number of the one to visit.
  void forEachObject(std::span<const TargetId> chosen, const std::function<void(const HeldObject&)>& visit,
                     unsigned only = 0) const;
  // What a source gives as its .amdgcn_target.
  std::optional<TargetId> declaredTarget() const;

 private:
  std::string path_;
  std::unique_ptr<llvm::MemoryBuffer> mapping_;  // not read: a library can be over a gigabyte
  std::span<const std::byte> bytes_;
  Kind kind_ = Kind::Source;
  mutable std::set<std::string> targetsNoted_;
};

// The target ids, with ", " between them.
std::string listTargets(std::span<const TargetId> targets);

}  // namespace gcnkit::cli
