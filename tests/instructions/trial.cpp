#include "instructions/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "target/input_error.h"

namespace gcnkit::cases {
namespace {

constexpr std::size_t kMaxMismatches = 4;
constexpr std::size_t kMaxInputsShown = 12;

// An element is a whole number of bytes, or lies within one.
std::uint64_t read(const std::vector<std::uint8_t>& image, std::size_t bit, Type type) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, &image[bit / 8], (type.bits + 7) / 8);
  return bytes >> bit % 8 & type.mask();
}

void write(std::vector<std::uint8_t>& image, std::size_t bit, Type type, std::uint64_t value) {
  const std::uint64_t bytes = (image[bit / 8] & ~(type.mask() << bit % 8)) | (value & type.mask()) << bit % 8;
  std::memcpy(&image[bit / 8], &bytes, (type.bits + 7) / 8);
}

// The type and number of the elements that a cell puts in a place of registers.
std::pair<Type, unsigned> shapeOf(const Place& place, const Cell& cell) {
  const unsigned given = cell.elements.size();
  const unsigned width = place.count * 32;
  const bool indexed = given == 1 && mentions(cell.elements[0], "i");
  const bool inDwords = given == 1 && (indexed || width > 64);
  const Type type = place.type.value_or(Type{.bits = inDwords ? 32 : width / given});
  if (!std::has_single_bit(type.bits) || type.bits > 64 || given * type.bits > width ||
      (!place.type && width % given != 0)) {
    throw InputError(fmt::format("{} cannot hold {} elements", place.text, given));
  }
  return {type, indexed || (given == 1 && place.count > 1) ? width / type.bits : given};
}

}  // namespace

std::array<unsigned, 3> imageSizes(const Case& testCase) {
  return {testCase.ldsBytes, testCase.bufferBytes, testCase.workItems() * testCase.recordBytes()};
}

Trial::Trial(const Case& testCase, std::size_t launch, std::uint64_t bufferAddress)
    : case_(testCase), bufferAddress_(bufferAddress) {
  fillWithPattern(launch);
  for (const bool inputs : {true, false}) {
    for (const Assignment& assignment : case_.launches[launch]) {
      if ((assignment.role == Role::In) != inputs) continue;
      try {
        if (assignment.place.isMemory()) {
          placeInMemory(assignment);
          continue;
        }
        const unsigned lanes = assignment.place.perLane ? case_.dialect.waveSize : 1;
        for (unsigned at = 0; at < case_.waves * lanes; ++at)
          placeInRegisters(assignment, at / lanes, at % lanes);
      } catch (const InputError& error) {
        throw InputError(case_.error(line_, error.what()));
      }
    }
  }
}

void Trial::fillWithPattern(std::size_t seed) {
  auto state = static_cast<std::uint32_t>(seed);
  for (const ImageIndex image : {kLdsImage, kBufferImage, kRecordImage}) {
    initial_[image].resize(imageSizes(case_)[image]);
    for (std::uint8_t& byte : initial_[image]) {
      state += 0x9e3779b1;
      byte = (state >> 24 | 0x08) & ~0x40;  // never zero, and never part of a NaN
    }
  }
  for (const Register reg : case_.record) {
    if (reg.space != Space::Sgpr) continue;
    const bool allOnes = reg.index == kExec || reg.index == kExec + 1 ||
                         (reg.index == kM0 && case_.dialect.target->has(Feature::LdsNeedsM0));
    if (!allOnes && reg.index != kScc) continue;
    for (unsigned wave = 0; wave < case_.waves; ++wave) {
      write(initial_[kRecordImage], recordBit(wave, 0, reg), Type{}, allOnes ? ~0U : seed % 2);
    }
  }
}

// A wave's scalars are those in the record of its lane 0.
std::size_t Trial::recordBit(unsigned wave, unsigned lane, Register reg) const {
  return ((wave * case_.dialect.waveSize + lane) * case_.recordBytes() + case_.offsetOf(reg)) *
         std::size_t{8};
}

bool Trial::mustIgnore(const Assignment& assignment, unsigned wave, unsigned lane) const {
  return assignment.role == Role::Out && assignment.place.perLane &&
         !read(initial_[kRecordImage], recordBit(wave, 0, {Space::Sgpr, kExec}) + lane, {.bits = 1});
}

void Trial::placeInMemory(const Assignment& assignment) {
  const Place& place = assignment.place;
  const Type type = place.type.value_or(Type{});
  const unsigned lanes = case_.dialect.waveSize;
  const unsigned stride = assignment.elementsPerCell();
  const ImageIndex image = place.space == Space::Lds ? kLdsImage : kBufferImage;
  for (unsigned at = 0; at < assignment.cellsInMemory(case_.workItems()); ++at) {
    const unsigned wave = place.perLane ? at / lanes : 0;
    const unsigned lane = place.perLane ? at % lanes : 0;
    if (mustIgnore(assignment, wave, lane)) continue;
    const Cell& cell = assignment.cells[(place.perLane ? lane : at) % assignment.cells.size()];
    line_ = cell.line;
    if (!place.perLane && mentions(cell.elements[0], "lane"))
      throw InputError("only a place with [lane] has lanes");
    for (unsigned part = 0; part < cell.elements.size(); ++part) {
      const unsigned index = at * stride + part;
      const std::size_t bit = (place.first * std::size_t{8}) + (index * type.bits);
      add(assignment, {&place, cell.line, wave, lane, place.perLane ? part : index, image, bit},
          cell.elements[part], type);
    }
  }
}

void Trial::placeInRegisters(const Assignment& assignment, unsigned wave, unsigned lane) {
  const Place& place = assignment.place;
  const Cell& cell = assignment.cells[lane % assignment.cells.size()];
  line_ = cell.line;
  const bool ignored = mustIgnore(assignment, wave, lane);
  const std::size_t first = recordBit(wave, place.laneMask ? 0 : lane, {place.space, place.first});
  const auto element = [&](unsigned index, std::size_t bit) {
    return Element{&place, cell.line, wave, lane, index, kRecordImage, first + bit, ignored};
  };
  if (place.laneMask) {
    if (cell.elements.size() != 1) throw InputError("a lane mask has one element");
    const std::string& text = cell.elements[0];
    const bool special = text == "?" || text == "same";
    if (place.perLane)
      return add(assignment, element(0, lane), ignored && !special ? "0" : text, {.bits = 1});
    // As an expression, a 64-bit mask is cut to the wave size.
    return add(assignment, element(0, 0), special ? text : "(" + text + ")", {.bits = place.count * 32});
  }
  const auto [type, count] = ignored ? std::pair{Type{}, place.count} : shapeOf(place, cell);
  for (unsigned index = 0; index < count; ++index) {
    const std::string_view text =
        ignored ? "same" : std::string_view(cell.elements[index % cell.elements.size()]);
    add(assignment, element(index, index * type.bits), text, type);
  }
}

void Trial::add(const Assignment& assignment, Element element, std::string_view text, Type type) {
  const Variables variables{element.lane,  case_.dialect.waveSize, element.wave,
                            element.index, bufferAddress_,         case_.dialect.target->rawBufferWord3};
  auto& image = initial_[element.image];
  element.value = Value::parse(text, type, variables, read(image, element.bit, type));
  if (assignment.role == Role::In) write(image, element.bit, type, element.value.bits);
  (assignment.role == Role::In ? inputs_ : results_).push_back(element);
}

std::vector<std::string> Trial::judge(const Images& actual) const {
  // Going backwards lets a later result replace an earlier one.
  Images judged;
  for (std::size_t image = 0; image < judged.size(); ++image) judged[image].resize(initial_[image].size());
  std::vector<const Element*> wrong;
  for (auto element = results_.rbegin(); element != results_.rend(); ++element) {
    const Type type = element->value.type;
    const std::uint64_t replaced = read(judged[element->image], element->bit, type);
    const std::uint64_t found = read(actual[element->image], element->bit, type);
    write(judged[element->image], element->bit, type, type.mask());
    if (!element->value.accepts((found & ~replaced) | (element->value.bits & replaced)))
      wrong.push_back(&*element);
  }

  std::vector<std::string> messages;
  std::set<unsigned> lines;  // rows repeat over the lanes, so one message for each is enough
  for (auto at = wrong.rbegin(); at != wrong.rend() && messages.size() < kMaxMismatches; ++at) {
    const Element& element = **at;
    if (!lines.insert(element.line).second) continue;
    messages.push_back(
        describeMismatch(element, read(actual[element.image], element.bit, element.value.type)));
  }
  for (const ImageIndex image : {kLdsImage, kBufferImage}) {
    for (std::size_t at = 0; at < judged[image].size(); ++at) {
      if (((actual[image][at] ^ initial_[image][at]) & ~judged[image][at]) == 0) continue;
      messages.push_back(case_.error(
          case_.text->title.number,
          fmt::format("byte {}+{} changed from {:#04x} to {:#04x}, and no result names it",
                      image == kLdsImage ? "lds" : "buffer", at, initial_[image][at], actual[image][at])));
      break;
    }
  }
  return messages;
}

std::string Trial::describeMismatch(const Element& element, std::uint64_t actual) const {
  std::string what = element.place->text;
  if (element.index > 0) what += fmt::format(" element {}", element.index);
  if (element.place->perLane) what += fmt::format(" in lane {}", element.lane);
  if (case_.waves > 1) what += fmt::format(" of wave {}", element.wave);
  if (element.outsideExec) what += ", outside EXEC,";
  what += fmt::format(" is {}, expected {}", element.value.type.describe(actual), element.value.describe());
  std::size_t shown = 0;
  for (const Element& input : inputs_) {
    const bool relevant = input.place->perLane ? input.lane == element.lane : !input.place->isMemory();
    if (!relevant || input.wave != element.wave || ++shown > kMaxInputsShown) continue;
    what += input.index == 0 ? fmt::format("\n  given {} = ", input.place->text) : ", ";
    what += input.value.type.describe(input.value.bits);
  }
  return case_.error(element.line, what);
}

}  // namespace gcnkit::cases
