#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "check/case_file.h"
#include "check/check.h"
#include "object/clang.h"

namespace gcnkit::test {
namespace {

constexpr unsigned kKernels = 20;
constexpr unsigned kLines = 40;

Case randomKernel(std::mt19937& random) {
  constexpr const char* kForms[] = {"buffer_load_dword v{0}, off, s[4:7], s2",
                                    "buffer_store_dword v{0}, off, s[4:7], s2",
                                    "flat_load_dword v{0}, v[20:21]",
                                    "ds_read_b32 v{0}, v{1}",
                                    "ds_write_b32 v0, v{0}",
                                    "s_load_dword s1{0}, s[0:1], 0",
                                    "v_mov_b32 v{0}, s1{1}",
                                    "v_add_f32 v{0}, v{1}, v{1}"};
  Case kernel;
  for (unsigned line = 0; line < kLines; ++line) {
    const char* form = kForms[random() % std::size(kForms)];
    const unsigned first = 1 + random() % 9;
    kernel.body.push_back(fmt::format(fmt::runtime(form), first, 1 + random() % 9));
  }
  return kernel;
}

// For each kernel, the fix for each line of its body that has a report of the rule.
std::vector<std::map<unsigned, std::string>> fixesFor(const std::vector<Case>& kernels, const Target& target,
                                                      const std::set<std::string>& rules) {
  std::vector<const Case*> cases;
  cases.reserve(kernels.size());
  for (const Case& kernel : kernels) cases.push_back(&kernel);
  const AssemblyOptions options{.target = {.target = &target}};
  const Batch batch = writeBatch(cases, options);
  const ScratchFolder folder;
  const auto object = CodeObject::parse(assemble(folder.write("k.s", batch.source), options).codeObject, "k");
  std::vector<std::map<unsigned, std::string>> fixes(kernels.size());
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    const Kernel& kernel = *object->findKernel(fmt::format("k{}", index));
    for (const Diagnostic& one : checkKernel(*object, kernel, {.pedantic = true}).diagnostics) {
      if (!one.place || !rules.contains(one.rule)) continue;
      fixes[index][one.place->lines.front().line - batch.headingLines[index] - 1] = one.fix;
    }
  }
  return fixes;
}

TEST(Waits, TheFixesForRandomCodeAreEnoughAndNoStrongerThanNeeded) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test repeats
  for (const char* name : {"gfx803", "gfx942", "gfx1030", "gfx1201"}) {
    const Target& target = *findTarget(name);
    std::vector<Case> kernels(kKernels);
    for (Case& kernel : kernels) kernel = randomKernel(random);
    const auto fixes = fixesFor(kernels, target, {"wait"});
    for (std::size_t index = 0; index < kKernels; ++index) {
      EXPECT_FALSE(fixes[index].empty());
      std::vector<std::string> mended;
      for (unsigned line = 0; line < kLines; ++line) {
        std::string fix = fixes[index].contains(line) ? fixes[index].at(line) + " and " : "";
        for (std::size_t end = 0; (end = fix.find(" and ")) != fix.npos; fix.erase(0, end + 5)) {
          mended.push_back(fix.substr(0, end));
        }
        mended.push_back(kernels[index].body[line]);
      }
      kernels[index].body = mended;
    }
    for (const auto& left : fixesFor(kernels, target, {"wait", "spare-wait"})) {
      EXPECT_EQ(left, (std::map<unsigned, std::string>{})) << name;
    }
  }
}

}  // namespace
}  // namespace gcnkit::test
