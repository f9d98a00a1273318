#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "target/target.h"

// clang's offload bundles, which hold a code object for each target. These throw InputError.
namespace gcnkit {

// A target id as a bundle or a card spells it; nothing if gcnkit lacks the target. A generic target is read
// as `preferred` if that is in its family, or else as its first member.
std::optional<TargetId> knownTargetId(std::string_view id, const Target* preferred = nullptr);

bool isBundle(std::span<const std::byte> bytes);

// The bytes last only for the call. The id is as the bundle spells it, and may be of a target that we lack.
using BundleVisitor = std::function<void(std::string_view targetId, std::span<const std::byte> codeObject)>;

// Visits the AMDGPU code objects of one bundle, plain or compressed, or of several that follow each other.
void forEachBundled(std::span<const std::byte> bundles, const BundleVisitor& visit);

// The bundle that starts at `image`, measured by its own header. Nothing if something else is there.
std::optional<std::span<const std::byte>> bundleInMemory(const void* image);

struct BundleChoice {
  std::vector<std::byte> codeObject;   // empty if none runs on the device
  std::vector<std::string> targetIds;  // of all that the bundle holds
};
// A target's own code goes before generic code. A device that leaves xnack open takes xnack- before xnack+.
BundleChoice chooseBundled(std::span<const std::byte> bundle, const TargetId& device);

// The bundles in a host program, library or object file; empty if it has none. Nothing for any other file.
std::optional<std::span<const std::byte>> bundlesOfHostFile(std::span<const std::byte> file);

}  // namespace gcnkit
