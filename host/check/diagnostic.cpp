#include "check/diagnostic.h"

#include <fmt/core.h>

#include "check/json_text.h"
#include "object/source_text.h"
#include "object/toolchain.h"

namespace gcnkit {
namespace {

std::string where(const SourceLine& line) { return fmt::format("{}:{}", line.file, line.line); }

std::string where(const std::optional<SourcePlace>& place) {
  if (!place) return "gcnkit";
  if (!place->lines.empty()) return where(ownLines(*place).front());
  return fmt::format("{}{}{:#x}", place->symbol, place->symbol.empty() ? "" : "+", place->offset);
}

std::string quote(const SourceLine& line) {
  const std::optional<std::string> text = readSourceLine(line);
  return text ? fmt::format("{:>5} | {}\n", line.line, *text) : "";
}

std::string callers(const std::optional<SourcePlace>& place, bool quoted) {
  std::string text;
  if (!place || place->lines.empty()) return text;
  for (const SourceLine& line : ownLines(*place).subspan(1)) {
    text += fmt::format("{}: note: expanded from here\n", where(line));
    if (quoted) text += quote(line);
  }
  return text;
}

std::string quoteWithLibraryLine(const SourcePlace& place) {
  if (place.lines.empty()) return "";
  const SourceLine& own = ownLines(place).front();
  const SourceLine& instruction = place.lines.front();
  if (&own == &instruction) return quote(own);
  return fmt::format("{}{}: note: the instruction is here, in the macro library\n{}", quote(own),
                     where(instruction), quote(instruction));
}

}  // namespace

const char* nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

std::span<const SourceLine> ownLines(const SourcePlace& place) {
  std::span<const SourceLine> lines = place.lines;
  while (lines.size() > 1 && isInMacroLibrary(lines.front().file)) lines = lines.subspan(1);
  return lines;
}

std::string describe(const SourcePlace& place) {
  if (place.lines.size() < 2) return where(place);
  const SourceLine& inner = place.lines.front();
  return fmt::format("{} ({}:{})", where(place.lines.back()),
                     std::filesystem::path(inner.file).filename().string(), inner.line);
}

void writePlace(llvm::json::OStream& json, const SourcePlace& place) {
  json.attributeObject("place", [&] {
    json.attribute("symbol", jsonText(place.symbol));
    json.attribute("offset", place.offset);
    json.attributeArray("lines", [&] {
      for (const SourceLine& line : place.lines) {
        json.object([&] {
          json.attribute("file", jsonText(line.file));
          json.attribute("line", line.line);
        });
      }
    });
  });
}

bool Diagnostic::isWaived() const { return (place && place->waives(rule)) || isAllowedEverywhere(rule); }

std::string render(const Diagnostic& diagnostic) {
  const auto& place = diagnostic.place;
  std::string text = fmt::format("{}: {}: {}", where(place), nameOf(diagnostic.severity), diagnostic.message);
  if (diagnostic.count > 1) text += fmt::format(" ({} times)", diagnostic.count);
  text += diagnostic.rule.empty() ? "\n" : fmt::format(" [{}]\n", diagnostic.rule);
  if (place) text += quoteWithLibraryLine(*place);
  text += callers(place, true);
  for (const Note& note : diagnostic.notes) {
    text += fmt::format("{}note: {}\n", note.place ? where(note.place) + ": " : "  ", note.message);
    text += callers(note.place, false);
  }
  if (!diagnostic.fix.empty()) text += fmt::format("  fix: {}\n", diagnostic.fix);
  return text;
}

std::string renderJson(const Diagnostic& diagnostic) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream);
  json.object([&] {
    json.attribute("severity", nameOf(diagnostic.severity));
    json.attribute("rule", jsonText(diagnostic.rule));
    json.attribute("message", jsonText(diagnostic.message));
    if (diagnostic.place) writePlace(json, *diagnostic.place);
    json.attributeArray("notes", [&] {
      for (const Note& note : diagnostic.notes) {
        json.object([&] {
          json.attribute("message", jsonText(note.message));
          if (note.place) writePlace(json, *note.place);
        });
      }
    });
    if (!diagnostic.fix.empty()) json.attribute("fix", jsonText(diagnostic.fix));
    if (diagnostic.count > 1) json.attribute("count", diagnostic.count);
  });
  return text + '\n';
}

}  // namespace gcnkit
