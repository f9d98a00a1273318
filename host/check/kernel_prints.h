#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/diagnostic.h"
#include "object/code_object.h"

// The host's side of the printf and assert macros. macros/print.inc describes their buffers.
namespace gcnkit {

inline constexpr const char* kPrintedBuffer = "gcnkit_printed";
inline constexpr const char* kFailedBuffer = "gcnkit_failed";

struct PrintRecord {
  std::uint32_t site;  // in a buffer's first record, how many were asked for
  std::array<std::uint32_t, 7> values;
};

struct PrintRecords {
  std::vector<PrintRecord> kept;
  std::uint32_t asked = 0;  // with those that did not fit
};

struct KernelPrints {
  std::string text;
  // The first few assertions that failed, and any statement that cannot be formatted.
  std::vector<Diagnostic> errors;
};

KernelPrints formatPrints(const CodeObject& object, const PrintRecords& printed, const PrintRecords& failed);

// printf, with the arguments given as a kernel's 32-bit words. Throws InputError if the format is not
// understood or takes another number of words.
std::string formatWords(std::string_view format, std::span<const std::uint32_t> words);

}  // namespace gcnkit
