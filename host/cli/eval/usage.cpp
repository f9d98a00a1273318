#include "cli/eval/usage.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "isa/decoder.h"
#include "isa/effects.h"
#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using isa::Access;
using snippet::Place;
using snippet::Register;

constexpr unsigned kIndexedRegisters = 64;  // of each kind, for a snippet that reaches registers through M0

Register firstOf(const Place& place) { return {place.space, place.first}; }

bool overlap(const Place& a, const Place& b) {
  return a.space == b.space && a.first < b.first + b.count && b.first < a.first + a.count;
}

// The first type in a mnemonic is that of its result.
std::optional<Format> formatNamedIn(std::string_view mnemonic) {
  for (const std::string& word : snippet::split(mnemonic, '_')) {
    if (snippet::indexOfWord("f16 bf16 f32 f64 u16 u32 u64 i16 i32 i64", word)) return Format::parse(word);
    if (word == "b64") return Format{.type = {.bits = 64}};
    if (snippet::indexOfWord("b16 b32 u8 i8 fp8 bf8 fp6 bf6 fp4", word)) break;
  }
  return std::nullopt;
}

bool onlyMoves(const isa::Instruction& instruction, const isa::Effects& effects) {
  const auto says = [&](const char* word) { return instruction.mnemonic.find(word) != std::string::npos; };
  return effects.has(isa::Trait::CrossLane) || says("mov") || says("cndmask") || says("cselect") ||
         says("accvgpr") || says("swap_b");
}

class Reader {
 public:
  Reader(const snippet::Dialect& dialect, const std::vector<View>& given, const std::optional<Format>& format)
      : dialect_(dialect), format_(format) {
    for (const View& view : given) formats_[firstOf(view.place)] = view.format;
  }

  void read(const isa::Instruction& instruction) {
    const isa::Effects effects = isa::effectsOf(instruction, *dialect_.target, dialect_.waveSize);
    if (effects.flow == isa::Flow::End)
      throw InputError(fmt::format("{} ends the wave before its registers can be read; leave it out",
                                   instruction.mnemonic));
    usage_.lds |=
        effects.pipe == isa::Pipe::Lds || effects.pipe == isa::Pipe::Flat || effects.has(isa::Trait::ToLds);
    usage_.scratch |= effects.has(isa::Trait::Scratch);
    indexed_ |= effects.has(isa::Trait::Indexed) || instruction.mnemonic.starts_with("s_set_gpr_idx");
    for (const Access& access : effects.reads) {
      for (const Place& place : registersOf(access)) {
        if (named_.emplace(firstOf(place), place).second) usage_.readFirst.insert(firstOf(place));
      }
    }
    for (const Access& access : effects.writes)
      write(access, formatOf(access.second ? *instruction.second : instruction, effects));
  }

  Usage finish() {
    for (unsigned index = 0; indexed_ && index < kIndexedRegisters; ++index) {
      for (const char* file : {"s", "v"}) {
        const Place place = Place::parse(fmt::format("{}{}", file, index), dialect_);
        named_.emplace(firstOf(place), place);
        if (std::ranges::none_of(usage_.written,
                                 [&](const View& view) { return overlap(view.place, place); }))
          show({place, format_.value_or(Format{})});
      }
    }
    for (const auto& [reg, place] : named_) usage_.places.push_back(place);
    std::ranges::sort(usage_.written, {}, [](const View& view) { return firstOf(view.place); });
    return std::move(usage_);
  }

 private:
  static bool isWrappers(unsigned index) {
    return index >= snippet::kFirstWrapperSgpr && index <= snippet::kLastWrapperSgpr;
  }

  // Less those that the wrapper cannot set or store.
  std::vector<Place> registersOf(const Access& access) const {
    std::vector<Place> places;
    for (unsigned index = access.first; index < access.end(); ++index) {
      const bool absent = (index >= isa::kTtmp && index < isa::kM0) ||
                          (index >= isa::kFlatScratch && index < isa::kScc) || index == isa::kScc + 1 ||
                          (index == isa::kExec + 1 && dialect_.waveSize == 32);
      const bool isResource =
          index >= snippet::kBufferResourceSgpr && index < snippet::kBufferResourceSgpr + 4;
      const bool isScratch =
          index >= snippet::kScratchResourceSgpr && index < snippet::kScratchResourceSgpr + 4;
      if (!absent && !isResource && !isScratch)
        places.push_back(Place::parse(isa::registerName(index), dialect_));
    }
    return places;
  }

  Format formatOf(const isa::Instruction& instruction, const isa::Effects& effects) const {
    if (format_) return *format_;
    if (onlyMoves(instruction, effects)) {
      for (const Access& access : effects.reads) {
        if (access.purpose != isa::Purpose::Source && access.purpose != isa::Purpose::Data) continue;
        for (const Place& place : registersOf(access)) {
          if (formats_.contains(firstOf(place))) return formats_.at(firstOf(place));
        }
      }
    }
    return effects.isMemory() ? Format{} : formatNamedIn(instruction.mnemonic).value_or(Format{});
  }

  void write(const Access& access, const Format& format) {
    if (isWrappers(access.first)) {
      throw InputError(fmt::format("it writes {}, and s{} to s{} belong to the wrapper", access.name(),
                                   snippet::kFirstWrapperSgpr, snippet::kLastWrapperSgpr));
    }
    const std::vector<Place> places = registersOf(access);
    for (const Place& place : places) named_.emplace(firstOf(place), place);
    if (places.empty()) return;
    if (access.first == isa::kScc) return show({places.front(), Format::parse("u32")});
    const bool special = access.first == isa::kVcc || access.first == isa::kExec;
    if (access.isScalar() && access.count * 32 == dialect_.waveSize &&
        (special || access.purpose == isa::Purpose::Flag)) {
      return show(
          {Place::parse(special ? isa::registerName(access.first, 2) : fmt::format("mask{}", access.first),
                        dialect_),
           {}});
    }
    if (access.isVector() || access.first < isa::kVcc)
      return show({Place::parse(access.name(), dialect_), format});
    for (const Place& place : places) show({place, format});
  }

  void show(const View& whole) {
    for (const View& view : splitView(whole)) {
      std::vector<View> kept;
      for (const View& old : usage_.written) {
        if (!overlap(old.place, view.place)) {
          kept.push_back(old);
          continue;
        }
        // What is left of a pair is only bits.
        for (unsigned index = old.place.first; index < old.place.first + old.place.count; ++index) {
          const Place& half = named_.at({old.place.space, index});
          if (!overlap(half, view.place)) kept.push_back({half, {}});
        }
      }
      kept.push_back(view);
      usage_.written = std::move(kept);
      formats_[firstOf(view.place)] = view.format;
    }
  }

  const snippet::Dialect& dialect_;
  std::optional<Format> format_;
  std::map<Register, Format> formats_;
  std::map<Register, Place> named_;
  bool indexed_ = false;
  Usage usage_;
};

}  // namespace

Usage usageOf(std::span<const std::byte> code, const snippet::Dialect& dialect,
              const std::vector<View>& given, const std::optional<Format>& format) {
  Reader reader(dialect, given, format);
  const isa::CrashGuard guard;
  for (std::size_t at = 0; at < code.size();) {
    const auto instruction = isa::decode(*dialect.target, dialect.waveSize, code.subspan(at), at);
    // What is not an instruction may be data that the snippet jumps over. If not, the launch says so.
    at += instruction ? instruction->size : 4;
    if (instruction) reader.read(*instruction);
  }
  return reader.finish();
}

}  // namespace gcnkit::cli
