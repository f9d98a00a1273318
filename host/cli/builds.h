#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/input_file.h"
#include "object/assembler.h"
#include "object/code_object.h"

namespace gcnkit::cli {

// The code for one target, or why there is none.
struct Build {
  TargetId target;
  std::shared_ptr<const CodeObject> object;
  std::string messages;    // the assembler's
  std::string unmetNeeds;  // what the source says that it needs, and the target lacks
};

// Assembles the source for each of these, in parallel.
std::vector<Build> assembleEach(const std::string& source, const std::vector<AssemblyOptions>& options);

// From a code object or bundles: for each chosen target, the first object that has the kernel, or that has
// any if none is named. Throws InputError if there is none.
std::vector<Build> findPrebuilt(const InputFile& file, std::span<const TargetId> chosen,
                                const std::string& kernel);

// With no name, the object's only kernel. Throws InputError.
const Kernel& chooseKernel(const CodeObject& object, const std::string& name);

}  // namespace gcnkit::cli
