#include "hip/services/printf_format.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "support/printf_conversion.h"

namespace gcnkit::hip {
namespace {

std::optional<std::string> convert(std::string_view& format, PrintfArguments& arguments) {
  const auto conversion =
      PrintfConversion::take(format, [&] { return static_cast<int>(arguments.number().value_or(0)); });
  if (!conversion) return std::nullopt;
  if (conversion->letter == 's') {
    const auto string = arguments.string();
    return string ? std::optional(conversion->ofString(*string)) : std::nullopt;
  }
  const auto bits = arguments.number();
  return bits ? std::optional(conversion->ofNumber(*bits)) : std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> PrintfArguments::number() {
  std::uint64_t value = 0;
  if (rest_.size() < sizeof value) return std::nullopt;
  std::memcpy(&value, rest_.data(), sizeof value);
  rest_.remove_prefix(sizeof value);
  return value;
}

std::optional<std::string> PrintfArguments::string() {
  if (rest_.empty()) return std::nullopt;
  std::string text(rest_.substr(0, rest_.find('\0')));
  rest_.remove_prefix(std::min((text.size() / 8 + 1) * 8, rest_.size()));
  return text;
}

int printMessage(bool toStandardError, std::string_view format, PrintfArguments arguments) {
  const std::string text =
      expandFormat(format, [&](std::string_view& rest) { return convert(rest, arguments); });
  // In one piece, so that the messages of several threads do not mix.
  return static_cast<int>(std::fwrite(text.data(), 1, text.size(), toStandardError ? stderr : stdout));
}

}  // namespace gcnkit::hip
