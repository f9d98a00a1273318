#pragma once

#include <llvm/Support/JSON.h>

#include <string>

#include "object/source_place.h"

namespace gcnkit {

// JSON is UTF-8, and a name or a path may be anything.
inline llvm::json::Value jsonText(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

// As the attribute "place".
void writePlace(llvm::json::OStream& json, const SourcePlace& place);

}  // namespace gcnkit
