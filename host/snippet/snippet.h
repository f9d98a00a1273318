#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "snippet/dialect.h"
#include "snippet/place.h"

namespace gcnkit::snippet {

struct Line {
  unsigned number = 0;
  std::string text;
};

// Out leaves the lanes outside the initial EXEC as they were.
enum class Role { In, Out, OutAll };

// One value as written: its elements are what the commas join.
struct Cell {
  unsigned line = 0;
  std::vector<std::string> elements;
};

struct Assignment {
  Role role;
  Place place;
  std::vector<Cell> cells;

  // With a cell for each lane, which repeat, or for each element of a memory. Throws InputError.
  static Assignment make(Role role, Place place, std::vector<Cell> cells);
  // In a memory, how many elements each cell takes.
  unsigned elementsPerCell() const;
  unsigned cellsInMemory(unsigned workItems) const;
};

// The inputs and results of one launch.
using Launch = std::vector<Assignment>;

// A few lines of assembly in one dialect, with all that the kernel around them must set up and store.
struct Snippet {
  explicit Snippet(const Dialect& dialect);

  Dialect dialect;
  std::vector<Line> lines;
  std::map<std::string, unsigned> modes;  // by .amdhsa_ directive
  unsigned waves = 1;
  unsigned bufferBytes = 4096;
  unsigned ldsBytes = 0;
  unsigned scratchBytes = 0;
  // Each lane has a record with one dword for each of these, in this order.
  std::vector<Register> record;
  std::set<Register> results;

  // Takes a setting such as round=zero. These two throw InputError.
  void setMode(std::string_view setting);
  // Adds the launch's registers to the record, and grows the memories to hold its places.
  void makeRoom(const Launch& launch);

  unsigned workItems() const { return waves * dialect.waveSize; }
  unsigned recordBytes() const { return record.size() * 4; }
  unsigned offsetOf(Register reg) const;
};

}  // namespace gcnkit::snippet
