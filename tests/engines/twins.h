#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "emu/compiled/cache.h"
#include "emu/compiled/engines.h"
#include "emu/rig.h"
#include "engines/environment.h"

namespace gcnkit::emu {

inline constexpr const char* kWithLds = ".amdhsa_group_segment_fixed_size 4096";

inline LaunchResult runOn(Engine engine, Rig& rig, u32 groups, u32 size) {
  return rig.run({.workItems = {groups * size, 1, 1}, .groupSize = {size, 1, 1}},
                 {.threads = 1, .checks = Checks::Bounds, .engine = engine});
}

// Compiled code takes the place of a kernel's interpreted blocks, so each engine needs a kernel of its own.
struct Twins {
  explicit Twins(std::string_view body, const char* target = "gfx906", const char* directives = "",
                 unsigned vgprs = 8)
      : interpreted(body, target, directives, vgprs), compiled(body, target, directives, vgprs) {}

  // Both engines run on the same random words.
  void expectAgreement(Engine engine, u32 groups, u32 size, std::initializer_list<u32> firstWords = {}) {
    SCOPED_TRACE(testing::PrintToString(std::vector(firstWords)) + " in groups of " + std::to_string(size));
    std::vector<u32> before(Rig::kBytes / sizeof(u32));
    std::ranges::generate(before, std::mt19937(size));  // NOLINT(bugprone-random-generator-seed)
    std::ranges::copy(firstWords, before.begin());
    std::ranges::copy(before, interpreted.words);
    std::ranges::copy(before, compiled.words);
    const LaunchResult expected = runOn(Engine::Interpreter, interpreted, groups, size);
    const LaunchResult result = runOn(engine, compiled, groups, size);
    ASSERT_EQ(reportOf(expected) + reportOf(result), "");
    ASSERT_EQ(result.engine, engine);
    ASSERT_TRUE(engine == Engine::Cuda || result.instructions == expected.instructions);
    ASSERT_FALSE(std::equal(before.begin(), before.end(), interpreted.words));
    const u32* wrong = std::mismatch(compiled.words, compiled.words + before.size(), interpreted.words).first;
    ASSERT_EQ(wrong - compiled.words, before.size()) << "is the first word that differs";
  }

  Rig interpreted;
  Rig compiled;
};

class WithCache : public testing::Test {
 protected:
  ScratchFolder cache;

 private:
  ScopedVariable variable_{kCacheVariable, cache.path()};
};

// The other suites test the native engine's plain code.
class Tuned : public WithCache {
  ScopedVariable always_{kAlwaysTuneVariable, "1"};
};

}  // namespace gcnkit::emu
