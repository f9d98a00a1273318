// Runs the kernels in cases/ on every target. docs/run-time-checks.md gives their format.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "check/verdict.h"
#include "emu/device.h"
#include "emu/observer.h"
#include "object/clang.h"

namespace gcnkit::test {
namespace {

using emu::LaunchResult;

constexpr const char* kFolder = GCNKIT_SOURCE_DIR "/tests/emu/cases";
constexpr u64 kPage = 4096;
constexpr u64 kBufferBytes = 4 * kPage;

// The N of an option NAME=N.
u32 numberOf(const Case& one, const std::string& name, u32 otherwise) {
  const auto found = one.options.lower_bound(name + '=');
  return found != one.options.end() && found->starts_with(name + '=')
             ? std::stoul(found->substr(name.size() + 1))
             : otherwise;
}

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

LaunchResult run(emu::Device& device, const emu::Module& module, const Kernel& kernel, const Case& one,
                 emu::Checks checks, emu::Observer* observer = nullptr) {
  emu::Memory& memory = device.memory();
  std::byte* buffer = memory.allocate(kBufferBytes, emu::MemoryKind::Device);
  std::byte* small = memory.allocate(sizeof(u32), emu::MemoryKind::Device);
  std::byte* freed = memory.allocate(kPage, emu::MemoryKind::Device);
  memory.release(freed);
  const std::byte* arguments[] = {buffer + kPage, buffer, small, freed};
  const u32 size = numberOf(one, "waves", 2) * kernel.descriptor.waveSize;
  LaunchResult result = device.launch(
      module, kernel,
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

struct Follower : emu::Observer {
  u64 instructions = 0;

  bool followsInstructions() const override { return true; }
  void beforeInstruction(const emu::Wave&, const isa::Instruction&) override { ++instructions; }
};

std::vector<std::string> summaryOf(const LaunchResult& result) {
  std::vector<std::string> lines;
  lines.reserve(result.diagnostics.size());
  for (const Diagnostic& diagnostic : result.diagnostics)
    lines.push_back(fmt::format("{} at {}, {} times", diagnostic.rule,
                                diagnostic.place.value_or(SourcePlace{}).offset, diagnostic.count));
  return lines;
}

// The waves of a second group run in gangs, and must give the first one's reports again.
void expectDoubled(LaunchResult oneGroup, LaunchResult twoGroups) {
  const bool races = std::ranges::count(oneGroup.diagnostics, "lds-race", &Diagnostic::rule) != 0;
  for (LaunchResult* result : {&oneGroup, &twoGroups}) {
    // One is about the launch, and what a racing load finds depends on the order of the waves.
    std::erase_if(result->diagnostics, [&](const Diagnostic& diagnostic) {
      return diagnostic.rule == "group-size" || (races && diagnostic.rule == "unwritten");
    });
  }
  for (Diagnostic& diagnostic : oneGroup.diagnostics) diagnostic.count *= 2;
  EXPECT_EQ(summaryOf(twoGroups), summaryOf(oneGroup));
}

// A case marks the line that calls one of the prelude's macros.
void keepOutermostLines(Diagnostic& diagnostic) {
  const auto trim = [](std::optional<SourcePlace>& place) {
    if (place && !place->lines.empty()) place->lines = {place->lines.back()};
  };
  trim(diagnostic.place);
  for (Note& note : diagnostic.notes) trim(note.place);
}

void runBatch(const AssemblyOptions& options, unsigned waveSize, bool compiled = false) {
  static const std::vector<Case> all = readCaseFolder(kFolder);
  const Target& target = *options.target.target;
  std::vector<Case> cases;
  for (const Case& one : all) {
    if (selects(one.targets, target) && one.options.contains("compiled") == compiled)
      cases.push_back(declared(one, target));
  }
  std::vector<const Case*> pointers;
  pointers.reserve(cases.size());
  for (const Case& one : cases) pointers.push_back(&one);
  const Batch batch = writeBatch(pointers, options);
  const std::string prelude =
      fmt::format("WAVE = {}\nRAW = {}\nARCHITECTED = {:d}\n.include \"{}/prelude.inc\"\n", waveSize,
                  target.rawBufferWord3, target.has(Feature::ArchitectedScratch), kFolder);
  const ScratchFolder folder;
  emu::Device device(options.target);
  const auto module = device.load(CodeObject::parse(
      assemble(
          folder.write("cases.s", prelude + batch.source + (compiled ? ".ident \"clang version 22\"\n" : "")),
          options)
          .codeObject,
      "cases"));

  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case& one = cases[index];
#if __has_feature(thread_sanitizer)  // which takes the addresses where buffers would cross a multiple of 4
                                     // GiB
    if (one.title == "a carry is dropped" || one.title == "a borrow is dropped") continue;
#endif
    SCOPED_TRACE(fmt::format("{} in wave{}", one.title, waveSize));
    const Kernel& kernel = *module->object().findKernel(fmt::format("k{}", index));
    LaunchResult result = run(device, *module, kernel, one, emu::Checks::All);
    std::ranges::for_each(result.diagnostics, keepOutermostLines);
    Verdict(one, batch.headingLines[index] + std::ranges::count(prelude, '\n'), result.diagnostics)
        .expectOn(target);
    const bool stops = one.options.contains("stops");
    EXPECT_EQ(result.outcome != emu::Outcome::Done, stops);

    const LaunchResult bounds = run(device, *module, kernel, one, emu::Checks::Bounds);
    EXPECT_EQ(bounds.diagnostics.size(), stops ? 1 : 0) << "with only the bounds checked";
    EXPECT_EQ(bounds.instructions, result.instructions);

    // This takes each instruction through the checks by itself, which the guards must agree with.
    Follower follower;
    const LaunchResult followed = run(device, *module, kernel, one, emu::Checks::All, &follower);
    EXPECT_EQ(summaryOf(followed), summaryOf(result));
    EXPECT_TRUE(stops || follower.instructions == result.instructions);

    if (stops || numberOf(one, "groups", 1) != 1 || one.options.contains("global-races")) continue;
    Case twice = one;
    twice.options.insert("groups=2");
    expectDoubled(result, run(device, *module, kernel, twice, emu::Checks::All));
  }
}

class RunTimeCases : public testing::TestWithParam<const Target*> {};

TEST_P(RunTimeCases, GiveWhatIsMarkedAndNothingElse) {
  const Target& target = *GetParam();
  runBatch({.target = {.target = &target}}, target.defaultWaveSize());
  if (target.has(Feature::Wave32)) runBatch({.target = {.target = &target}, .wave64 = true}, 64);
}

TEST(CompiledCases, GiveWhatIsMarkedAndNothingElse) {
  runBatch({.target = TargetId::parse("gfx906")}, 64, true);
}

INSTANTIATE_TEST_SUITE_P(On, RunTimeCases, testing::ValuesIn(everyTarget()),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace gcnkit::test
