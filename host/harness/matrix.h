#pragma once

// The idiom matrix: how each idiom and kernel fared on each platform. docs/idioms.md describes its forms.

#include <string>
#include <vector>

#include "harness/run.h"

namespace gcnkit {

struct KernelCounts {
  std::string name;
  std::size_t instructions = 0;  // in its code, however often each one runs
  unsigned vgprs = 0, agprs = 0, sgprs = 0;
};

struct Matrix {
  enum class Verdict { NotRun, Passed, Failed, NotOnTarget };
  struct Cell {
    Verdict verdict = Verdict::NotRun;
    std::string reason;
    std::vector<KernelCounts> kernels;  // those that the tests launched
  };
  struct Row {
    std::string name;
    std::filesystem::path source;
    std::vector<Cell> cells;  // one for each column
  };

  std::vector<Platform> columns;
  std::vector<Row> rows;

  // Leaves out what a filter kept from running.
  explicit Matrix(const std::vector<Tally>& tallies);
  // Adds a row of failures unless the source has a row.
  void expectRowFor(const std::filesystem::path& source);
  std::size_t count(Verdict verdict) const;
};

std::string renderText(const Matrix& matrix);
std::string renderMarkdown(const Matrix& matrix);
std::string renderJson(const Matrix& matrix);

}  // namespace gcnkit
