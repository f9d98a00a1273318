#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "object/code_object.h"

namespace gcnkit::cli {

using CodeObjects = std::vector<std::shared_ptr<const CodeObject>>;

// How every launcher starts.
inline constexpr std::string_view kLauncherMark = "// Written by `gcnkit bind`. Do not edit.";

// A C++ header that holds the code objects and launches their kernels; docs/launchers.md describes it. Throws
// InputError if the objects disagree, or if a kernel takes what HIP cannot pass.
std::string writeLauncher(const std::string& name, CodeObjects objects);

// The part of a launcher that is the same for any kernels. It follows the definition of detail::kImages.
extern const std::string_view kLauncherSupport;

}  // namespace gcnkit::cli
