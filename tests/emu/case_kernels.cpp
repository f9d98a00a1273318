#include "case_kernels.h"

#include <fmt/core.h>

#include <algorithm>

#include "object/clang.h"
#include "support/scratch_folder.h"

namespace gcnkit::test {
namespace {

constexpr u64 kPage = 4096;
constexpr u64 kBufferBytes = 4 * kPage;

Case declared(Case one, const Target& target) {
  one.descriptor.insert({".amdhsa_kernarg_size", "32"});
  if (!one.descriptor.contains(".amdhsa_private_segment_fixed_size")) return one;
  if (target.has(Feature::ArchitectedScratch)) {
    one.descriptor[".amdhsa_enable_private_segment"] = "1";
  } else {
    one.descriptor[".amdhsa_user_sgpr_private_segment_buffer"] = "1";
  }
  return one;
}

}  // namespace

u32 numberOf(const Case& one, const std::string& name, u32 otherwise) {
  const auto found = one.options.lower_bound(name + '=');
  return found != one.options.end() && found->starts_with(name + '=')
             ? std::stoul(found->substr(name.size() + 1))
             : otherwise;
}

CaseKernels::CaseKernels(std::vector<Case> cases, const AssemblyOptions& options, unsigned waveSize,
                         bool compiled)
    : device_(options.target) {
  const Target& target = *options.target.target;
  std::vector<const Case*> pointers;
  pointers.reserve(cases.size());
  for (Case& one : cases) pointers.push_back(&(one = declared(one, target)));
  const Batch batch = writeBatch(pointers, options);
  const std::string prelude =
      fmt::format("WAVE = {}\nRAW = {}\nARCHITECTED = {:d}\n.include \"{}/prelude.inc\"\n", waveSize,
                  target.rawBufferWord3, target.has(Feature::ArchitectedScratch), kCaseFolder);
  const ScratchFolder folder;
  module_ = device_.load(CodeObject::parse(
      assemble(
          folder.write("cases.s", prelude + batch.source + (compiled ? ".ident \"clang version 22\"\n" : "")),
          options)
          .codeObject,
      "cases"));
  for (const unsigned line : batch.headingLines)
    headingLines_.push_back(line + std::ranges::count(prelude, '\n'));
}

emu::LaunchResult CaseKernels::run(std::size_t index, const Case& one, emu::Checks checks,
                                   emu::Observer* observer) {
  const Kernel& kernel = *module_->object().findKernel(fmt::format("k{}", index));
  emu::Memory& memory = device_.memory();
  std::byte* buffer = memory.allocate(kBufferBytes, emu::MemoryKind::Device);
  std::byte* small = memory.allocate(sizeof(u32), emu::MemoryKind::Device);
  std::byte* freed = memory.allocate(kPage, emu::MemoryKind::Device);
  memory.release(freed);
  const std::byte* arguments[] = {buffer + kPage, buffer, small, freed};
  const u32 size = numberOf(one, "waves", 2) * kernel.descriptor.waveSize;
  emu::LaunchResult result = device_.launch(
      *module_, kernel,
      {.workItems = {numberOf(one, "groups", 1) * size, 1, 1},
       .groupSize = {size, 1, 1},
       .dynamicLdsBytes = numberOf(one, "dynamic-lds", 0),
       .arguments = std::as_bytes(std::span(arguments)).first(numberOf(one, "passed", sizeof arguments))},
      {.threads = 1,
       .checks = checks,
       .globalRaces = checks == emu::Checks::All && one.options.contains("global-races"),
       .observers = {&observer, observer != nullptr ? 1U : 0}});
  memory.release(buffer);
  memory.release(small);
  return result;
}

std::vector<std::string> summaryOf(const emu::LaunchResult& result) {
  std::vector<std::string> lines;
  lines.reserve(result.diagnostics.size());
  for (const Diagnostic& diagnostic : result.diagnostics)
    lines.push_back(fmt::format("{} at {}, {} times", diagnostic.rule,
                                diagnostic.place.value_or(SourcePlace{}).offset, diagnostic.count));
  return lines;
}

}  // namespace gcnkit::test
