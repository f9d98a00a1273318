// Whole GEMMs through HIP, with every matrix builtin of clang. The numbers are small integers, so the result
// is exact in any order of summation.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>
#include <random>
#include <sstream>

#include "harness/hip_call.h"
#include "matrix/formats.h"
#include "matrix/gemm_kernel.h"
#include "object/clang.h"
#include "target/target.h"

namespace gcnkit::gemm {
namespace {

using testing::HasSubstr;

// A builtin's name without __builtin_amdgcn_ and any wave size. A * stands for each pair of 8-bit floats.
struct Family {
  std::string targets;
  std::string builtins;
};
const Family kFamilies[] = {
    {"gfx908 gfx90a gfx942 gfx950",
     "mfma_f32_32x32x1f32 mfma_f32_16x16x1f32 mfma_f32_4x4x1f32 mfma_f32_32x32x2f32 mfma_f32_16x16x4f32 "
     "mfma_f32_32x32x4f16 mfma_f32_16x16x4f16 mfma_f32_4x4x4f16 mfma_f32_32x32x8f16 mfma_f32_16x16x16f16 "
     "mfma_i32_32x32x4i8 mfma_i32_16x16x4i8 mfma_i32_4x4x4i8"},
    {"gfx908 gfx90a",
     "mfma_i32_32x32x8i8 mfma_i32_16x16x16i8 mfma_f32_32x32x2bf16 mfma_f32_16x16x2bf16 mfma_f32_4x4x2bf16 "
     "mfma_f32_32x32x4bf16 mfma_f32_16x16x8bf16"},
    {"gfx90a gfx942 gfx950",
     "mfma_f32_32x32x4bf16_1k mfma_f32_16x16x4bf16_1k mfma_f32_4x4x4bf16_1k mfma_f32_32x32x8bf16_1k "
     "mfma_f32_16x16x16bf16_1k mfma_f64_16x16x4f64 mfma_f64_4x4x4f64"},
    {"gfx942", "mfma_f32_16x16x8_xf32 mfma_f32_32x32x4_xf32"},
    {"gfx942 gfx950",
     "mfma_i32_16x16x32_i8 mfma_i32_32x32x16_i8 mfma_f32_16x16x32_* mfma_f32_32x32x16_* "
     "smfmac_f32_16x16x32_f16 smfmac_f32_32x32x16_f16 smfmac_f32_16x16x32_bf16 smfmac_f32_32x32x16_bf16 "
     "smfmac_i32_16x16x64_i8 smfmac_i32_32x32x32_i8 smfmac_f32_16x16x64_* smfmac_f32_32x32x32_*"},
    {"gfx950",
     "mfma_f32_16x16x32_f16 mfma_f32_32x32x16_f16 mfma_f32_16x16x32_bf16 mfma_f32_32x32x16_bf16 "
     "mfma_i32_16x16x64_i8 mfma_i32_32x32x32_i8 smfmac_f32_16x16x64_f16 smfmac_f32_32x32x32_f16 "
     "smfmac_f32_16x16x64_bf16 smfmac_f32_32x32x32_bf16 smfmac_i32_16x16x128_i8 smfmac_i32_32x32x64_i8 "
     "smfmac_f32_16x16x128_* smfmac_f32_32x32x64_* mfma_scale_f32_16x16x128_f8f6f4 "
     "mfma_scale_f32_32x32x64_f8f6f4"},
    {"gfx1100 gfx1201",
     "wmma_f32_16x16x16_f16 wmma_f32_16x16x16_bf16 wmma_f16_16x16x16_f16 wmma_bf16_16x16x16_bf16 "
     "wmma_i32_16x16x16_iu8 wmma_i32_16x16x16_iu4"},
    {"gfx1201",
     "wmma_f32_16x16x16_* wmma_i32_16x16x32_iu4 swmmac_f32_16x16x32_f16 swmmac_f32_16x16x32_bf16 "
     "swmmac_f16_16x16x32_f16 swmmac_bf16_16x16x32_bf16 swmmac_i32_16x16x32_iu8 swmmac_i32_16x16x32_iu4 "
     "swmmac_i32_16x16x64_iu4 swmmac_f32_16x16x32_*"},
};

struct Instruction {
  std::string call;
  std::string a, b, result;
  Problem problem;
};

bool isInteger(const std::string& format) { return format.starts_with('i') || format.starts_with('u'); }
unsigned widthOf(const std::string& format) {
  return std::stoi(format.substr(format.find_first_of("134689")));
}

// Of iu8 and iu4, A is signed and B is not.
Instruction describe(const std::string& builtin, const Target& target, unsigned waveSize) {
  Instruction made{};
  Problem& problem = made.problem;
  const std::size_t cross = builtin.find('x');
  const std::size_t shape = builtin.rfind('_', cross);
  const std::size_t result = builtin.rfind('_', shape - 1) + 1;
  made.result = builtin.substr(result, shape - result);
  problem.side = std::stoi(builtin.substr(cross + 1));
  std::size_t digits = 0;
  std::string rest = builtin.substr(builtin.find('x', cross + 1) + 1);
  problem.depth = std::stoi(rest, &digits);
  rest.erase(0, rest.find_first_not_of('_', digits));
  made.a = rest.substr(0, rest.find('_'));
  made.b = rest.ends_with('8') ? rest.substr(rest.find('_') + 1) : made.a;
  problem.sparse = builtin.starts_with('s');

  std::string suffix = target.has(Feature::Wmma) ? fmt::format("_w{}", waveSize) : "";
  std::string arguments = problem.sparse != 0 ? "a, b, c, extra" : "a, b, c";
  if (made.a.starts_with("iu")) {
    made.b.erase(0, 1);
    arguments = fmt::format("true, a, false, {}, false", arguments.substr(3));
  } else if (target.has(Feature::Mfma)) {
    arguments += problem.sparse != 0 ? ", 0, 0" : ", 0, 0, 0";
  } else if (target.generation == Generation::Gfx11 && widthOf(made.result) == 16) {
    arguments += ", false";
  }
  if (target.generation == Generation::Gfx12 && problem.sparse == 0) suffix += "_gfx12";
  made.call = fmt::format("{}{}({})", builtin, suffix, arguments);

  // Where a lane holds a whole row of A, the other lanes hold other blocks.
  const unsigned ofLane = made.a == "f32" || made.a == "f64" ? 1 : made.a == "bf16" && rest == made.a ? 2 : 4;
  const bool multiple = target.has(Feature::Mfma) && problem.depth == ofLane;
  problem.blocks = made.a == "f64" ? 16 / problem.side : multiple && made.a != "xf32" ? 64 / problem.side : 1;
  return made;
}

// Each pair of formats with scales, and a ring of pairs without.
void addSelectable(std::vector<Instruction>& all, Instruction made, const std::string& builtin) {
  const std::string formats[] = {"fp8", "bf8", "fp6", "bf6", "fp4"};
  for (unsigned pair = 0; pair < 30; ++pair) {
    made.problem.scaled = pair < 25;
    const unsigned ofA = pair % 5;
    const unsigned ofB = pair < 25 ? pair / 5 : (pair + 2) % 5;
    made.a = formats[ofA];
    made.b = formats[ofB];
    made.call = fmt::format("{}(a, b, c, {}, {}, {})", builtin, ofA, ofB,
                            pair < 25 ? "1, extra, 2, scaleOfB" : "0, 0, 0, 0");
    all.push_back(made);
  }
}

std::vector<Instruction> instructionsOf(const Target& target, unsigned waveSize) {
  std::vector<Instruction> all;
  for (const Family& family : kFamilies) {
    if (family.targets.find(target.name) == std::string::npos) continue;
    std::istringstream names(family.builtins);
    for (std::string name; names >> name;) {
      if (name.ends_with('*')) {
        name.pop_back();
        for (const char* pair : {"fp8_fp8", "fp8_bf8", "bf8_fp8", "bf8_bf8"})
          all.push_back(describe(name + pair, target, waveSize));
      } else if (name.ends_with("f8f6f4")) {
        addSelectable(all, describe(name, target, waveSize), name);
      } else {
        all.push_back(describe(name, target, waveSize));
      }
    }
  }
  return all;
}

hipModule_t compile(const std::vector<Instruction>& all, const Target& target, unsigned waveSize) {
  std::string source =
      "#include \"gemm_kernel.h\"\n"
      "void gcnkit::gemm::multiply(unsigned instruction, const Registers& a, const Registers& b, Registers& "
      "c,"
      "int extra, int scaleOfB) { switch (instruction) {\n";
  for (unsigned index = 0; index < all.size(); ++index)
    source += fmt::format("case {}: return c.set(__builtin_amdgcn_{});\n", index, all[index].call);
  const ScratchFolder scratch;
  const std::string output = scratch.path() / "gemm.hsaco";
  const ClangResult result = runClang(
      {"--target=amdgcn-amd-amdhsa", fmt::format("-mcpu={}", target.name), "-mcode-object-version=5",
       "-nogpulib", "-O1", "-std=c++20", "-fvisibility=hidden",
       waveSize == 64 ? "-mwavefrontsize64" : "-mno-wavefrontsize64", fmt::format("-DWAVE_SIZE={}", waveSize),
       std::string("-I") + GCNKIT_SOURCE_DIR "/tests/matrix", scratch.write("gemm.cpp", source + "}}\n"),
       "-o", output},
      scratch);
  if (!result.succeeded) throw std::runtime_error(result.messages);
  hipModule_t module = nullptr;
  hipCall(hipModuleLoad(&module, output.c_str()), "hipModuleLoad");
  return module;
}

using Bytes = std::vector<unsigned char>;

Bytes pack(const std::vector<int>& values, const std::string& format) {
  const unsigned width = widthOf(format);
  Bytes bytes(values.size() * width / 8 + sizeof(std::uint64_t));
  std::map<int, std::uint64_t> codes;
  for (std::size_t bit = 0; const int value : values) {
    const auto [code, added] = codes.try_emplace(value);
    if (added) code->second = isInteger(format) ? value & ((1ULL << width) - 1) : codeOf(value, format);
    std::uint64_t word = bytes[bit / 8] | code->second << bit % 8;
    std::memcpy(&bytes[bit / 8], &word, sizeof word);
    bit += width;
  }
  return bytes;
}

struct Verdict {
  bool exact;
  std::string messages;
};

class Gemm : public testing::Test {
 protected:
  // On the current device.
  std::vector<Verdict> run(std::vector<Instruction> all, const Target& target, unsigned waveSize) {
    hipModule_t module = compile(all, target, waveSize);
    hipFunction_t kernel = nullptr;
    hipCall(hipModuleGetFunction(&kernel, module, "gemm"), "hipModuleGetFunction");
    std::vector<Verdict> verdicts;
    for (Instruction& made : all) {
      made.problem.instruction = verdicts.size();
      testing::internal::CaptureStderr();
      Verdict& verdict = verdicts.emplace_back();
      EXPECT_NO_THROW(verdict.exact = isExact(kernel, made, target, waveSize));
      verdict.messages = testing::internal::GetCapturedStderr();
    }
    hipCall(hipModuleUnload(module), "hipModuleUnload");
    return verdicts;
  }

 private:
  bool isExact(hipFunction_t kernel, Instruction made, const Target& target, unsigned waveSize) {
    Problem& problem = made.problem;
    const unsigned depth = problem.depth * kSteps;
    const unsigned stored = depth >> problem.sparse;
    // Sums must stay within the eight significant bits of a bf16.
    const int most = widthOf(made.result) == 16 ? 2 : 4;
    const std::vector<int> a = numbers(kSize * stored, made.a, most);
    const std::vector<int> b = numbers(kSize * depth, made.b, most);
    const std::vector<int> c = numbers(kSize * kSize, "f32", 50);
    const Bytes indices = pairsOfIndices(a.size());
    Bytes scales(2 * kSize * depth / 32 + 1);
    for (unsigned char& scale : scales) scale = 127 + random_() % 3;

    std::vector<int> expected = c;
    for (unsigned element = 0; element < expected.size(); ++element) {
      const unsigned row = element / kSize;
      const unsigned column = element % kSize;
      const int* ofA = &a[row * stored];
      const int* ofB = &b[column * depth];
      int sum = 0;
      for (unsigned k = 0; k < stored; ++k) {
        int product = ofA[k] * ofB[problem.sparse != 0 ? k / 2 * 4 + indices[row * stored + k] : k];
        if (problem.scaled != 0)
          product *=
              1 << (scales[(row * depth + k) / 32] + scales[((kSize + column) * depth + k) / 32] - 254);
        sum += product;
      }
      expected[element] += sum;
    }

    const auto flavour = [&](const std::string& format) {
      return target.has(Feature::Fp8Fnuz) && !isInteger(format) && widthOf(format) == 8 ? format + "fnuz"
                                                                                        : format;
    };
    Bytes result = pack(c, made.result);
    problem.a = upload(pack(a, flavour(made.a)));
    problem.b = upload(pack(b, flavour(made.b)));
    problem.indices = upload(indices);
    problem.scales = upload(scales);
    problem.result = upload(result);
    problem.bitsOfA = widthOf(made.a);
    problem.bitsOfB = widthOf(made.b);
    problem.resultBytes = widthOf(made.result) / 8;
    void* arguments[] = {&problem};
    hipCall(hipModuleLaunchKernel(kernel, kSize / problem.side, kSize / problem.side / problem.blocks, 1,
                                  waveSize, 1, 1, 0, nullptr, arguments, nullptr),
            "hipModuleLaunchKernel");
    hipCall(hipMemcpy(result.data(), problem.result, result.size(), hipMemcpyDeviceToHost), "hipMemcpy");
    buffers_.clear();
    return result == pack(expected, made.result);
  }

  std::vector<int> numbers(std::size_t count, const std::string& format, int most) {
    const int codes = isInteger(format) ? 1 << widthOf(format) : 2 * most + 1;
    const int least = format.starts_with('u') ? 0 : -(codes / 2);
    std::vector<int> values(count);
    for (int& value : values) value = least + static_cast<int>(random_() % codes);
    return values;
  }

  Bytes pairsOfIndices(std::size_t count) {
    Bytes indices;
    while (indices.size() < count) {
      indices.push_back(random_() % 3);
      indices.push_back(indices.back() + 1 + random_() % (3 - indices.back()));
    }
    return indices;
  }

  unsigned char* upload(const Bytes& bytes) {
    void* pointer = nullptr;
    hipCall(hipMalloc(&pointer, bytes.size()), "hipMalloc");
    buffers_.emplace_back(pointer, hipFree);
    hipCall(hipMemcpy(pointer, bytes.data(), bytes.size(), hipMemcpyHostToDevice), "hipMemcpy");
    return static_cast<unsigned char*>(pointer);
  }

  std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed)
  std::vector<std::shared_ptr<void>> buffers_;
};

// Calls `action(target, emulated)` with each device that has matrix instructions as the current one.
void forEachDevice(const std::function<void(const Target&, bool)>& action) {
  int devices = 0;
  hipCall(hipGetDeviceCount(&devices), "hipGetDeviceCount");
  bool found = false;
  for (int device = 0; device < devices; ++device) {
    hipDeviceProp_t properties{};
    hipCall(hipGetDeviceProperties(&properties, device), "hipGetDeviceProperties");
    const Target& target = *TargetId::parse(properties.gcnArchName).target;
    if (!target.has(Feature::Mfma) && !target.has(Feature::Wmma)) continue;
    if (__clang_major__ < 20 && target.has(Feature::Fp6AndFp4)) continue;  // it does not know gfx950
    SCOPED_TRACE(target.name);
    hipCall(hipSetDevice(device), "hipSetDevice");
    action(target, std::string_view(properties.name).starts_with("gcnkit emulator"));
    found = true;
  }
  if (!found) GTEST_SKIP() << "no device has matrix instructions";
}

TEST_F(Gemm, EveryBuiltinGivesTheExactProduct) {
  forEachDevice([&](const Target& target, bool) {
    for (unsigned waveSize = target.defaultWaveSize(); waveSize <= 64; waveSize *= 2) {
      const std::vector<Instruction> all = instructionsOf(target, waveSize);
      ASSERT_FALSE(all.empty());
      for (unsigned index = 0; const Verdict& verdict : run(all, target, waveSize)) {
        EXPECT_TRUE(verdict.exact) << all[index].call;
        EXPECT_THAT(verdict.messages, testing::Not(HasSubstr("[matrix]"))) << all[index].call;
        ++index;
      }
    }
  });
}

TEST_F(Gemm, OperandsThatBreakTheManualsRulesGetAWarning) {
  forEachDevice([&](const Target& target, bool emulated) {
    if (!emulated || !target.has(Feature::Wmma)) return;
    const bool sparse = target.has(Feature::SparseMatrix);
    Instruction made = describe(sparse ? "swmmac_f32_16x16x32_f16" : "wmma_f32_16x16x16_f16", target, 32);
    // Indices of zero, or C in place of B.
    made.call = made.call.substr(0, made.call.find('(')) + (sparse ? "(a, b, c, 0)" : "(a, c, c)");
    const Verdict verdict = run({made}, target, 32).front();
    EXPECT_FALSE(verdict.exact);
    EXPECT_THAT(verdict.messages, HasSubstr(sparse ? "first sparse index" : "the same copy of matrix B"));
  });
}

}  // namespace
}  // namespace gcnkit::gemm
