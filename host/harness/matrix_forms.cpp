// The matrix as a terminal's table, as Markdown and as JSON.
#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "check/json_text.h"
#include "harness/matrix.h"
#include "support/table.h"

namespace gcnkit {
namespace {

using enum Matrix::Verdict;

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
  std::vector<Row> lines;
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

std::string hanging(llvm::StringRef text) { return llvm::join(llvm::split(text, '\n'), "\n    "); }

std::string markdownLine(const Row& line) { return "| " + llvm::join(line, " | ") + " |\n"; }

void writeCounts(llvm::json::OStream& json, const KernelCounts& counts) {
  json.attribute("instructions", counts.instructions);
  json.attribute("vgprs", counts.vgprs);
  json.attribute("agprs", counts.agprs);
  json.attribute("sgprs", counts.sgprs);
}

void writeCell(llvm::json::OStream& json, const Matrix::Row& row, const Platform& platform,
               const Matrix::Cell& cell) {
  json.attribute("name", jsonText(row.name));
  json.attribute("source", jsonText(row.source.string()));
  json.attribute("target", platform.target.text());
  json.attribute("wave_size", platform.waveSize);
  json.attribute("device", jsonText(platform.deviceName));
  json.attribute("result", cell.verdict == Passed   ? "passed"
                           : cell.verdict == Failed ? "failed"
                                                    : "not on this target");
  if (cell.verdict != Passed) json.attribute("reason", jsonText(cell.reason));
  if (cell.kernels.empty()) return;
  writeCounts(json, totalOf(cell));
  json.attributeObject("kernels", [&] {
    for (const KernelCounts& kernel : cell.kernels)
      json.attributeObject(jsonText(kernel.name).getAsString().value_or(""),
                           [&] { writeCounts(json, kernel); });
  });
}

}  // namespace

std::string renderText(const Matrix& matrix) {
  const Table table(matrix);
  const std::vector<std::size_t> widths = columnWidths(table.lines);
  std::string text;
  // In bands of the columns that fit.
  for (std::size_t next = 1; next < widths.size();) {
    std::vector<Row> band(table.lines.size());
    std::size_t used = 0;
    const auto add = [&](std::size_t column) {
      for (std::size_t at = 0; at < band.size(); ++at) band[at].push_back(table.lines[at][column]);
      used += widths[column] + 2;
    };
    add(0);
    do add(next++);
    while (next < widths.size() && used + widths[next] + 2 <= kTerminalWidth);
    text += formatTable(band) + "\n";
  }
  for (std::size_t at = 0; at < table.notes.size(); ++at)
    text += fmt::format("[{}] {}\n", at + 1, hanging(table.notes[at]));
  return text + summaryOf(matrix);
}

std::string renderMarkdown(const Matrix& matrix) {
  const Table table(matrix);
  std::string text = "# Idiom matrix\n\n" + summaryOf(matrix) + "\n" + markdownLine(table.lines[0]) +
                     markdownLine(Row(table.lines[0].size(), "---"));
  for (std::size_t at = 1; at < table.lines.size(); ++at) text += markdownLine(table.lines[at]);
  text += "\n";
  // As a block of code, so that nothing in a message is read as markup.
  for (std::size_t at = 0; at < table.notes.size(); ++at)
    text += fmt::format("    [{}] {}\n", at + 1, hanging(table.notes[at]));
  return text;
}

std::string renderJson(const Matrix& matrix) {
  return jsonOf(
      [&](llvm::json::OStream& json) {
        json.array([&] {
          for (const Matrix::Row& row : matrix.rows) {
            for (std::size_t at = 0; at < row.cells.size(); ++at) {
              if (row.cells[at].verdict != NotRun)
                json.object([&] { writeCell(json, row, matrix.columns[at], row.cells[at]); });
            }
          }
        });
      },
      2);
}

}  // namespace gcnkit
