#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <random>
#include <thread>

#include "object/support.h"

namespace gcnkit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Bytes compile(std::vector<std::string> options = {}) {
  options.insert(options.end(), {"-nogpulib", "-cl-std=CL2.0", "-O1"});
  return bareClang(dataFile("compiled.cl"), options);
}

const Bytes& compiledWithLines() {
  static const Bytes bytes = compile({"-g"});
  return bytes;
}

std::string kernelText(std::string_view name, std::string_view directives) {
  return fmt::format(
      ".text\n.p2align 8\n.globl {0}\n.type {0},@function\n{0}: s_endpgm\n.rodata\n.p2align 6\n"
      ".amdhsa_kernel {0}\n{1}\n.end_amdhsa_kernel\n",
      name, directives);
}

std::string metadataEntry(std::string_view name, std::string_view more = ".kernarg_segment_size: 0") {
  return fmt::format(
      "- {{.name: {0}, .symbol: {0}.kd, .kernarg_segment_align: 8, .group_segment_fixed_size: 0, "
      ".private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 1, .vgpr_count: 1, "
      ".max_flat_workgroup_size: 64, {1}}}\n",
      name, more);
}

std::string metadataText(std::string_view entries) {
  return fmt::format(".amdgpu_metadata\namdhsa.version: [1, 0]\namdhsa.kernels:\n{}.end_amdgpu_metadata\n",
                     entries);
}

constexpr std::string_view kFewRegisters = ".amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1";

KernelDescriptor describe(std::string_view target, std::string_view directives, bool wave64 = false) {
  const auto object = buildText(kernelText("k", directives) + metadataText(metadataEntry("k")),
                                {.target = TargetId::parse(target), .wave64 = wave64});
  EXPECT_EQ(object->targetId().text(), target);
  return object->kernels()[0].descriptor;
}

template <typename T>
T readAt(const Bytes& bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, &bytes.at(offset), sizeof value);
  return value;
}

Bytes patched(Bytes bytes, std::size_t offset, auto value) {
  std::memcpy(&bytes.at(offset), &value, sizeof value);
  return bytes;
}

std::string parseError(const Bytes& bytes) {
  return errorOf([&] { CodeObject::parse(bytes, "k.hsaco"); });
}

TEST(CodeObject, ReadsACompilersKernelInEachVersion) {
  for (const unsigned version : {4, 5, 6}) {
    const auto object = CodeObject::parse(compile({fmt::format("-mcode-object-version={}", version)}), "k");
    EXPECT_EQ(object->version(), version);
    EXPECT_EQ(CodeObject::sizeInMemory(object->bytes().data()), object->bytes().size());
    EXPECT_EQ(object->findKernel("su"), nullptr);
    const Kernel& kernel = *object->findKernel("sum");
    EXPECT_EQ(kernel.descriptor.ldsBytes, 64);
    EXPECT_EQ(kernel.metadata.ldsBytes, 64);
    EXPECT_EQ(kernel.metadata.maxGroupSize, 128);
    EXPECT_EQ(kernel.metadata.requiredGroupSize, (std::array<unsigned, 3>{64, 2, 1}));
    const auto& arguments = kernel.metadata.arguments;
    EXPECT_THAT(arguments.at(0), testing::FieldsAre(testing::_, "global_buffer", "int*", 0, 8, false));
    EXPECT_THAT(arguments.at(1), testing::FieldsAre(testing::_, "global_buffer", "int*", 8, 8, true));
    EXPECT_THAT(arguments.at(2), testing::FieldsAre(testing::_, "by_value", "int", 16, 4, false));
    EXPECT_EQ(arguments.at(3).kind, version == 4 ? "hidden_global_offset_x" : "hidden_block_count_x");
    EXPECT_THAT(object->place(kernel.entryAddress + 8),
                testing::FieldsAre(testing::IsEmpty(), "sum", 8, testing::IsEmpty()));
    EXPECT_TRUE(object->codeAt(kernel.descriptorAddress).empty());
  }
}

// The granules are those of AMDGPUUsage's table for compute_pgm_rsrc1.
TEST(CodeObject, RoundsRegisterCountsAsEachTargetDoes) {
  const struct {
    std::string_view target;
    bool wave64;
    unsigned waveSize, vgprs, agprs, sgprs;
  } cases[] = {
      {"gfx803", false, 64, 20, 0, 40},
      {"gfx900:xnack+", false, 64, 20, 0, 48},
      {"gfx906:sramecc-", false, 64, 20, 0, 48},
      {"gfx908", false, 64, 20, 20, 48},
      {"gfx90a:sramecc+:xnack-", false, 64, 24, 12, 48},
      {"gfx942", false, 64, 24, 12, 48},
      {"gfx950", false, 64, 24, 12, 48},
      {"gfx1030", false, 32, 24, 0, 128},
      {"gfx1100", true, 64, 20, 0, 128},
      {"gfx1201", false, 32, 24, 0, 128},
  };
  for (const auto& [target, wave64, waveSize, vgprs, agprs, sgprs] : cases) {
    std::string directives = ".amdhsa_next_free_vgpr 17\n.amdhsa_next_free_sgpr 33";
    if (TargetId::parse(target).target->has(Feature::UnifiedVgprFile))
      directives += "\n.amdhsa_accum_offset 12";
    const KernelDescriptor got = describe(target, directives, wave64);
    EXPECT_EQ(std::tuple(got.waveSize, got.vgprs, got.agprs, got.sgprs),
              std::tuple(waveSize, vgprs, agprs, sgprs))
        << target;
  }
}

TEST(CodeObject, ReadsEachDescriptorFlagFromItsOwnBit) {
  const std::pair<std::string_view, bool KernelDescriptor::*> flags[] = {
      {"user_sgpr_private_segment_buffer", &KernelDescriptor::privateSegmentBuffer},
      {"user_sgpr_dispatch_ptr", &KernelDescriptor::dispatchPointer},
      {"user_sgpr_queue_ptr", &KernelDescriptor::queuePointer},
      {"user_sgpr_kernarg_segment_ptr", &KernelDescriptor::kernargPointer},
      {"user_sgpr_dispatch_id", &KernelDescriptor::dispatchId},
      {"user_sgpr_flat_scratch_init", &KernelDescriptor::flatScratchInit},
      {"user_sgpr_private_segment_size", &KernelDescriptor::privateSegmentSize},
      {"system_sgpr_workgroup_info", &KernelDescriptor::workgroupInfo},
      {"system_sgpr_private_segment_wavefront_offset", &KernelDescriptor::privateSegment},
      {"uses_dynamic_stack", &KernelDescriptor::dynamicStack},
      {"dx10_clamp", &KernelDescriptor::dx10Clamp},
      {"ieee_mode", &KernelDescriptor::ieeeMode},
      {"fp16_overflow", &KernelDescriptor::fp16Overflow},
  };
  std::string source;
  std::string entries;
  for (const auto& [set, ignored] : flags) {
    std::string directives(kFewRegisters);
    for (const auto& [name, member] : flags)
      directives += fmt::format("\n.amdhsa_{} {:d}", name, name == set);
    source += kernelText(set, directives);
    entries += metadataEntry(set);
  }
  const auto object = buildText(source + metadataText(entries));
  for (const auto& [set, ignored] : flags) {
    const KernelDescriptor& descriptor = object->findKernel(set)->descriptor;
    for (const auto& [name, member] : flags) EXPECT_EQ(descriptor.*member, name == set) << set << " " << name;
  }
}

TEST(CodeObject, ReadsTheDescriptorsNumbers) {
  const KernelDescriptor got = describe("gfx942", std::string(kFewRegisters) + R"(
    .amdhsa_accum_offset 4
    .amdhsa_private_segment_fixed_size 48
    .amdhsa_kernarg_size 40
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_user_sgpr_kernarg_preload_length 3
    .amdhsa_user_sgpr_kernarg_preload_offset 5
    .amdhsa_system_sgpr_workgroup_id_z 1
    .amdhsa_system_vgpr_workitem_id 1
    .amdhsa_float_round_mode_32 1
    .amdhsa_float_denorm_mode_16_64 2)");
  EXPECT_EQ(std::tuple(got.scratchBytes, got.kernargBytes, got.userSgprs), std::tuple(48, 40, 5));
  EXPECT_EQ(std::tuple(got.preloadDwords, got.preloadOffsetDwords, got.accumOffset), std::tuple(3, 5, 4));
  EXPECT_THAT(got.workgroupId, ElementsAre(true, false, true));
  EXPECT_EQ(got.workItemIdDimensions, 2);
  EXPECT_EQ(got.floatMode, 0b10'00'00'01);
}

TEST(CodeObject, AppliesEachDynamicRelocation) {
  const auto original = buildText(
      ".data\n.globl far, slots\n.weak absent\n.p2align 3\n"
      "slots: .quad far + 4, local + 2, absent + 9\n.size slots, 24\nlocal: .long 0\nfar: .long 7");
  const std::uint64_t slots = original->findVariable("slots").value_or(Variable{}).address;
  EXPECT_EQ(original->findVariable("local"), std::nullopt);
  Bytes image(original->imageSize());
  const auto base = reinterpret_cast<std::uintptr_t>(image.data());
  const std::uint64_t far = base + slots + 28;
  original->load(image);
  EXPECT_EQ(readAt<std::uint64_t>(image, slots), far + 4);
  EXPECT_EQ(readAt<std::uint64_t>(image, slots + 8), base + slots + 24 + 2);
  EXPECT_EQ(readAt<std::uint64_t>(image, slots + 16), 9);

  // lld writes none of the 32-bit kinds, so change the type of the first slot's R_AMDGPU_ABS64.
  const Bytes bytes(original->bytes().begin(), original->bytes().end());
  std::size_t entry = 0;
  while (readAt<std::uint64_t>(bytes, entry) != slots || readAt<std::uint32_t>(bytes, entry + 8) != 3)
    entry += 8;
  const std::uint64_t low = (far + 4) & 0xffffffff;
  for (const auto& [type, value] :
       std::map<int, std::uint64_t>{{0, 0}, {1, low}, {2, (far + 4) >> 32}, {6, low}}) {
    CodeObject::parse(patched(bytes, entry + 8, type), "k")->load(image);
    EXPECT_EQ(readAt<std::uint64_t>(image, slots), value) << type;
  }
  EXPECT_THAT(parseError(patched(bytes, entry + 8, 4)), HasSubstr("(R_AMDGPU_REL32) cannot be applied"));
  EXPECT_THAT(parseError(patched(bytes, entry, image.size() - 4)), HasSubstr("outside the segments"));
}

TEST(CodeObject, ReadsOtherPeoplesLineTablesFromSeveralThreads) {
  for (const Bytes& bytes :
       {compiledWithLines(), compile({"-gdwarf-4", "-Wl,--compress-debug-sections=zlib"})}) {
    const auto object = CodeObject::parse(bytes, "k");
    const auto check = [&] { EXPECT_THAT(linesOf(*object, "sum"), hasTheLinesOfCompiledCl()); };
    const std::jthread other(check);
    check();
  }
}

TEST(CodeObject, NamesWhatIsWrongWithAFile) {
  EXPECT_EQ(errorOf([] { CodeObject::read("absent"); }), "absent: No such file or directory");
  EXPECT_EQ(errorOf([] { CodeObject::read("."); }), ".: Is a directory");
  EXPECT_EQ(errorOf([] { CodeObject::read("/dev/zero"); }), "/dev/zero: not a regular file");
  EXPECT_THAT(errorOf([] { CodeObject::read(dataFile("lines.s")); }), HasSubstr("not a code object"));
  EXPECT_THAT(errorOf([] { CodeObject::sizeInMemory("no"); }), HasSubstr("not a code object"));
  EXPECT_EQ(parseError({}), "k.hsaco: empty, so not a code object");
  EXPECT_THAT(parseError(compile({"-c"})), HasSubstr("has not been linked"));
  EXPECT_THAT(parseError(compile({"-mcpu=gfx1010"})), HasSubstr("built for gfx1010, which gcnkit lacks"));

  const Bytes& good = compiledWithLines();
  constexpr std::size_t kOsAbi = 7, kAbiVersion = 8, kMachine = 18, kSecondSegmentSize = 64 + 56 + 40;
  EXPECT_THAT(parseError(patched(good, kOsAbi, '\0')), HasSubstr("not built for HSA"));
  EXPECT_THAT(parseError(patched(good, kAbiVersion, '\0')), HasSubstr("version 2 is not supported"));
  EXPECT_THAT(parseError(patched(good, kAbiVersion, '\1')), HasSubstr("version 3 is not supported"));
  EXPECT_THAT(parseError(patched(good, kMachine, std::uint16_t{62})), HasSubstr("another machine (x86_64)"));
  EXPECT_THAT(parseError(patched(good, kSecondSegmentSize, 1ULL << 50)), HasSubstr("limit of 4 GiB"));

  const ScratchFolder folder;
  const Bytes undefined = bareClang(folder.write("k.s", ".data\n.quad far"), {"-Wl,-z,undefs"});
  EXPECT_THAT(parseError(undefined), HasSubstr("undefined symbol 'far'"));
}

TEST(CodeObject, NamesWhatIsWrongWithAKernel) {
  const std::string kernel = kernelText("k", kFewRegisters);
  const auto with = [&](std::string_view more) { return kernel + metadataText(metadataEntry("k", more)); };
  const std::pair<std::string, std::string_view> cases[] = {
      {kernel, "'k' has no metadata"},
      {kernel + metadataText(metadataEntry("j")), "kernel 'j' has no descriptor 'j.kd'"},
      {kernel + metadataText(metadataEntry("k") + metadataEntry("k")), "lists kernel 'k' twice"},
      {with(".kernarg_segment_size: 4000000000"), "the limit is 1048576"},
      {with(".kernarg_segment_size: -1"), "expected a number from 0 to 2^32 - 1 at '.kernarg_segment_size'"},
      {with(".kernarg_segment_size: 8, .args: [{.offset: 4294967292, .size: 8, .value_kind: by_value}]"),
       "8 bytes at offset 4294967292; the limit is"},
      {".rodata" + with(".kernarg_segment_size: 0").substr(5), "has no code at its entry point"},
  };
  for (const auto& [source, cause] : cases)
    EXPECT_THAT(errorOf([&] { buildText(source); }), HasSubstr(cause));
}

TEST(CodeObject, RefusesEveryTruncation) {
  const Bytes& whole = compiledWithLines();
  for (std::size_t size = 4; size < whole.size(); ++size) {
    ASSERT_THAT(parseError({whole.begin(), whole.begin() + size}), HasSubstr("truncated or damaged")) << size;
  }
}

TEST(CodeObject, MeasuresAnImageWithoutReadingPastItsMemory) {
  const Bytes& whole = compiledWithLines();
  const std::size_t page = getpagesize();
  const std::size_t room = (whole.size() / page + 1) * page;
  auto* memory = static_cast<char*>(mmap(nullptr, 2 * room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(memory, room, PROT_READ | PROT_WRITE), 0);
  const auto measure = [&](std::size_t size) {
    return CodeObject::sizeInMemory(std::memcpy(memory + room - size, whole.data(), size));
  };
  EXPECT_EQ(measure(whole.size()), whole.size());
  for (const std::size_t size : {std::size_t{2}, std::size_t{40}, whole.size() / 2, whole.size() - 1}) {
    EXPECT_THAT(errorOf([&] { measure(size); }), HasSubstr("truncated")) << size;
  }
  munmap(memory, 2 * room);
}

// Whatever still loads must keep the promises that the rest of gcnkit relies on.
void checkPromises(const CodeObject& object) {
  for (const Kernel& kernel : object.kernels()) {
    ASSERT_FALSE(object.codeAt(kernel.entryAddress).empty());
    ASSERT_LE(kernel.descriptorAddress + 64, object.imageSize());
    for (const KernelArgument& argument : kernel.metadata.arguments) {
      ASSERT_LE(std::uint64_t{argument.offset} + argument.size, kernel.metadata.kernargBytes);
    }
    ASSERT_LE(object.place(kernel.entryAddress + 32).offset, kernel.entryAddress + 32);
  }
  if (object.imageSize() > 1 << 20) return;
  Bytes image(object.imageSize());
  object.load(image);
}

TEST(CodeObject, SurvivesMutations) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));  // 0 unless --gtest_random_seed is given
  for (const Bytes& whole :
       {compiledWithLines(),
        assemble(dataFile("lines.s"), {.target = TargetId::parse("gfx906")}).codeObject}) {
    unsigned refused = 0;
    constexpr unsigned kTrials = 3000;
    for (unsigned trial = 0; trial < kTrials; ++trial) {
      Bytes bytes = whole;
      for (unsigned left = 1 + random() % 8; left > 0; --left) {
        bytes[random() % bytes.size()] = static_cast<std::byte>(random() % 4 == 0 ? 0xff : random());
      }
      refused += errorOf([&] { checkPromises(*CodeObject::parse(bytes, "k")); }).starts_with("k: ") ? 1 : 0;
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, kTrials);
  }
}

}  // namespace
}  // namespace gcnkit
