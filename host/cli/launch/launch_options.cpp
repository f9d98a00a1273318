#include "cli/launch/launch_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "check/colour.h"
#include "cli/progress.h"
#include "support/counts.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using Sizes = std::array<std::uint32_t, 3>;

constexpr Sizes kMostGroups{0x7fffffff, 0x10000, 0x10000};  // HIP's limits
constexpr Sizes kLargestGroup{1024, 1024, 1024};
constexpr unsigned kMostWorkItemsLog2 = 36;
constexpr unsigned kDefaultGroupSize = 64;  // the same on every target, so that they can agree

Sizes parseSizes(std::string_view text, const Sizes& most, std::string_view option) {
  const std::vector<std::string_view> parts = splitAt(text, ',');
  if (parts.size() > 3) throw InputError(fmt::format("{} takes X, X,Y or X,Y,Z, not '{}'", option, text));
  Sizes sizes{1, 1, 1};
  for (std::size_t axis = 0; axis < parts.size(); ++axis)
    sizes[axis] = parseCount(parts[axis], 1, most[axis], fmt::format("{} of {}", "XYZ"[axis], option));
  return sizes;
}

void checkWorkItems(const Sizes& groups, const Sizes& block) {
  __uint128_t total = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t items = std::uint64_t{groups[axis]} * block[axis];
    if (items > UINT32_MAX)
      throw InputError(
          fmt::format("the grid is {} work-items along {}; the limit is 2^32 - 1", items, "XYZ"[axis]));
    total *= items;
  }
  if (total > __uint128_t{1} << kMostWorkItemsLog2)
    throw InputError(fmt::format("the grid has more than the limit of 2^{} work-items", kMostWorkItemsLog2));
}

bool hasObject(const Build& build) { return build.object != nullptr; }

}  // namespace

void LaunchOptions::declare(Options& options) {
  options.required("FILE", "", file_,
                   "Assembly source, a code object, a bundle, or a HIP program or library");
  options.repeated("ARGUMENTS", "NAME=VALUE", arguments_, "The kernel's arguments, named as in its metadata");
  options.optional("--kernel", "NAME", kernel_, "Which kernel, if the file has several");
  options.optional("--grid", "X[,Y[,Z]]", grid_, "Workgroups (default: 1)");
  options.optional("--block", "X[,Y[,Z]]", block_,
                   "Work-items in each (default: what the kernel requires, or 64)");
  options.optional("--dynamic-lds", "BYTES", dynamicLds_, "The LDS to add to what is declared");
  options.optional("--seed", "N", seed_, "For random buffers (default: 1)");
  source_.declare(options);
  device_.declare(options, "A target, a comma list of them, or all (default: the file's own, or gfx942)",
                  "Print the results, and each diagnostic, as a line of JSON");
  options.note(
      "A number is 7, -1.5 or 0x3f800000. A pointer is one of:\n"
      "  FILE.npy  zeros:SHAPE  fill:SHAPE:VALUE  range:SHAPE[:START[:STEP]]  random:SHAPE[:LOW:HIGH]\n"
      "  edges:SHAPE  1,2,3  null  FILE.npy+ELEMENTS  OTHER_POINTER+ELEMENTS\n"
      "A shape is 100 or 3x100. Where the metadata gives no type, put one first: float:zeros:100");
}

Launch LaunchOptions::prepare() const {
  const InputFile file(file_);
  Launch launch = file.kind() == InputFile::Kind::Source ? buildSource(file) : takePrebuilt(file);
  const Build& first = *std::ranges::find_if(launch.builds, hasObject);
  const Kernel& kernel = chooseKernel(*first.object, kernel_);
  launch.kernel = kernel.name;
  launch.grid = gridFor(kernel, *first.target.target);
  const Progress progress("making the arguments");
  launch.arguments = parseArguments(kernel, arguments_, parseCount(seed_, 0, UINT64_MAX, "--seed"));
  return launch;
}

Launch LaunchOptions::buildSource(const InputFile& file) const {
  std::vector<TargetId> targets = device_.targets();
  if (const auto declared = targets.empty() ? file.declaredTarget() : std::nullopt) targets = {*declared};
  Launch launch{.devices = Devices(device_, targets)};
  std::vector<AssemblyOptions> options;
  for (const TargetId& target : launch.devices.targets()) options.push_back(source_.forTarget(target));
  launch.builds = assembleEach(file_, options);

  std::string messages;
  for (std::set<std::string> seen; const Build& build : launch.builds) {
    if (seen.insert(build.messages).second) messages += build.messages;
  }
  if (std::ranges::none_of(launch.builds, hasObject)) {
    const Build& first = launch.builds.front();
    throw InputError(messages.empty()
                         ? fmt::format("on {}, {} {}", first.target.text(), file_, first.unmetNeeds)
                         : messages);
  }
  printMessages(messages);
  return launch;
}

Launch LaunchOptions::takePrebuilt(const InputFile& file) const {
  const std::vector<Build> found = findPrebuilt(file, device_.targets(), kernel_);
  std::vector<TargetId> targets;
  targets.reserve(found.size());
  for (const Build& build : found) targets.push_back(build.target);
  // Of several, a card takes the one that fits it.
  Launch launch{.devices = Devices(device_, found.size() == 1 ? targets : std::vector<TargetId>(), targets)};
  if (launch.devices.emulated()) {
    launch.builds = found;
    return launch;
  }
  const TargetId card = TargetId::parse(launch.devices.runtime().devices.front().targetId);
  const auto fit = std::ranges::find_if(found, [&](const Build& build) { return build.target.runsOn(card); });
  if (fit == found.end())
    throw InputError(
        fmt::format("{} is for {}, but the card is {}", file_, listTargets(targets), card.text()));
  launch.builds = {*fit};
  return launch;
}

Grid LaunchOptions::gridFor(const Kernel& kernel, const Target& target) const {
  const KernelMetadata& metadata = kernel.metadata;
  const Sizes groups = parseSizes(grid_, kMostGroups, "--grid");
  const Sizes block = block_.empty() ? metadata.requiredGroupSize.value_or(
                                           Sizes{std::min(kDefaultGroupSize, metadata.maxGroupSize), 1, 1})
                                     : parseSizes(block_, kLargestGroup, "--block");
  checkWorkItems(groups, block);
  const unsigned freeLds = target.ldsBytes - std::min(target.ldsBytes, kernel.descriptor.ldsBytes);
  return {{groups[0], groups[1], groups[2]},
          {block[0], block[1], block[2]},
          static_cast<std::uint32_t>(parseCount(dynamicLds_, 0, freeLds, "--dynamic-lds"))};
}

}  // namespace gcnkit::cli
