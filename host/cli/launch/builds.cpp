#include "cli/launch/builds.h"

#include <fmt/core.h>
#include <llvm/Support/Parallel.h>

#include <algorithm>

#include "cli/device_options.h"
#include "cli/progress.h"
#include "object/needs.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

// Where the code leaves a setting open, the device has the one that was asked for.
TargetId deviceFor(TargetId code, std::span<const TargetId> chosen) {
  for (const TargetId& asked : chosen) {
    if (!code.runsOn(asked)) continue;
    if (!code.xnack) code.xnack = asked.xnack;
    if (!code.sramecc) code.sramecc = asked.sramecc;
  }
  return code;
}

}  // namespace

std::vector<Build> assembleEach(const std::string& source, const std::vector<AssemblyOptions>& options) {
  std::vector<Build> builds(options.size());
  Progress progress("assembling", options.size());
  llvm::parallelFor(0, options.size(), [&](std::size_t index) {
    Build& build = builds[index];
    build.target = options[index].target;
    try {
      build.unmetNeeds = unmetNeeds(source, *build.target.target);
      if (!build.unmetNeeds.empty()) return;
      Assembled assembled = assemble(source, options[index]);
      build.messages = std::move(assembled.warnings);
      build.object = CodeObject::parse(std::move(assembled.codeObject), source);
    } catch (const std::runtime_error& error) {
      build.messages += fmt::format("{}\n", error.what());
    }
    progress.advance();
  });
  return builds;
}

std::vector<Build> findPrebuilt(const InputFile& file, std::span<const TargetId> chosen,
                                const std::string& kernel) {
  if (file.kind() == InputFile::Kind::CodeObject) {
    auto object = CodeObject::parse({file.bytes().begin(), file.bytes().end()}, file.path());
    const TargetId id = object->targetId();
    if (isChosen(id, chosen)) return {{.target = deviceFor(id, chosen), .object = std::move(object)}};
    throw InputError(fmt::format("{} is for {}, not {}", file.path(), id.text(), listTargets(chosen)));
  }
  std::vector<Build> builds;
  const Progress progress("reading");
  file.forEachBundled([&](std::string_view id, std::span<const std::byte> bytes) {
    if (findTarget(id.substr(0, id.find(':'))) == nullptr || !isChosen(TargetId::parse(id), chosen)) return;
    const TargetId device = deviceFor(TargetId::parse(id), chosen);
    if (std::ranges::any_of(builds, [&](const Build& build) { return build.target.text() == device.text(); }))
      return;
    auto object = CodeObject::parse({bytes.begin(), bytes.end()}, fmt::format("its code for {}", id));
    if (kernel.empty() ? !object->kernels().empty() : object->findKernel(kernel) != nullptr)
      builds.push_back({.target = device, .object = std::move(object)});
  });
  if (!builds.empty()) return builds;
  throw InputError(fmt::format("{} has no kernel{}{}", file.path(), kernel.empty() ? "" : " '" + kernel + "'",
                               chosen.empty() ? "" : " for " + listTargets(chosen)));
}

const Kernel& chooseKernel(const CodeObject& object, const std::string& name) {
  constexpr std::size_t kMostListed = 20;
  const std::span<const Kernel> kernels = object.kernels();
  if (const Kernel* named = object.findKernel(name)) return *named;
  if (name.empty() && kernels.size() == 1) return kernels.front();
  if (kernels.empty())
    throw InputError(object.name() + " has no kernel: each needs a descriptor and metadata");
  std::string list;
  for (const Kernel& kernel : kernels.first(std::min(kMostListed, kernels.size()))) list += " " + kernel.name;
  if (kernels.size() > kMostListed) list += fmt::format(" and {} more", kernels.size() - kMostListed);
  throw InputError(
      name.empty() ? fmt::format("{} has several kernels; choose one with --kernel:{}", object.name(), list)
                   : fmt::format("{} has no kernel '{}'; it has:{}", object.name(), name, list));
}

}  // namespace gcnkit::cli
