// Runs each port and clang's build of the same kernel on the same inputs, and compares their results and
// costs.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>
#include <map>
#include <random>

#include "emu/device.h"
#include "object/assembler.h"
#include "object/clang.h"
#include "support/files.h"

namespace gcnkit {
namespace {

const std::filesystem::path kRoot = GCNKIT_SOURCE_DIR;

// An argument: a number, or a pointer `offset` bytes into `words` of seeded data.
struct Argument {
  std::uint32_t number = 0, words = 0, offset = 0;
};

Argument array(std::uint32_t words, std::uint32_t offset = 0) { return {0, words, offset}; }

struct Case {
  const char* source;
  const char* kernel;
  std::array<std::uint32_t, 3> groups;
  std::vector<Argument> arguments;
};

constexpr std::uint32_t kGroupSize = 256;
constexpr std::uint32_t kCount = 16 * kGroupSize;
const Argument kArray = array(kCount);
const Argument kTable = array(256, 512);
const Argument kPasses = array(16 * kCount);
const Argument kTiles = array(16 * 1024);

const Case kCases[] = {
    {"magic_div",
     "kernel_func",
     {16, 1, 1},
     {kPasses, kPasses, kPasses, {7}, {0x24924925}, {3}, {16 * kCount}}},
    {"regionaddv",
     "regionaddv",
     {4, 4, 1},
     {kArray, kArray, kArray, kTable, kTable, kTable, kArray, {kCount}}},
    {"kmeans",
     "find_nearest_cluster",
     {16, 1, 1},
     {{4}, {kCount}, {9}, array(4 * kCount), array(36), kArray, array(16)}},
    {"kmeans", "compute_delta", {1, 1, 1}, {array(200), {200}, {256}}},
    {"kmeans", "predict", {16, 1, 1}, {{4}, {kCount}, {9}, array(4 * kCount), array(36), kArray}},
    {"dot", "dot", {16, 1, 1}, {kArray, kArray, kArray}},
    {"copy", "copy1d", {16, 1, 1}, {kTiles, kTiles, {16'000}}},
    {"copy", "copy2d", {4, 4, 1}, {kTiles, kTiles, {120}, {128}}},
    {"copy", "copy3d", {2, 2, 4}, {kTiles, kTiles, {30}, {32}, {16}}},
};

// Launches in which the work is small and most waves are idle.
const Case kSparseCases[] = {
    {"magic_div", "kernel_func", {256, 1, 1}, {kArray, kArray, kArray, {7}, {0x24924925}, {3}, {1000}}},
    {"regionaddv", "regionaddv", {1, 1, 1}, {kArray, kArray, kArray, kTable, kTable, kTable, kArray, {1}}},
    {"kmeans", "find_nearest_cluster", {1, 1, 1}, {{1}, {10}, {2}, kArray, kArray, kArray, array(1)}},
    {"kmeans", "predict", {1, 1, 1}, {{5}, {10}, {1}, kArray, kArray, kArray}},
    {"copy", "copy3d", {1, 1, 1}, {kTiles, kTiles, {1}, {1}, {1}}},
};

constexpr const char* kTargets[] = {"gfx906", "gfx942", "gfx1100"};

using Object = std::shared_ptr<const CodeObject>;

Object assemblePort(const std::string& name, const char* target) {
  AssemblyOptions options{.target = TargetId::parse(target)};
  if (name == "copy") options.definitions = {"RANK_YS0=2", "RANK_YS2=0"};
  return CodeObject::parse(assemble(kRoot / "asm" / name / (name + ".s"), options).codeObject, name);
}

Object compile(const std::string& name, const char* target) {
  const ScratchFolder scratch;
  const std::filesystem::path output = scratch.path() / "c.hsaco";
  const ClangResult result = runClang(
      {"--target=amdgcn-amd-amdhsa", std::string("-mcpu=") + target, "-mcode-object-version=5", "-nogpulib",
       "-O3", (kRoot / "tests/versus/kernels" / (name + ".c")).string(), "-o", output.string()},
      scratch);
  if (!result.succeeded) throw std::runtime_error(result.messages);
  return CodeObject::read(output);
}

struct Measured {
  std::uint64_t instructions = 0;
  unsigned vgprs = 0, sgprs = 0;
  std::vector<std::vector<std::uint32_t>> arrays;
};

Measured measure(const Case& test, const Object& object) {
  emu::Device device(object->targetId());
  const Kernel& kernel = *object->findKernel(test.kernel);
  std::vector<std::byte> kernarg(kernel.metadata.kernargBytes);
  std::vector<std::span<std::uint32_t>> arrays;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (std::size_t index = 0; index < test.arguments.size(); ++index) {
    const Argument& given = test.arguments[index];
    std::uint64_t value = given.number;
    if (given.words != 0) {
      std::byte* start = device.memory().allocate(4 * given.words, emu::MemoryKind::Device);
      // As floats these lie from 0.5 to 2, and as integers below 2^31.
      for (std::uint32_t& word : arrays.emplace_back(reinterpret_cast<std::uint32_t*>(start), given.words))
        word = 0x3f000000 | (random() & 0xffffff);
      value = reinterpret_cast<std::uintptr_t>(start + given.offset);
    }
    const KernelArgument& declared = kernel.metadata.arguments.at(index);
    std::memcpy(&kernarg[declared.offset], &value, declared.size);
  }
  const auto [x, y, z] = test.groups;
  const emu::LaunchResult result = device.launch(
      *device.load(object), kernel,
      {.workItems = {x * kGroupSize, y, z}, .groupSize = {kGroupSize, 1, 1}, .arguments = kernarg}, {});
  for (const Diagnostic& diagnostic : result.diagnostics) ADD_FAILURE() << render(diagnostic);
  Measured measured{result.instructions, kernel.metadata.vgprs, kernel.metadata.sgprs, {}};
  for (const std::span<std::uint32_t> array : arrays)
    measured.arrays.emplace_back(array.begin(), array.end());
  return measured;
}

// The port's costs and clang's, once the port is seen to give the same results in fewer instructions.
std::pair<Measured, Measured> race(const Case& test, const char* target) {
  static std::map<std::string, std::pair<Object, Object>> built;
  auto& objects = built[std::string(test.source) + target];
  if (!objects.first) objects = {assemblePort(test.source, target), compile(test.source, target)};
  const Measured port = measure(test, objects.first);
  const Measured clang = measure(test, objects.second);
  EXPECT_TRUE(port.arrays == clang.arrays);
  EXPECT_LT(port.instructions, clang.instructions);
  return {port, clang};
}

// On gfx1100 the hardware sets up 16 SGPRs for either kernel. With VCC the macros count 18; clang may count
// fewer.
unsigned leastSgprs(std::string_view target) { return target == "gfx1100" ? 18 : 0; }

TEST(Versus, PortsBeatClangWhenMostlyIdle) {
  for (const Case& test : kSparseCases) {
    for (const char* target : kTargets) {
      SCOPED_TRACE(fmt::format("{} on {}", test.kernel, target));
      race(test, target);
    }
  }
}

TEST(Versus, PortsBeatClang) {
  std::string table =
      "| Kernel | Target | Instructions | clang's | Fewer by | VGPRs (clang's) | SGPRs (clang's) |\n"
      "|---|---|--:|--:|--:|--:|--:|\n";
  for (const Case& test : kCases) {
    for (const char* target : kTargets) {
      SCOPED_TRACE(fmt::format("{} on {}", test.kernel, target));
      const auto [port, clang] = race(test, target);
      if (__clang_major__ == 22) {  // another clang may well find a register to spare
        EXPECT_LE(port.vgprs, clang.vgprs);
        EXPECT_LE(port.sgprs, std::max(clang.sgprs, leastSgprs(target)));
      }
      table += fmt::format("| `{}` | {} | {} | {} | {}% | {} ({}) | {} ({}) |\n", test.kernel, target,
                           port.instructions, clang.instructions,
                           static_cast<int>(100 - 100.0 * port.instructions / clang.instructions), port.vgprs,
                           clang.vgprs, port.sgprs, clang.sgprs);
    }
  }
  fmt::print("{}", table);
  // Another clang gives other figures.
  if (__clang_major__ == 22) {
    EXPECT_TRUE(asText(readFile(kRoot / "docs/kernels.md", 1)).find(table) != std::string::npos)
        << "copy the table above into docs/kernels.md";
  }
}

}  // namespace
}  // namespace gcnkit
