#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "check/diagnostic.h"
#include "check/json_text.h"

namespace gcnkit {
namespace {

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
                          [&] { json.object([&] { json.attribute("name", jsonText(describe(place))); }); });
      return;
    }
    json.attributeObject("physicalLocation", [&] {
      json.attributeObject("artifactLocation",
                           [&] { json.attribute("uri", uriOf(ownLines(place)[depth].file)); });
      json.attributeObject("region", [&] { json.attribute("startLine", ownLines(place)[depth].line); });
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
    for (std::size_t depth = 1; depth < ownLines(place).size(); ++depth) {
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

}  // namespace gcnkit
