#include "cli/builds.h"

#include <fmt/core.h>
#include <llvm/Support/Parallel.h>

#include <algorithm>

#include "cli/progress.h"
#include "object/kernel_names.h"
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
  std::vector<Build> builds;
  const Progress progress("reading");
  file.forEachObject(chosen, [&](const HeldObject& held) {
    for (const TargetId& target : held.targets) {
      const TargetId device = deviceFor(target, chosen);
      if (std::ranges::any_of(builds,
                              [&](const Build& build) { return build.target.text() == device.text(); }))
        continue;
      auto object = held.parse(target);
      // Of a lone object, chooseKernel says more.
      if (file.kind() == InputFile::Kind::CodeObject ||
          (kernel.empty() ? !object->kernels().empty() : object->findKernel(kernel) != nullptr))
        builds.push_back({.target = device, .object = std::move(object)});
    }
  });
  if (!builds.empty()) return builds;
  throw InputError(fmt::format("{} has no kernel{}{}", file.path(), kernel.empty() ? "" : " '" + kernel + "'",
                               chosen.empty() ? "" : " for " + listTargets(chosen)));
}

const Kernel& chooseKernel(const CodeObject& object, const std::string& name) {
  const std::span<const Kernel> kernels = object.kernels();
  if (const Kernel* named = object.findKernel(name)) return *named;
  if (name.empty() && kernels.size() == 1) return kernels.front();
  if (kernels.empty())
    throw InputError(object.name() + " has no kernel: each needs a descriptor and metadata");
  if (!name.empty()) throw InputError(noSuchKernel(object, name));
  throw InputError(fmt::format("{} has several kernels; choose one with --kernel: {}", object.name(),
                               kernelNames(object)));
}

}  // namespace gcnkit::cli
