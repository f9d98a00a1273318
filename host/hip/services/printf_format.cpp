#include "hip/services/printf_format.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <cstring>

namespace gcnkit::hip {
namespace {

constexpr int kWidestField = 1 << 16;

// Removes and returns the longest run of these characters, up to `most`.
std::string_view take(std::string_view& text, std::string_view characters, std::size_t most) {
  const std::string_view run = text.substr(0, std::min(text.find_first_not_of(characters), most));
  text.remove_prefix(run.size());
  return run;
}

// A width or a precision. 0 if there is none.
int takeSize(std::string_view& text, PrintfArguments& arguments) {
  int size = 0;
  if (take(text, "*", 1).empty()) {
    const std::string_view digits = take(text, "0123456789", text.size());
    if (std::from_chars(digits.begin(), digits.end(), size).ec == std::errc::result_out_of_range)
      size = kWidestField;
  } else {
    size = static_cast<int>(arguments.number().value_or(0));
  }
  return std::clamp(size, -kWidestField, kWidestField);
}

// The specification is rebuilt from checked parts, since a kernel may have written anything.
std::optional<std::string> convert(std::string_view& format, PrintfArguments& arguments) {
  const std::string flags(take(format, "-+ #0", format.size()));
  const int width = takeSize(format, arguments);
  const int precision = take(format, ".", 1).empty() ? -1 : takeSize(format, arguments);
  const std::string_view length = take(format, "hljztL", 2);
  const std::string_view conversion = take(format, "diouxXcfFeEgGaAspn", 1);
  if (conversion.empty()) return std::nullopt;

  const auto print = [&](std::string_view size, auto value) {
    const std::string specification = ('%' + flags + "*.*").append(size).append(conversion);
    std::string text(std::max(std::snprintf(nullptr, 0, specification.c_str(), width, precision, value), 0),
                     ' ');
    std::snprintf(text.data(), text.size() + 1, specification.c_str(), width, precision, value);
    return text;
  };
  if (conversion == "s") {
    const auto string = arguments.string();
    return string ? std::optional(print("", string->c_str())) : std::nullopt;
  }
  const auto bits = arguments.number();
  if (!bits) return std::nullopt;
  if (conversion == "n") return "";
  if (conversion == "p") return print("", reinterpret_cast<void*>(*bits));
  if (conversion == "c") return print("", static_cast<int>(*bits));
  if (conversion.find_first_of("diouxX") != 0) return print("", std::bit_cast<double>(*bits));
  if (length.empty() || length == "h" || length == "hh") return print(length, static_cast<int>(*bits));
  return print("ll", static_cast<long long>(*bits));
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
  std::string text;
  for (;;) {
    const std::size_t percent = format.find('%');
    text += format.substr(0, percent);
    if (percent == std::string_view::npos) break;
    format.remove_prefix(percent + 1);
    const auto converted = take(format, "%", 1).empty() ? convert(format, arguments) : "%";
    if (!converted) break;
    text += *converted;
  }
  // In one piece, so that the messages of several threads do not mix.
  return static_cast<int>(std::fwrite(text.data(), 1, text.size(), toStandardError ? stderr : stdout));
}

}  // namespace gcnkit::hip
