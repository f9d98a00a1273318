#include "emu/compiled/cuda/kernel.h"

#include <fmt/format.h>

#include <future>

#include "emu/compiled/cuda/compiler.h"
#include "emu/scheduler.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::emu::cuda {
namespace {

using compiled::Stop;

constexpr int kCapabilityOfH100 = 90;
constexpr std::size_t kMostDiscoveries = 16;

bool compilesOnly() { return environmentVariable(kCompileOnlyVariable) == "1"; }

Untranslatable unsupportedAt(u64 address) {
  return Untranslatable("the card cannot run this instruction, or this use of it", address);
}

// The code object, and whatever the arguments seem to point into or just past.
std::vector<Allocation> likelyAllocations(const Dispatch& dispatch) {
  std::vector<u64> pointers{dispatch.program.imageAddress()};
  for (u64 offset = 0; offset + sizeof(u64) <= dispatch.kernarg.size; offset += sizeof(u32))
    std::memcpy(&pointers.emplace_back(), reinterpret_cast<const void*>(dispatch.kernarg.address + offset),
                sizeof(u64));
  std::vector<Allocation> allocations;
  for (const u64 pointer : pointers) {
    const std::optional<Allocation> found = dispatch.memory.nearest(pointer);
    if (found && !found->freed && found->holds(pointer, 0)) allocations.push_back(*found);
  }
  return allocations;
}

// The interpreter runs the group again and says what is wrong, unless that depends on other groups' stores.
LaunchResult explainFault(Dispatch& dispatch, const compiled::Report& report) {
  dispatch.groups = report.lowestGroup + 1;
  LaunchResult result = runWorkgroups(dispatch, report.lowestGroup);
  if (result.outcome == Outcome::Done) {
    const Stop why{report.stop};
    const bool bounds = why != Stop::Error;
    result.outcome = bounds ? Outcome::BadAddress : Outcome::Trap;
    result.diagnostics.push_back(
        {.rule = bounds ? "bounds" : "trap",
         .place = dispatch.object.place(report.instruction),
         .message = bounds ? fmt::format("an access is out of bounds, at {}address {:#x}",
                                         why == Stop::PastLds ? "LDS " : "", report.detail)
                           : "a wave stops here with an error, which depends on what other workgroups store",
         .fix = "--engine interp says more"});
  }
  result.engine = Engine::Cuda;
  return result;
}

}  // namespace

void prepareCard() {
  try {
    if (!compilesOnly()) startDriver();
    compilerName();
  } catch (const Missing& missing) {
    throw InputError(
        fmt::format("the cuda engine cannot run: {}; use --engine native or interp", missing.what()));
  }
  if (compilesOnly()) return;
  // This thread waits for it when it ends, which is before the driver is shut down.
  thread_local const auto started = std::async(std::launch::async, [] { const Card card; });
}

CardKernel::~CardKernel() {
  try {
    for (const auto& [key, build] : builds_) {
      void* general = build.general.value_or(nullptr);
      if (general == nullptr) continue;
      const Card card;
      card.unload(general);
      for (const auto& [size, module] : build.quick) card.unload(module);
    }
  } catch (...) {
    return;  // the driver has shut down, as the program is ending
  }
}

bool CardKernel::wantsQuick(const Build& build, const Dispatch& dispatch) const {
  constexpr u64 kManyWaves = 8192;
  return build.source.mayBeQuick && !needsSlowWays_ && dispatch.groups >= kManyWaves / wavesOfGroup(dispatch);
}

CardKernel::Extent CardKernel::sizeOfEveryGroup(const Launch& launch) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (launch.workItems[axis] % launch.groupSize[axis] != 0) return {};
  }
  return launch.groupSize;
}

// The two modules are compiled at the same time.
void CardKernel::compileMissing(Build& build, const Dispatch& dispatch, const Card* card) const {
  const int capability = card != nullptr ? card->capability() : kCapabilityOfH100;
  const auto compileAs = [&](bool quickOnly, Extent size) {
    return compile(
        fmt::format("constexpr bool kQuickOnly = {};\nconstexpr unsigned kGroupSize[] = {{{}}};\n{}",
                    quickOnly, fmt::join(size, ", "), build.source.text),
        capability, build.source.roundsOtherwise);
  };
  const auto load = [&](const std::string& image) { return card != nullptr ? card->load(image) : nullptr; };
  std::future<std::string> quick;
  const Extent size = sizeOfEveryGroup(dispatch.launch);
  if (wantsQuick(build, dispatch) && !build.quick.contains(size))
    quick = std::async(std::launch::async, compileAs, true, size);
  if (!build.general) build.general = load(compileAs(false, {}));
  if (quick.valid()) build.quick.emplace(size, load(quick.get()));
}

CardKernel::Build& CardKernel::buildFor(const Dispatch& dispatch, const Card* card) {
  // A thread may have all of its 255 registers in a block of up to 256.
  const unsigned threads = std::max(std::bit_ceil(32 * wavesOfGroup(dispatch)), 256U);
  Build& build = builds_[{threads, dispatch.scratchBytes, discoveries_.size()}];
  try {
    if (!build.failure && build.source.text.empty())
      build.source = cudaSourceOf(dispatch, threads, discoveries_);
    if (!build.failure) compileMissing(build, dispatch, card);
  } catch (const Untranslatable& why) {
    build.failure = why;
  } catch (const Failure& failure) {
    build.failure.emplace(failure.what());
  }
  if (build.failure) throw Untranslatable(*build.failure);
  return build;
}

void CardKernel::discover(const compiled::Report& report) {
  const std::size_t known = discoveries_.size();
  if (known == kMostDiscoveries) throw unsupportedAt(report.instruction);
  if (Stop{report.stop} == Stop::UnknownJump) {
    discoveries_.jumpTargets.insert(report.detail);
  } else {
    discoveries_.modes.insert(report.detail);
  }
  if (discoveries_.size() == known) throw unsupportedAt(report.instruction);
}

LaunchResult CardKernel::runOn(const Card& card, Dispatch& dispatch) {
  for (;;) {
    Build& build = buildFor(dispatch, &card);
    Attempt attempt(card, dispatch, build.source,
                    needsAllMemory_ ? dispatch.memory.live() : likelyAllocations(dispatch));
    // A probe can take as long as the launch. Only a quick module tells if old guesses are wrong.
    const bool quick = wantsQuick(build, dispatch);
    const bool probes = !quick || !build.guessesHeld;
    void* general = build.general.value_or(nullptr);
    if (!quick) build.guesses.clear();
    if (probes) attempt.probe(general, quick, build.guesses);
    const compiled::Report report =
        attempt.run(quick ? build.quick.at(sizeOfEveryGroup(dispatch.launch)) : general, build.guesses);
    build.guessesHeld = quick && Stop{report.stop} == Stop::None;
    switch (Stop{report.stop}) {
      case Stop::None:
        attempt.keepResults();
        return {.engine = Engine::Cuda, .cardSeconds = attempt.seconds()};
      case Stop::NoMirror:
        if (report.detail >> 32 == compiled::kScratchAddress >> 32) throw unsupportedAt(report.instruction);
        if (!dispatch.find(report.detail) || std::exchange(needsAllMemory_, true))
          return explainFault(dispatch, report);
        break;
      case Stop::PastLds:
      case Stop::Error: return explainFault(dispatch, report);
      case Stop::UnknownJump:
      case Stop::UnknownMode: discover(report); break;
      case Stop::NotQuick: needsSlowWays_ = probes; break;
      case Stop::Budget: throw Untranslatable("this loop did not end on the card", report.instruction);
      case Stop::Unsupported: throw unsupportedAt(report.instruction);
    }
  }
}

LaunchResult CardKernel::run(Dispatch& dispatch) {
  const std::lock_guard guard(lock_);
  try {
    if (!compilesOnly()) return runOn(Card(), dispatch);
    if (const std::optional<u64> address = buildFor(dispatch, nullptr).source.unsupported)
      throw unsupportedAt(*address);
    return runWorkgroups(dispatch);
  } catch (const Failure& failure) {
    throw Untranslatable(failure.what());
  } catch (const Missing& missing) {
    throw Fault{
        Outcome::BadLaunch,
        {.rule = "engine",
         .message = fmt::format("the cuda engine cannot run {}: {}", dispatch.kernel.name, missing.what()),
         .fix = "use --engine native or interp"}};
  }
}

}  // namespace gcnkit::emu::cuda
