#pragma once

#include <llvm/Support/JSON.h>

#include <string>

namespace gcnkit::cli {

// JSON is UTF-8, and a name or a path may be anything.
inline llvm::json::Value jsonText(const std::string& text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

}  // namespace gcnkit::cli
