#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "instructions/dialect.h"
#include "instructions/place.h"

namespace gcnkit::cases {

struct Line {
  unsigned number = 0;
  std::string text;
};

// A case as written, after the lines that its file shares.
struct CaseText {
  std::string file;
  Line title;
  std::vector<Line> lines;
};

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

  // In a memory, how many elements each cell takes.
  unsigned elementsPerCell() const;
  unsigned cellsInMemory(unsigned workItems) const;
};

// The inputs and results of one launch.
using Launch = std::vector<Assignment>;

// A case for one dialect and one choice of its `let` values.
struct Case {
  const CaseText* text = nullptr;
  Dialect dialect;
  std::string choices;
  std::vector<Line> snippet;
  std::map<std::string, unsigned> modes;  // by .amdhsa_ directive
  unsigned waves = 1;
  unsigned bufferBytes = 4096;
  unsigned ldsBytes = 0;
  unsigned scratchBytes = 0;
  std::string refusal;
  std::vector<Launch> launches;
  // Each lane has a record with one dword for each of these, in this order.
  std::vector<Register> record;
  std::set<Register> results;

  unsigned workItems() const { return waves * dialect.waveSize; }
  unsigned recordBytes() const { return record.size() * 4; }
  unsigned offsetOf(Register reg) const;
  // "FILE:LINE: error: NAME, on TARGET: what"
  std::string error(unsigned line, std::string_view what) const;
};

// Both throw InputError, with a message that starts with the file and line.
std::vector<CaseText> splitCases(const std::string& file, std::string_view contents);
// Empty where the case does not apply.
std::vector<Case> parseCase(const CaseText& text, const Dialect& dialect);

}  // namespace gcnkit::cases
