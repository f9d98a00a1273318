#pragma once

#include <llvm/Support/JSON.h>

#include <string>

#include "object/source_place.h"

namespace gcnkit {

// JSON is UTF-8, and a name or a path may be anything.
inline llvm::json::Value jsonText(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

inline llvm::json::Value jsonTextOrNull(llvm::StringRef text) {
  return text.empty() ? nullptr : jsonText(text);
}

// What `write(json)` writes, and a newline. With no indent it is one line.
std::string jsonOf(const auto& write, unsigned indent = 0) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::json::OStream json(stream, indent);
  write(json);
  return text + '\n';
}

// One object on one line, with the attributes that `write(json)` writes.
std::string jsonLine(const auto& write) {
  return jsonOf([&](llvm::json::OStream& json) { json.object([&] { write(json); }); });
}

// As the attribute "place".
void writePlace(llvm::json::OStream& json, const SourcePlace& place);

}  // namespace gcnkit
