#include "check/diagnostic.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <cstdlib>
#include <set>

#include "check/json_text.h"
#include "object/source_text.h"

namespace gcnkit {
namespace {

const char* nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

std::string where(const SourceLine& line) { return fmt::format("{}:{}", line.file, line.line); }

std::string where(const std::optional<SourcePlace>& place) {
  if (!place) return "gcnkit";
  if (!place->lines.empty()) return where(place->lines.front());
  return fmt::format("{}{}{:#x}", place->symbol, place->symbol.empty() ? "" : "+", place->offset);
}

std::string quote(const SourceLine& line) {
  const std::optional<std::string> text = readSourceLine(line);
  return text ? fmt::format("{:>5} | {}\n", line.line, *text) : "";
}

std::string callers(const std::optional<SourcePlace>& place, bool quoted) {
  std::string text;
  for (std::size_t depth = 1; place && depth < place->lines.size(); ++depth) {
    text += fmt::format("{}: note: expanded from here\n", where(place->lines[depth]));
    if (quoted) text += quote(place->lines[depth]);
  }
  return text;
}

// A path as a URI: relative if the path is, and else with the file scheme.
std::string uriOf(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char letter : path) {
    const bool plain = llvm::isAlnum(letter) || llvm::StringRef("/-._~").contains(letter);
    uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return uri;
}

void writeSarifMessage(llvm::json::OStream& json, const std::string& text) {
  json.attributeObject("message", [&] { json.attribute("text", jsonText(text)); });
}

void writeSarifLocation(llvm::json::OStream& json, unsigned id, const SourcePlace& place, std::size_t depth,
                        const std::string& message) {
  json.object([&] {
    json.attribute("id", id);  // without it two locations could be equal, which SARIF forbids
    if (!message.empty()) writeSarifMessage(json, message);
    if (place.lines.empty()) {
      json.attributeArray("logicalLocations",
                          [&] { json.object([&] { json.attribute("name", jsonText(where(place))); }); });
      return;
    }
    json.attributeObject("physicalLocation", [&] {
      json.attributeObject("artifactLocation",
                           [&] { json.attribute("uri", uriOf(place.lines[depth].file)); });
      json.attributeObject("region", [&] { json.attribute("startLine", place.lines[depth].line); });
    });
  });
}

void writeSarifResult(llvm::json::OStream& json, const Diagnostic& diagnostic) {
  std::string message = diagnostic.message;
  for (const Note& note : diagnostic.notes) {
    if (!note.place) message += "\nnote: " + note.message;
  }
  json.attribute("ruleId", jsonText(diagnostic.rule));
  json.attribute("level", nameOf(diagnostic.severity));
  writeSarifMessage(json, diagnostic.fix.empty() ? message : message + "\nfix: " + diagnostic.fix);
  json.attribute("occurrenceCount", diagnostic.count);
  unsigned id = 0;
  if (diagnostic.place) {
    json.attributeArray("locations", [&] { writeSarifLocation(json, id++, *diagnostic.place, 0, ""); });
  }
  const auto writeCallers = [&](const SourcePlace& place) {
    for (std::size_t depth = 1; depth < place.lines.size(); ++depth) {
      writeSarifLocation(json, id++, place, depth, "expanded from here");
    }
  };
  json.attributeArray("relatedLocations", [&] {
    if (diagnostic.place) writeCallers(*diagnostic.place);
    for (const Note& note : diagnostic.notes) {
      if (!note.place) continue;
      writeSarifLocation(json, id++, *note.place, 0, note.message);
      writeCallers(*note.place);
    }
  });
}

void writeSarifDriver(llvm::json::OStream& json, std::span<const Diagnostic> diagnostics) {
  std::set<std::string> rules;
  for (const Diagnostic& diagnostic : diagnostics) rules.insert(diagnostic.rule);
  json.attribute("name", "gcnkit");
  json.attributeArray("rules", [&] {
    for (const std::string& rule : rules) json.object([&] { json.attribute("id", jsonText(rule)); });
  });
}

}  // namespace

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

bool Diagnostic::isWaived() const {
  const char* allowed = std::getenv(kAllowVariable);
  const auto isOwn = [&](llvm::StringRef name) { return name.trim() == rule; };
  return (place && place->waives(rule)) ||
         (allowed != nullptr && !rule.empty() && llvm::any_of(llvm::split(allowed, ','), isOwn));
}

std::string renderSarif(std::span<const Diagnostic> diagnostics) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, 2);
  const auto writeRun = [&] {
    json.attributeObject(
        "tool", [&] { json.attributeObject("driver", [&] { writeSarifDriver(json, diagnostics); }); });
    json.attributeArray("results", [&] {
      for (const Diagnostic& diagnostic : diagnostics)
        json.object([&] { writeSarifResult(json, diagnostic); });
    });
  };
  json.object([&] {
    json.attribute("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] { json.object(writeRun); });
  });
  return text + '\n';
}

std::string render(const Diagnostic& diagnostic) {
  const auto& place = diagnostic.place;
  std::string text = fmt::format("{}: {}: {}", where(place), nameOf(diagnostic.severity), diagnostic.message);
  if (diagnostic.count > 1) text += fmt::format(" ({} times)", diagnostic.count);
  text += diagnostic.rule.empty() ? "\n" : fmt::format(" [{}]\n", diagnostic.rule);
  if (place && !place->lines.empty()) text += quote(place->lines.front());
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
