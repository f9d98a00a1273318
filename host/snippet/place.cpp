#include "snippet/place.h"

#include <fmt/core.h>

#include <array>

#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::snippet {
namespace {

constexpr auto kSpecialRegisters =
    std::to_array<std::pair<std::string_view, unsigned>>({{"vcc_lo", kVcc},
                                                          {"vcc_hi", kVcc + 1},
                                                          {"exec_lo", kExec},
                                                          {"exec_hi", kExec + 1},
                                                          {"m0", kM0},
                                                          {"scc", kScc}});

// Reads "3" or "[4:7]".
Place registers(Space space, std::string_view& text, unsigned available) {
  const bool range = consume(text, "[");
  const unsigned first = parseUpTo(takeName(text), available - 1);
  const unsigned last = range && consume(text, ":") ? parseUpTo(takeName(text), available - 1) : first;
  if (last < first || (range && !consume(text, "]"))) throw InputError("a range is written as in v[4:7]");
  return {.space = space, .first = first, .count = last - first + 1, .perLane = space != Space::Sgpr};
}

// Reads "+16[64]" or "+16[lane]", of which each part is optional.
Place memory(Space space, std::string_view& text) {
  Place place{.space = space};
  if (consume(text, "+")) place.first = parseUpTo(takeName(text), kMaxMemoryBytes);
  place.perLane = consume(text, "[lane]");
  if (!place.perLane && consume(text, "[")) {
    place.count = parseUpTo(takeName(text), kMaxMemoryBytes);
    if (place.count == 0 || !consume(text, "]")) throw InputError("a count is written as in buffer[64]");
  }
  return place;
}

Place takePlace(std::string_view& text, const Dialect& dialect) {
  const auto laneMask = [&](unsigned first) {
    return Place{.first = first, .count = dialect.waveSize / 32, .laneMask = true};
  };
  for (const auto& [name, index] : kSpecialRegisters) {
    if (consume(text, name)) return {.first = index, .count = 1};
  }
  if (consume(text, "vcc")) return laneMask(kVcc);
  if (consume(text, "exec")) return laneMask(kExec);
  if (consume(text, "mask")) return laneMask(parseUpTo(takeName(text), dialect.target->sgprs - 2));
  if (consume(text, "buffer")) return memory(Space::Buffer, text);
  if (consume(text, "lds")) return memory(Space::Lds, text);
  if (consume(text, "scratch")) return registers(Space::Scratch, text, kVectorRegisters);
  if (consume(text, "s")) return registers(Space::Sgpr, text, dialect.target->sgprs);
  if (consume(text, "v")) return registers(Space::Vgpr, text, kVectorRegisters);
  if (consume(text, "a")) return registers(Space::Agpr, text, kVectorRegisters);
  throw InputError("no register or memory has this name");
}

}  // namespace

Place Place::parse(std::string_view text, const Dialect& dialect) try {
  auto rest = text;
  Place place = takePlace(rest, dialect);
  place.text = text;
  if (!place.laneMask && consume(rest, ":")) {
    place.type = Type::parse(rest);
  } else if (!rest.empty()) {
    throw InputError(fmt::format("unexpected '{}'", rest));
  }
  if (place.space == Space::Sgpr && place.first <= kLastWrapperSgpr &&
      place.first + place.count > kFirstWrapperSgpr) {
    throw InputError(fmt::format("s{} to s{} belong to the wrapper", kFirstWrapperSgpr, kLastWrapperSgpr));
  }
  if (place.space == Space::Sgpr && place.first == kExec + 1 && dialect.waveSize == 32) {
    throw InputError("wave32 has no such register");
  }
  return place;
} catch (const InputError& error) {
  throw InputError(fmt::format("bad place '{}': {}", text, error.what()));
}

}  // namespace gcnkit::snippet
