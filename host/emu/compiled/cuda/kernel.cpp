#include "emu/compiled/cuda/kernel.h"

#include <fmt/core.h>

#include <cstdlib>

#include "emu/scheduler.h"

namespace gcnkit::emu::cuda {
namespace {

using compiled::Stop;

constexpr int kCapabilityOfH100 = 90;
constexpr std::size_t kMostJumpTargets = 16;

bool compilesOnly() {
  const char* value = std::getenv(kCompileOnlyVariable);
  return value != nullptr && std::string_view(value) == "1";
}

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
LaunchResult explainBounds(Dispatch& dispatch, const compiled::Report& report) {
  dispatch.groups = report.lowestGroup + 1;
  LaunchResult result = runWorkgroups(dispatch, report.lowestGroup);
  if (result.outcome == Outcome::Done) {
    result.outcome = Outcome::BadAddress;
    result.diagnostics.push_back(
        {.rule = "bounds",
         .place = dispatch.object.place(report.instruction),
         .message = fmt::format("an access is out of bounds, at {}address {:#x}",
                                Stop{report.stop} == Stop::PastLds ? "LDS " : "", report.detail)});
  }
  result.engine = Engine::Cuda;
  return result;
}

}  // namespace

CardKernel::~CardKernel() {
  try {
    for (const auto& [key, build] : builds_) {
      if (build.module != nullptr) Card().unload(build.module);
    }
  } catch (...) {
    return;  // the driver has shut down, as the program is ending
  }
}

const CardKernel::Build& CardKernel::buildFor(const Dispatch& dispatch, const Card* card, bool quickOnly) {
  // A thread may have all of its 255 registers in a block of up to 256.
  const unsigned threads = std::max(std::bit_ceil(32 * wavesOfGroup(dispatch)), 256U);
  const auto [entry, added] =
      builds_.try_emplace({threads, dispatch.scratchBytes, jumpTargets_.size(), quickOnly});
  Build& build = entry->second;
  try {
    if (added) {
      build.source = cudaSourceOf(dispatch, threads, jumpTargets_);
      const std::string cubin = compile(
          fmt::format("constexpr bool kQuickOnly = {};\n{}", quickOnly, std::exchange(build.source.text, {})),
          card != nullptr ? card->capability() : kCapabilityOfH100);
      if (card != nullptr) build.module = card->load(cubin);
    }
  } catch (const Untranslatable& why) {
    build.failure = why;
  } catch (const Failure& failure) {
    build.failure.emplace(failure.what());
  } catch (...) {
    builds_.erase(entry);
    throw;
  }
  if (build.failure) throw Untranslatable(*build.failure);
  return build;
}

// Any call in a kernel, even one that is never made, keeps NVIDIA's compiler from proving that a warp's
// threads stay together. A launch that fills the card is worth a second build without them.
bool CardKernel::triesQuickBuild(const Dispatch& dispatch) const {
  constexpr u64 kManyWaves = 8192;
  return !needsSlowWays_ && dispatch.groups >= kManyWaves / wavesOfGroup(dispatch);
}

LaunchResult CardKernel::runOn(const Card& card, Dispatch& dispatch) {
  for (;;) {
    const Build& build = buildFor(dispatch, &card, false);
    Attempt attempt(card, dispatch, build.source, build.module,
                    needsAllMemory_ ? dispatch.memory.live() : likelyAllocations(dispatch));
    const compiled::Report report =
        attempt.run(triesQuickBuild(dispatch) ? buildFor(dispatch, &card, true).module : nullptr);
    switch (Stop{report.stop}) {
      case Stop::None:
        attempt.keepResults();
        return {.engine = Engine::Cuda, .cardSeconds = attempt.seconds()};
      case Stop::NoMirror:
        if (report.detail >> 32 == compiled::kScratchAddress >> 32) throw unsupportedAt(report.instruction);
        if (!dispatch.find(report.detail) || std::exchange(needsAllMemory_, true))
          return explainBounds(dispatch, report);
        break;
      case Stop::PastLds: return explainBounds(dispatch, report);
      case Stop::UnknownJump:
        if (jumpTargets_.size() == kMostJumpTargets || !jumpTargets_.insert(report.detail).second)
          throw unsupportedAt(report.instruction);
        break;
      case Stop::NotQuick: needsSlowWays_ = true; break;
      case Stop::Budget: throw Untranslatable("this loop did not end on the card", report.instruction);
      case Stop::Unsupported: throw unsupportedAt(report.instruction);
    }
  }
}

LaunchResult CardKernel::run(Dispatch& dispatch) {
  const std::lock_guard guard(lock_);
  try {
    if (!compilesOnly()) return runOn(Card(), dispatch);
    if (triesQuickBuild(dispatch)) buildFor(dispatch, nullptr, true);
    if (const std::optional<u64> address = buildFor(dispatch, nullptr, false).source.unsupported)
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
