#pragma once

#include <string>
#include <vector>

#include "cli/command_line.h"
#include "object/assembler.h"

namespace gcnkit::cli {

// The options of every command that takes source.
class SourceOptions {
 public:
  void declare(Options& options) {
    options.repeated("-I", "FOLDER", includePaths_, "Also look here for .include files");
    options.repeated("--defsym", "NAME=VALUE", definitions_, "Define a symbol");
    options.flag("--wave64", wave64_, "Use waves of 64 on a target that has both sizes");
  }

  AssemblyOptions forTarget(const TargetId& target) const {
    return {target, wave64_, {includePaths_.begin(), includePaths_.end()}, definitions_};
  }

 private:
  std::vector<std::string> includePaths_;
  std::vector<std::string> definitions_;
  bool wave64_ = false;
};

}  // namespace gcnkit::cli
