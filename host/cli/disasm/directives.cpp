#include "cli/disasm/directives.h"

#include <fmt/core.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "isa/encoder.h"
#include "object/descriptor.h"
#include "support/files.h"

namespace gcnkit::cli {
namespace {

enum Word { kLds, kScratch, kKernarg, kEntry = 4, kRsrc3 = 11, kRsrc1, kRsrc2, kProperties };

bool everywhere(const Target& /*target*/) { return true; }
template <Feature feature, bool present = true>
bool with(const Target& target) {
  return target.has(feature) == present;
}
template <Generation first, Generation last = Generation::Gfx12>
bool during(const Target& target) {
  return first <= target.generation && target.generation <= last;
}

// Positions are those of AMDGPUUsage's tables.
struct Field {
  std::string_view directive;
  Word word;
  unsigned high, low;
  bool always = false;  // shown when zero too, since that may not be the default
  bool (*exists)(const Target&) = everywhere;
};

using enum Generation;
constexpr Field kFields[] = {
    {"group_segment_fixed_size", kLds, 31, 0},
    {"private_segment_fixed_size", kScratch, 31, 0},
    {"kernarg_size", kKernarg, 31, 0},
    {"user_sgpr_count", kRsrc2, 5, 1, true},
    {"user_sgpr_private_segment_buffer", kProperties, 0, 0},
    {"user_sgpr_dispatch_ptr", kProperties, 1, 1},
    {"user_sgpr_queue_ptr", kProperties, 2, 2},
    {"user_sgpr_kernarg_segment_ptr", kProperties, 3, 3},
    {"user_sgpr_dispatch_id", kProperties, 4, 4},
    {"user_sgpr_flat_scratch_init", kProperties, 5, 5},
    {"user_sgpr_private_segment_size", kProperties, 6, 6},
    {"user_sgpr_kernarg_preload_length", kProperties, 22, 16},
    {"user_sgpr_kernarg_preload_offset", kProperties, 31, 23},
    {"wavefront_size32", kProperties, 10, 10, true, with<Feature::Wave32>},
    {"uses_dynamic_stack", kProperties, 11, 11},
    {"enable_private_segment", kRsrc2, 0, 0, false, with<Feature::ArchitectedScratch>},
    {"system_sgpr_private_segment_wavefront_offset", kRsrc2, 0, 0, false,
     with<Feature::ArchitectedScratch, false>},
    {"system_sgpr_workgroup_id_x", kRsrc2, 7, 7, true},
    {"system_sgpr_workgroup_id_y", kRsrc2, 8, 8},
    {"system_sgpr_workgroup_id_z", kRsrc2, 9, 9},
    {"system_sgpr_workgroup_info", kRsrc2, 10, 10},
    {"system_vgpr_workitem_id", kRsrc2, 12, 11},
    {"float_round_mode_32", kRsrc1, 13, 12},
    {"float_round_mode_16_64", kRsrc1, 15, 14},
    {"float_denorm_mode_32", kRsrc1, 17, 16, true},
    {"float_denorm_mode_16_64", kRsrc1, 19, 18, true},
    {"dx10_clamp", kRsrc1, 21, 21, true, with<Feature::IeeeModeBits>},
    {"ieee_mode", kRsrc1, 23, 23, true, with<Feature::IeeeModeBits>},
    {"round_robin_scheduling", kRsrc1, 21, 21, false, during<Gfx12>},
    {"fp16_overflow", kRsrc1, 26, 26},
    {"workgroup_processor_mode", kRsrc1, 29, 29, true, during<Gfx10>},
    {"memory_ordered", kRsrc1, 30, 30, true, during<Gfx10>},
    {"forward_progress", kRsrc1, 31, 31, true, during<Gfx10>},
    {"tg_split", kRsrc3, 16, 16, false, with<Feature::UnifiedVgprFile>},
    {"shared_vgpr_count", kRsrc3, 3, 0, false, during<Gfx10, Gfx11>},
    {"inst_pref_size", kRsrc3, 11, 4, false, during<Gfx11>},
    {"exception_fp_ieee_invalid_op", kRsrc2, 24, 24},
    {"exception_fp_denorm_src", kRsrc2, 25, 25},
    {"exception_fp_ieee_div_zero", kRsrc2, 26, 26},
    {"exception_fp_ieee_overflow", kRsrc2, 27, 27},
    {"exception_fp_ieee_underflow", kRsrc2, 28, 28},
    {"exception_fp_ieee_inexact", kRsrc2, 29, 29},
    {"exception_int_div_zero", kRsrc2, 30, 30},
};

std::string directivesOf(const Layout::Descriptor& descriptor, const Target& target) {
  std::array<std::uint32_t, kDescriptorBytes / 4> words{};
  std::memcpy(words.data(), descriptor.bytes.data(), sizeof words);
  const auto bits = [&](Word word, unsigned high, unsigned low) {
    return words[word] >> low & ((2U << (high - low)) - 1);
  };
  std::string text;
  const auto add = [&](std::string_view name, unsigned value) {
    text += fmt::format("  .amdhsa_{} {}\n", name, value);
  };

  // The counts were rounded up, so these are the most that give the same bits. The assembler adds six SGPRs.
  const KernelDescriptor& unpacked = descriptor.kernel.descriptor;
  const bool unified = target.has(Feature::UnifiedVgprFile);
  add("next_free_vgpr", unpacked.vgprs + (unified ? unpacked.agprs : 0));
  add("next_free_sgpr",
      during<Gfx10>(target) ? target.sgprs : std::min(target.sgprs, (bits(kRsrc1, 9, 6) + 1) * 8 - 6));
  if (unified) add("accum_offset", unpacked.accumOffset);
  for (const Field& field : kFields) {
    const unsigned value = bits(field.word, field.high, field.low);
    if (field.exists(target) && (field.always || value != 0)) add(field.directive, value);
  }
  return text;
}

isa::Encoded encodeFor(const Layout& layout, const std::string& source) {
  return isa::encode(targetDirectives(layout) + source, {layout.elf.targetId, layout.waveSize()});
}

// msgpack::Document crashes on a key that is not a plain value, and recurses as deep as the data goes.
bool isPlainDocument(llvm::msgpack::Reader& reader, unsigned depth, bool isKey) {
  using llvm::msgpack::Type;
  constexpr unsigned kDeepest = 16;
  llvm::msgpack::Object object;
  if (depth > kDeepest || !llvm::expectedToOptional(reader.read(object)).value_or(false)) return false;
  if (isKey || object.Kind == Type::String)
    return object.Kind == Type::String && !object.Raw.contains(".end_amdgpu_metadata");
  if (object.Kind != Type::Map && object.Kind != Type::Array)
    return object.Kind == Type::Int || object.Kind == Type::UInt || object.Kind == Type::Boolean;
  for (std::size_t left = object.Length; left > 0; --left) {
    if (object.Kind == Type::Map && !isPlainDocument(reader, depth + 1, true)) return false;
    if (!isPlainDocument(reader, depth + 1, false)) return false;
  }
  return true;
}

}  // namespace

const DescriptorReader::Directives& DescriptorReader::read(const Layout::Descriptor& descriptor) {
  std::string bytes(asText(descriptor.bytes));
  bytes.replace(4 * kEntry, 8, 8, '\0');
  Directives& directives = known_[bytes];
  if (directives.text.empty()) {
    directives.text = directivesOf(descriptor, *layout_.elf.targetId.target);
    const std::string source =
        fmt::format(".rodata\n.amdhsa_kernel k\n{}.end_amdhsa_kernel\n", directives.text);
    directives.exact = encodeFor(layout_, source).section(".rodata") == bytes;
  }
  return directives;
}

std::string metadataBlock(std::string_view note, const Layout& layout) {
  constexpr std::size_t kNoteHeaderBytes = 20;
  llvm::msgpack::Reader reader{llvm::StringRef(note)};
  llvm::msgpack::Document document;
  if (!isPlainDocument(reader, 0, false) || !document.readFromBlob(note, false)) return {};
  std::string block = ".amdgpu_metadata\n";
  llvm::raw_string_ostream stream(block);
  document.toYAML(stream);
  block += ".end_amdgpu_metadata\n";
  const isa::Encoded encoded = encodeFor(layout, block);
  const std::string_view made = encoded.section(".note");
  return made.size() >= kNoteHeaderBytes && made.substr(kNoteHeaderBytes, note.size()) == note ? block : "";
}

std::string targetDirectives(const Layout& layout) {
  return fmt::format(".amdhsa_code_object_version {}\n.amdgcn_target \"amdgcn-amd-amdhsa--{}\"\n",
                     layout.elf.version, layout.elf.targetId.text());
}

}  // namespace gcnkit::cli
