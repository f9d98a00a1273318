#include "cli/eval/views.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/launch/arguments.h"
#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using namespace snippet;

bool anyElement(const std::vector<Cell>& cells, bool (*holds)(std::string_view)) {
  return std::ranges::any_of(cells,
                             [&](const Cell& cell) { return std::ranges::any_of(cell.elements, holds); });
}

bool isReal(std::string_view text) {
  if (text.ends_with("nan")) return true;
  return evaluate(text, {.lane = 1, .lanes = 64, .element = 1}).isReal;
}

// Where the wrapper's wave has only one of a place, commas can only part its elements.
std::vector<Cell> cellsOf(std::string_view values, const Place& place) {
  if (!place.perLane && !place.laneMask && !place.isMemory() && !values.starts_with('['))
    return {{0, split(values, ',')}};
  std::vector<Cell> cells;
  for (const std::string& value : split(values, ',')) {
    const bool joined = value.starts_with('[') && value.ends_with(']');
    cells.push_back({0, joined ? split(value.substr(1, value.size() - 2), ',') : std::vector{value}});
  }
  return cells;
}

}  // namespace

Format Format::parse(std::string_view text) {
  if (text == "hex") return {};
  if (text == "bin") return {.style = Style::Binary};
  try {
    return {Type::parse(text), Style::Number};
  } catch (const InputError&) {
    throw InputError(
        fmt::format("a format is hex, bin, u4 to u64, i4 to i64, f16, bf16, f32 or f64, not '{}'", text));
  }
}

std::string View::name() const {
  std::string text = place.text.substr(0, place.type ? place.text.rfind(':') : std::string::npos);
  if (!text.starts_with("mask")) return text;
  return fmt::format("s{}", place.first);  // one name in both wave sizes
}

Assignment parseInput(std::string_view word, const Dialect& dialect) {
  const auto [name, values] = splitAssignment(word, "a register is set as in v0=lane*4 or v1:f32=1.5");
  Place place = Place::parse(trim(name), dialect);
  std::vector<Cell> cells = cellsOf(trim(values), place);
  if (!place.type && !place.laneMask && anyElement(cells, isReal)) {
    const bool isPair = !place.isMemory() && place.count == 2 && cells.front().elements.size() == 1;
    place = Place::parse(fmt::format("{}:{}", place.text, isPair ? "f64" : "f32"), dialect);
  }
  return Assignment::make(Role::In, std::move(place), std::move(cells));
}

Format formatOf(const Assignment& input) {
  const Place& place = input.place;
  if (place.type) return {*place.type, Format::Style::Number};
  const std::size_t elements = input.elementsPerCell();
  const Type type{
      .bits = place.count == 2 && elements == 1 && !mentions(input.cells[0].elements[0], "i") ? 64U : 32U,
      .isSigned = anyElement(input.cells, [](std::string_view text) { return text.find('-') != text.npos; })};
  const bool inBits = elements > place.count || anyElement(input.cells, [](std::string_view text) {
                        return text.find("0x") != text.npos;
                      });
  return {type, inBits ? Format::Style::Hex : Format::Style::Number};
}

std::vector<View> splitView(const View& view) {
  const Place& whole = view.place;
  if (whole.isMemory() || whole.laneMask) return {view};
  const char* const files[] = {"s", "v", "a", "scratch"};
  const char* const file = files[static_cast<unsigned>(whole.space)];
  std::vector<View> views;
  for (unsigned first = whole.first, end = first + whole.count; first < end;
       first += views.back().place.count) {
    View& part = views.emplace_back(view);
    const bool pair = view.format.type.bits == 64 && first + 1 < end;
    if (view.format.type.bits == 64 && !pair) part.format = {};
    part.place.first = first;
    part.place.count = pair ? 2 : 1;
    if (whole.count == part.place.count) break;
    part.place.type.reset();
    part.place.text =
        pair ? fmt::format("{}[{}:{}]", file, first, first + 1) : fmt::format("{}{}", file, first);
  }
  return views;
}

}  // namespace gcnkit::cli
