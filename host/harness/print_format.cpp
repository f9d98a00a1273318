#include "harness/print_format.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <array>
#include <bit>
#include <cstdio>

#include "target/input_error.h"

namespace gcnkit {
namespace {

// Only what this matches reaches snprintf. The groups are the layout, the length and the conversion.
const llvm::Regex kConversion("^(%[-+ #0]*[0-9]{0,3}(\\.[0-9]{0,3})?)(hh|h|ll|l)?([diuoxXcpfFeEgGaA])");

template <class T>
std::string print(const std::string& specification, T value) {
  std::array<char, 1400> text{};  // 999 decimals of the largest double
  const int length = std::snprintf(text.data(), text.size(), specification.c_str(), value);
  return {text.data(), static_cast<std::size_t>(length)};
}

std::string convert(const std::string& layout, const std::string& length, char conversion,
                    std::uint64_t bits) {
  const auto low = static_cast<std::uint32_t>(bits);
  const bool wide = length.starts_with('l');
  if (conversion == 'p') return print(layout + 'p', reinterpret_cast<void*>(bits));
  if (conversion == 'c') return print(layout + 'c', low);
  if (std::string_view("diuoxX").find(conversion) != std::string_view::npos) {
    return wide ? print(layout + "ll" + conversion, static_cast<unsigned long long>(bits))
                : print(layout + length + conversion, low);
  }
  if (wide) return print(layout + conversion, std::bit_cast<double>(bits));
  if (length.empty()) return print(layout + conversion, double{std::bit_cast<float>(low)});
  return print(layout + conversion,
               static_cast<double>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(low))));
}

}  // namespace

std::string formatWords(std::string_view format, std::span<const std::uint32_t> words) {
  std::string text;
  std::size_t used = 0;
  const auto next = [&] { return ++used <= words.size() ? std::uint64_t{words[used - 1]} : 0; };
  for (llvm::StringRef rest = format; !rest.empty();) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (rest.consume_front("%%")) {
      text += '%';
    } else if (rest.front() != '%') {
      text += rest.front();
      rest = rest.drop_front();
    } else if (kConversion.match(rest, &parts)) {
      std::uint64_t bits = next();
      if (parts[3].starts_with("l") || parts[4] == "p") bits |= next() << 32;
      text += convert(parts[1].str(), parts[3].str(), parts[4].front(), bits);
      rest = rest.drop_front(parts[0].size());
    } else {
      throw InputError("the format has a conversion that kernels cannot print: " +
                       rest.take_until([](char c) { return c <= ' '; }).str());
    }
  }
  if (used != words.size()) {
    throw InputError("the format takes " + std::to_string(used) + " 32-bit values, and is given " +
                     std::to_string(words.size()));
  }
  return text;
}

}  // namespace gcnkit
