#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fuzz/parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const parser = std::getenv("PARSER");
  if (parser != nullptr && gcnkit::tryParser(parser, {reinterpret_cast<const char*>(data), size})) return 0;
  std::fputs("set PARSER to one of the names in parsers.cpp\n", stderr);
  std::_Exit(2);
}
