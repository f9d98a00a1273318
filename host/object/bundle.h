#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

// clang's offload bundles, which hold a code object for each target. These throw InputError.
namespace gcnkit {

bool isBundle(std::span<const std::byte> bytes);

// The bytes last only for the call. The id is as the bundle spells it, and may be of a target that we lack.
using BundleVisitor = std::function<void(std::string_view targetId, std::span<const std::byte> codeObject)>;

// Visits the AMDGPU code objects of one bundle, plain or compressed, or of several that follow each other.
void forEachBundled(std::span<const std::byte> bundles, const BundleVisitor& visit);

// The bundles in a host program, library or object file; empty if it has none. Nothing for any other file.
std::optional<std::span<const std::byte>> bundlesOfHostFile(std::span<const std::byte> file);

}  // namespace gcnkit
