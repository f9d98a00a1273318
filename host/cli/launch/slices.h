#pragma once

#include <string>
#include <vector>

#include "cli/launch/arguments.h"

namespace gcnkit::cli {

// A buffer, or a run of its elements.
struct Slice {
  std::string text;
  std::size_t argument = 0;
  std::size_t first = 0;
  std::size_t count = 0;

  // Reads NAME, NAME[INDEX] or NAME[FIRST:END], counted in elements from the buffer's start. Throws
  // InputError.
  static Slice parse(std::string_view text, const std::vector<ArgumentValue>& arguments);
  NpyArray copyFrom(const NpyArray& buffer) const;
};

struct Differences {
  struct Element {
    std::string name;  // as in y[2, 17]
    std::size_t index;
    std::string actual;
    std::string expected;
    std::string origin{};  // what last stored it, where that is known
  };
  std::size_t count = 0;
  std::vector<Element> first;  // a few
};

std::string elementName(const NpyArray& buffer, std::size_t index);

// Compares the slice of `buffer` with the whole of `expected`, which has its size and type.
Differences compare(const Slice& slice, const NpyArray& buffer, const NpyArray& expected,
                    Tolerance tolerance);

// Rows of elements, each row under the index of its first. With `brief`, a long slice loses its middle.
std::string formatSlice(const Slice& slice, const NpyArray& buffer, bool hex, bool brief);

}  // namespace gcnkit::cli
