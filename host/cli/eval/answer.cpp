#include "cli/eval/answer.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/hip_call.h"
#include "harness/module.h"
#include "snippet/launcher.h"

namespace gcnkit::cli {
namespace {

using namespace snippet;

// The snippet runs twice, over fills that differ in every bit, so that a bit that follows the fill was not
// written.
constexpr std::array<std::uint32_t, 2> kFills{0xcdcdcdcd, ~0xcdcdcdcd};
constexpr unsigned kMemoryRowBytes = 32;

struct Bits {
  std::uint64_t value = 0;
  std::uint64_t unwritten = 0;
  std::uint64_t unknown = 0;  // which differed between the runs in some other way
  bool changed = false;
};

std::string digitsOf(const Bits& bits, unsigned width, unsigned bitsPerDigit) {
  std::string text;
  for (unsigned shift = width; shift > 0;) {
    shift -= bitsPerDigit;
    const auto digit = [&](std::uint64_t word) { return word >> shift & ((1U << bitsPerDigit) - 1); };
    text += digit(bits.unwritten) == digit(~0ULL)       ? '-'
            : digit(bits.unwritten | bits.unknown) != 0 ? '?'
                                                        : "0123456789abcdef"[digit(bits.value)];
  }
  return text;
}

std::string textOf(const Bits& bits, const Format& format) {
  const Type type = format.type;
  if (bits.unwritten == type.mask()) return "-";
  if (type.bits == 1) return digitsOf(bits, 1, 1);
  if (format.style == Format::Style::Binary) return "0b" + digitsOf(bits, type.bits, 1);
  std::string hex = "0x" + digitsOf(bits, type.bits, 4);
  if (format.style == Format::Style::Hex || (bits.unwritten | bits.unknown) != 0) return hex;
  const std::string number = type.number(bits.value);
  return number.ends_with("nan") ? fmt::format("nan({})", hex) : number;
}

// The images before and after both runs.
class Runs {
 public:
  explicit Runs(const Probe& probe) : probe_(probe) {}

  hipError_t run(const Launcher& launcher) {
    for (std::size_t index = 0; index < kFills.size(); ++index) {
      launches_[index] = probe_.launchWith(kFills[index]);
      states_.emplace_back(probe_.snippet(), launches_[index], 0, launcher.bufferAddress());
      after_[index] = states_[index].initial();
      if (const hipError_t status = launcher.launch(after_[index]); status != hipSuccess) return status;
    }
    return hipSuccess;
  }

  // Nothing if it did not change, and need not be shown.
  std::optional<Answer::Column> column(const View& view, bool before) const {
    const Place& place = view.place;
    const bool isScc = place.space == Space::Sgpr && place.first == kScc;
    const Format format = place.laneMask || isScc ? Format{.type = {.bits = 1}} : view.format;
    const unsigned elements = place.laneMask || isScc ? 1
                              : place.isMemory()      ? std::max(place.count, 1U)
                                                      : place.count * 32 / format.type.bits;
    Answer::Column column{view.name(), {}, place.laneMask};
    bool changed = false;
    for (unsigned lane = 0; lane < (place.perLane || place.laneMask ? probe_.snippet().dialect.waveSize : 1);
         ++lane) {
      std::string& cell = column.cells.emplace_back();
      for (unsigned element = 0; element < elements; ++element) {
        const Bits bits = bitsAt(place, firstBit(place, lane, format.type) + element * format.type.bits,
                                 format.type, before);
        changed |= bits.changed;
        cell += (element == 0 ? "" : place.isMemory() ? " " : ",") + textOf(bits, format);
      }
      while (cell.ends_with(",-")) cell.resize(cell.size() - 2);
    }
    return changed || view.always ? std::optional(column) : std::nullopt;
  }

  // The rows of a memory that hold a change.
  std::vector<View> changedRows(Space space, const Format& format) const {
    const ImageIndex image = space == Space::Lds ? kLdsImage : kBufferImage;
    const std::vector<std::uint8_t>& initial = states_[0].initial()[image];
    std::vector<View> rows;
    for (unsigned at = 0; at < initial.size(); at += kMemoryRowBytes) {
      const unsigned bytes = std::min<unsigned>(kMemoryRowBytes, initial.size() - at);
      if (std::equal(&initial[at], &initial[at] + bytes, &after_[0][image][at])) continue;
      rows.push_back({{fmt::format("{}+{}", image == kLdsImage ? "lds" : "buffer", at),
                       space,
                       at,
                       bytes * 8 / format.type.bits,
                       false,
                       false,
                       {}},
                      format});
    }
    return rows;
  }

 private:
  std::size_t firstBit(const Place& place, unsigned lane, Type type) const {
    if (place.isMemory()) return place.first * std::size_t{8} + lane * type.bits;
    const Register reg{place.space, place.first};
    return place.laneMask ? states_[0].recordBit(0, 0, reg) + lane : states_[0].recordBit(0, lane, reg);
  }

  Bits bitsAt(const Place& place, std::size_t bit, Type type, bool before) const {
    const ImageIndex image = place.space == Space::Lds ? kLdsImage
                             : place.isMemory()        ? kBufferImage
                                                       : kRecordImage;
    const auto start = [&](unsigned run) { return readBits(states_[run].initial()[image], bit, type); };
    const auto end = [&](unsigned run) {
      return before ? start(run) : readBits(after_[run][image], bit, type);
    };
    const std::uint64_t changed = (start(0) ^ end(0)) | (start(1) ^ end(1));
    const std::uint64_t varies = end(0) ^ end(1);
    return {end(0), varies & ~changed, varies & changed, changed != 0};
  }

  const Probe& probe_;
  std::array<Launch, 2> launches_;
  std::vector<State> states_;
  std::array<Images, 2> after_;
};

bool agree(const Answer::Column& a, const Answer::Column& b) {
  const auto [left, right] = std::ranges::mismatch(a.cells, b.cells);
  return a.name == b.name && (left == a.cells.end() || right == b.cells.end());
}

void fillColumns(Answer& answer, const Probe& probe, const Runs& runs, const Format& memoryFormat) {
  for (const View& view : probe.givenViews()) {
    if (view.place.isMemory() || !(view.place.perLane || view.place.laneMask)) continue;
    if (const auto column = runs.column(view, true)) answer.given.push_back(*column);
  }
  std::vector<View> views = probe.resultViews();
  for (const Space space : {Space::Buffer, Space::Lds}) {
    if (probe.showsChanges())
      std::ranges::copy(runs.changedRows(space, memoryFormat), std::back_inserter(views));
  }
  for (const View& view : views) {
    if (const auto column = runs.column(view, false))
      (column->cells.size() == 1 ? answer.scalars : answer.lanes).push_back(*column);
  }
}

}  // namespace

bool Answer::absorb(const Answer& other) {
  const bool same = rejection == other.rejection && failure == other.failure &&
                    checkerError == other.checkerError && std::ranges::equal(scalars, other.scalars, agree) &&
                    std::ranges::equal(lanes, other.lanes, agree);
  if (!same) return false;
  std::vector<TargetId> all = std::move(targets);
  all.insert(all.end(), other.targets.begin(), other.targets.end());
  const bool mixes = mixesWaveSizes || (waveSize != other.waveSize && !lanes.empty());
  if (other.waveSize > waveSize) *this = other;
  targets = std::move(all);
  mixesWaveSizes = mixes;
  return true;
}

Answer answerOf(const Probe& probe, const Devices& devices, const std::optional<Format>& format) {
  Answer answer{.unset = probe.unset(), .waveSize = probe.snippet().dialect.waveSize};
  const Module module(CodeObject::parse(probe.codeObject(), Probe::kKernel), !devices.emulated());
  const Launcher launcher(probe.snippet(), module.handle(), Probe::kKernel);
  Runs runs(probe);
  const CapturedMessages messages;
  try {
    module.checkForCard(module.object()->kernels().front(), {});
    hipCall(runs.run(launcher), "the launch");
    fillColumns(answer, probe, runs, format.value_or(Format{}));
  } catch (const TestFailure& failure) {
    answer.failure = probe.withoutFolder(failure.what());
  }
  answer.messages = probe.withoutFolder(messages.text());
  answer.checkerError = devices.takeCheckerError();
  return answer;
}

}  // namespace gcnkit::cli
