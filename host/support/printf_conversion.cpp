#include "support/printf_conversion.h"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "support/counts.h"

namespace gcnkit {
namespace {

constexpr int kWidestField = 1 << 16;

// Removes and returns the longest run of these characters, up to `most`.
std::string_view takeRun(std::string_view& text, std::string_view characters, std::size_t most = SIZE_MAX) {
  const std::string_view run = text.substr(0, std::min(text.find_first_not_of(characters), most));
  text.remove_prefix(run.size());
  return run;
}

// A width or a precision. 0 if there is none.
int takeSize(std::string_view& text, const std::function<int()>& star) {
  if (!takeRun(text, "*", 1).empty()) return std::clamp(star(), -kWidestField, kWidestField);
  const std::string_view digits = takeRun(text, "0123456789");
  return digits.empty() ? 0 : static_cast<int>(readCount(digits, kWidestField).value_or(kWidestField));
}

std::string print(const PrintfConversion& conversion, std::string_view length, auto value) {
  const std::string format = ('%' + conversion.flags + "*.*").append(length) + conversion.letter;
  const auto into = [&](char* text, std::size_t room) {
    return std::snprintf(text, room, format.c_str(), conversion.width, conversion.precision, value);
  };
  std::string text(std::max(into(nullptr, 0), 0), ' ');
  into(text.data(), text.size() + 1);
  return text;
}

}  // namespace

std::optional<PrintfConversion> PrintfConversion::take(std::string_view& format,
                                                       const std::function<int()>& star) {
  PrintfConversion conversion{.flags = std::string(takeRun(format, "-+ #0"))};
  conversion.width = takeSize(format, star);
  if (!takeRun(format, ".", 1).empty()) conversion.precision = takeSize(format, star);
  conversion.length = takeRun(format, "hljztL", 2);
  const std::string_view letter = takeRun(format, "diouxXcfFeEgGaAspn", 1);
  if (letter.empty()) return std::nullopt;
  conversion.letter = letter.front();
  return conversion;
}

std::string PrintfConversion::ofNumber(std::uint64_t bits) const {
  if (letter == 'n' || letter == 's') return "";
  if (letter == 'p') return print(*this, "", reinterpret_cast<void*>(bits));
  if (letter == 'c') return print(*this, "", static_cast<int>(bits));
  if (isFloat()) return print(*this, "", std::bit_cast<double>(bits));
  if (length.empty() || length == "h" || length == "hh") return print(*this, length, static_cast<int>(bits));
  return print(*this, "ll", static_cast<long long>(bits));
}

std::string PrintfConversion::ofString(const std::string& text) const {
  return print(*this, "", text.c_str());
}

std::string expandFormat(std::string_view format,
                         const std::function<std::optional<std::string>(std::string_view&)>& convert) {
  std::string text;
  for (std::size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
    text += format.substr(0, percent);
    format.remove_prefix(percent + 1);
    const std::optional<std::string> converted = takeRun(format, "%", 1).empty() ? convert(format) : "%";
    if (!converted) return text;
    text += *converted;
  }
  return text.append(format);
}

}  // namespace gcnkit
