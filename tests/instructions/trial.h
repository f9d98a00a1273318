#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "instructions/case.h"

namespace gcnkit::cases {

// The three device allocations that a wrapper reads and writes, in the order of its arguments.
enum ImageIndex { kLdsImage, kBufferImage, kRecordImage };
using Images = std::array<std::vector<std::uint8_t>, 3>;

std::array<unsigned, 3> imageSizes(const Case& testCase);

// One launch: the bytes to give it, and the judge of those that come back.
class Trial {
 public:
  // Throws InputError for a value that cannot be read.
  Trial(const Case& testCase, std::size_t launch, std::uint64_t bufferAddress);

  const Images& initial() const { return initial_; }
  // One message for each wrong value, up to a few.
  std::vector<std::string> judge(const Images& actual) const;

 private:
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

  void fillWithPattern(std::size_t seed);
  std::size_t recordBit(unsigned wave, unsigned lane, Register reg) const;
  void placeInMemory(const Assignment& assignment);
  void placeInRegisters(const Assignment& assignment, unsigned wave, unsigned lane);
  bool mustIgnore(const Assignment& assignment, unsigned wave, unsigned lane) const;
  void add(const Assignment& assignment, Element element, std::string_view text, Type type);
  std::string describeMismatch(const Element& element, std::uint64_t actual) const;

  const Case& case_;
  std::uint64_t bufferAddress_;
  unsigned line_ = 0;  // of the cell being read
  Images initial_;
  std::vector<Element> inputs_;
  std::vector<Element> results_;
};

}  // namespace gcnkit::cases
