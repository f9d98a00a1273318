#include "snippet/state.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

namespace gcnkit::snippet {
namespace {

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

std::uint64_t readBits(const std::vector<std::uint8_t>& image, std::size_t bit, Type type) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, &image[bit / 8], (type.bits + 7) / 8);
  return bytes >> bit % 8 & type.mask();
}

void writeBits(std::vector<std::uint8_t>& image, std::size_t bit, Type type, std::uint64_t value) {
  const std::uint64_t bytes = (image[bit / 8] & ~(type.mask() << bit % 8)) | (value & type.mask()) << bit % 8;
  std::memcpy(&image[bit / 8], &bytes, (type.bits + 7) / 8);
}

std::array<unsigned, 3> imageSizes(const Snippet& snippet) {
  return {snippet.ldsBytes, snippet.bufferBytes, snippet.workItems() * snippet.recordBytes()};
}

State::State(const Snippet& snippet, const Launch& launch, std::size_t seed, std::uint64_t bufferAddress)
    : snippet_(snippet), bufferAddress_(bufferAddress) {
  fillWithPattern(seed);
  for (const bool inputs : {true, false}) {
    for (const Assignment& assignment : launch) {
      if ((assignment.role == Role::In) != inputs) continue;
      try {
        if (assignment.place.isMemory()) {
          placeInMemory(assignment);
          continue;
        }
        const unsigned lanes = assignment.place.perLane ? snippet_.dialect.waveSize : 1;
        for (unsigned at = 0; at < snippet_.waves * lanes; ++at)
          placeInRegisters(assignment, at / lanes, at % lanes);
      } catch (const InputError& error) {
        throw BadValue(line_, error.what());
      }
    }
  }
}

void State::fillWithPattern(std::size_t seed) {
  auto state = static_cast<std::uint32_t>(seed);
  for (const ImageIndex image : {kLdsImage, kBufferImage, kRecordImage}) {
    initial_[image].resize(imageSizes(snippet_)[image]);
    for (std::uint8_t& byte : initial_[image]) {
      state += 0x9e3779b1;
      byte = (state >> 24 | 0x08) & ~0x40;  // never zero, and never part of a NaN
    }
  }
  for (const Register reg : snippet_.record) {
    if (reg.space != Space::Sgpr) continue;
    const bool allOnes = reg.index == kExec || reg.index == kExec + 1 ||
                         (reg.index == kM0 && snippet_.dialect.target->has(Feature::LdsNeedsM0));
    if (!allOnes && reg.index != kScc) continue;
    for (unsigned wave = 0; wave < snippet_.waves; ++wave) {
      writeBits(initial_[kRecordImage], recordBit(wave, 0, reg), Type{}, allOnes ? ~0U : seed % 2);
    }
  }
}

std::size_t State::recordBit(unsigned wave, unsigned lane, Register reg) const {
  return ((wave * snippet_.dialect.waveSize + lane) * snippet_.recordBytes() + snippet_.offsetOf(reg)) *
         std::size_t{8};
}

bool State::mustIgnore(const Assignment& assignment, unsigned wave, unsigned lane) const {
  return assignment.role == Role::Out && assignment.place.perLane &&
         !readBits(initial_[kRecordImage], recordBit(wave, 0, {Space::Sgpr, kExec}) + lane, {.bits = 1});
}

void State::placeInMemory(const Assignment& assignment) {
  const Place& place = assignment.place;
  const Type type = place.type.value_or(Type{});
  const unsigned lanes = snippet_.dialect.waveSize;
  const unsigned stride = assignment.elementsPerCell();
  const ImageIndex image = place.space == Space::Lds ? kLdsImage : kBufferImage;
  for (unsigned at = 0; at < assignment.cellsInMemory(snippet_.workItems()); ++at) {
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

void State::placeInRegisters(const Assignment& assignment, unsigned wave, unsigned lane) {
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

void State::add(const Assignment& assignment, Element element, std::string_view text, Type type) {
  const Variables variables{element.lane,   snippet_.dialect.waveSize,
                            element.wave,   element.index,
                            bufferAddress_, snippet_.dialect.target->rawBufferWord3};
  auto& image = initial_[element.image];
  element.value = Value::parse(text, type, variables, readBits(image, element.bit, type));
  if (assignment.role == Role::In) writeBits(image, element.bit, type, element.value.bits);
  (assignment.role == Role::In ? inputs_ : results_).push_back(element);
}

}  // namespace gcnkit::snippet
