#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "snippet/snippet.h"
#include "target/input_error.h"

namespace gcnkit::snippet {

// The three device allocations that a wrapper reads and writes, in the order of its arguments.
enum ImageIndex { kLdsImage, kBufferImage, kRecordImage };
using Images = std::array<std::vector<std::uint8_t>, 3>;

std::array<unsigned, 3> imageSizes(const Snippet& snippet);

// An element is a whole number of bytes, or lies within one.
std::uint64_t readBits(const std::vector<std::uint8_t>& image, std::size_t bit, Type type);
void writeBits(std::vector<std::uint8_t>& image, std::size_t bit, Type type, std::uint64_t value);

// One number of an input or a result, and where the images hold it.
struct Element {
  const Place* place;
  unsigned line;
  unsigned wave;
  unsigned lane;
  unsigned index;
  ImageIndex image;
  std::size_t bit;
  bool outsideExec = false;
  Value value{};
};

struct BadValue : InputError {
  BadValue(unsigned line, const std::string& message) : InputError(message), line(line) {}
  unsigned line;
};

// The bytes to give one launch. It points into the snippet and the launch.
class State {
 public:
  // What no input sets holds a pattern that depends on the seed. Throws BadValue.
  State(const Snippet& snippet, const Launch& launch, std::size_t seed, std::uint64_t bufferAddress);

  const Images& initial() const { return initial_; }
  const std::vector<Element>& inputs() const { return inputs_; }
  const std::vector<Element>& results() const { return results_; }
  // A wave's scalars are those in the record of its lane 0.
  std::size_t recordBit(unsigned wave, unsigned lane, Register reg) const;

 private:
  void fillWithPattern(std::size_t seed);
  void placeInMemory(const Assignment& assignment);
  void placeInRegisters(const Assignment& assignment, unsigned wave, unsigned lane);
  bool mustIgnore(const Assignment& assignment, unsigned wave, unsigned lane) const;
  void add(const Assignment& assignment, Element element, std::string_view text, Type type);

  const Snippet& snippet_;
  std::uint64_t bufferAddress_;
  unsigned line_ = 0;  // of the cell being read
  Images initial_;
  std::vector<Element> inputs_;
  std::vector<Element> results_;
};

}  // namespace gcnkit::snippet
