// The matrix as a terminal's table, as Markdown and as JSON.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

#include "harness/matrix.h"

namespace gcnkit {
namespace {

using enum Matrix::Verdict;
using Line = std::vector<std::string>;

constexpr std::size_t kTerminalWidth = 120;

KernelCounts totalOf(const Matrix::Cell& cell) {
  KernelCounts total;
  for (const KernelCounts& kernel : cell.kernels) {
    total.instructions += kernel.instructions;
    total.vgprs = std::max(total.vgprs, kernel.vgprs);
    total.agprs = std::max(total.agprs, kernel.agprs);
    total.sgprs = std::max(total.sgprs, kernel.sgprs);
  }
  return total;
}

// The words of the two tables. A reason is too long for a cell, which has the number of a note instead.
struct Table {
  std::vector<Line> lines;
  std::vector<std::string> notes;

  explicit Table(const Matrix& matrix) : lines(1, {"name"}) {
    for (const Platform& platform : matrix.columns) lines[0].push_back(platform.label);
    for (const Matrix::Row& row : matrix.rows) {
      lines.push_back({row.name});
      for (const Matrix::Cell& cell : row.cells) lines.back().push_back(wordsOf(cell));
    }
  }

  std::string wordsOf(const Matrix::Cell& cell) {
    const KernelCounts total = totalOf(cell);
    const std::string counts =
        cell.kernels.empty() ? "" : fmt::format(" {}/{}/{}", total.instructions, total.vgprs, total.sgprs);
    if (cell.verdict == Passed) return "pass" + counts;
    if (cell.verdict == Failed) return fmt::format("FAIL [{}]{}", noteFor("failed: " + cell.reason), counts);
    if (cell.verdict == NotRun) return "not run";
    return fmt::format("n/a [{}]", noteFor("not on this target: " + cell.reason));
  }

  std::size_t noteFor(const std::string& text) {
    const std::size_t index = std::ranges::find(notes, text) - notes.begin();
    if (index == notes.size()) notes.push_back(text);
    return index + 1;
  }
};

std::string summaryOf(const Matrix& matrix) {
  std::vector<std::string> devices;
  for (const Platform& platform : matrix.columns) {
    const std::string device = platform.emulated ? "the gcnkit emulator" : platform.deviceName;
    if (std::ranges::count(devices, device) == 0) devices.push_back(device);
  }
  return fmt::format(
      "Counts are instructions/VGPRs/SGPRs.\nOn {}: {} passed, {} failed, {} not on their target.\n",
      llvm::join(devices, " and "), matrix.count(Passed), matrix.count(Failed), matrix.count(NotOnTarget));
}

std::string indented(llvm::StringRef text) { return llvm::join(llvm::split(text, '\n'), "\n    "); }

std::string markdownLine(const Line& line) { return "| " + llvm::join(line, " | ") + " |\n"; }

std::string asUtf8(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

void writeCounts(llvm::json::OStream& json, const KernelCounts& counts) {
  json.attribute("instructions", counts.instructions);
  json.attribute("vgprs", counts.vgprs);
  json.attribute("agprs", counts.agprs);
  json.attribute("sgprs", counts.sgprs);
}

void writeCell(llvm::json::OStream& json, const Matrix::Row& row, const Platform& platform,
               const Matrix::Cell& cell) {
  json.attribute("name", asUtf8(row.name));
  json.attribute("source", asUtf8(row.source));
  json.attribute("target", platform.target.text());
  json.attribute("wave_size", platform.waveSize);
  json.attribute("device", asUtf8(platform.deviceName));
  json.attribute("result", cell.verdict == Passed   ? "passed"
                           : cell.verdict == Failed ? "failed"
                                                    : "not on this target");
  if (cell.verdict != Passed) json.attribute("reason", asUtf8(cell.reason));
  if (cell.kernels.empty()) return;
  writeCounts(json, totalOf(cell));
  json.attributeObject("kernels", [&] {
    for (const KernelCounts& kernel : cell.kernels)
      json.attributeObject(asUtf8(kernel.name), [&] { writeCounts(json, kernel); });
  });
}

}  // namespace

std::string renderText(const Matrix& matrix) {
  const Table table(matrix);
  std::vector<std::size_t> widths(table.lines[0].size());
  for (const Line& line : table.lines) {
    for (std::size_t at = 0; at < widths.size(); ++at) widths[at] = std::max(widths[at], line[at].size() + 2);
  }
  std::string text;
  // In bands of the columns that fit.
  for (std::size_t first = 1, end = 1; first < widths.size(); first = end) {
    std::size_t used = widths[0] + widths[end++];
    while (end < widths.size() && used + widths[end] <= kTerminalWidth) used += widths[end++];
    for (const Line& line : table.lines) {
      std::string words = fmt::format("{:<{}}", line[0], widths[0]);
      for (std::size_t at = first; at < end; ++at) words += fmt::format("{:<{}}", line[at], widths[at]);
      text += llvm::StringRef(words).rtrim().str() + "\n";
    }
    text += "\n";
  }
  for (std::size_t at = 0; at < table.notes.size(); ++at)
    text += fmt::format("[{}] {}\n", at + 1, indented(table.notes[at]));
  return text + summaryOf(matrix);
}

std::string renderMarkdown(const Matrix& matrix) {
  const Table table(matrix);
  std::string text = "# Idiom matrix\n\n" + summaryOf(matrix) + "\n" + markdownLine(table.lines[0]) +
                     markdownLine(Line(table.lines[0].size(), "---"));
  for (std::size_t at = 1; at < table.lines.size(); ++at) text += markdownLine(table.lines[at]);
  text += "\n";
  // As a block of code, so that nothing in a message is read as markup.
  for (std::size_t at = 0; at < table.notes.size(); ++at)
    text += fmt::format("    [{}] {}\n", at + 1, indented(table.notes[at]));
  return text;
}

std::string renderJson(const Matrix& matrix) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, 2);
  json.array([&] {
    for (const Matrix::Row& row : matrix.rows) {
      for (std::size_t at = 0; at < row.cells.size(); ++at) {
        if (row.cells[at].verdict != NotRun)
          json.object([&] { writeCell(json, row, matrix.columns[at], row.cells[at]); });
      }
    }
  });
  return text + "\n";
}

}  // namespace gcnkit
