#include "check/kernel_prints.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "support/files.h"
#include "support/printf_conversion.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

constexpr std::size_t kFailuresShown = 5;
constexpr int kWidestField = 999;

PrintfConversion takeConversion(std::string_view& format) {
  const std::string_view word = format.substr(0, format.find_first_of(" \t\n"));
  const auto found = PrintfConversion::take(format, [] { return kWidestField + 1; });
  if (!found || found->letter == 's' || found->letter == 'n' ||
      std::max(found->width, found->precision) > kWidestField ||
      std::ranges::count(std::array{"", "h", "hh", "l", "ll"}, found->length) == 0)
    throw InputError(fmt::format("the format has a conversion that kernels cannot print: %{}", word));
  return *found;
}

double widen(std::uint32_t bits, bool isHalf) {
  return isHalf ? static_cast<double>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits)))
                : std::bit_cast<float>(bits);
}

// The printf and assert statements of a code object.
class Sites {
 public:
  explicit Sites(const CodeObject& object)
      : object_(object),
        table_(object.findVariable("gcnkit_print_sites").value_or(Variable{})),
        image_(object.imageSize()) {
    object.load(image_);
  }

  // Throws InputError.
  std::string text(const PrintRecord& record) const {
    const std::optional<Header> site = header(record);
    if (!site) throw InputError("the kernel overwrote its print buffer");
    const std::string_view format = table().substr(record.site + sizeof(Header));
    return formatWords(format.substr(0, format.find('\0')), std::span(record.values).first(site->values));
  }

  // That of the statement, and not of the macros that it expands to.
  std::optional<SourcePlace> placeOf(const PrintRecord& record) const {
    const std::optional<Header> site = header(record);
    if (!site) return std::nullopt;
    SourcePlace place = object_.place(table_.address + record.site + site->distanceToCode);
    const auto outermost = std::find_if(place.lines.rbegin(), place.lines.rend(), [](const SourceLine& line) {
      return line.file.ends_with("print.inc");
    });
    if (outermost != place.lines.rbegin()) place.lines.erase(place.lines.begin(), outermost.base());
    return place;
  }

 private:
  struct Header {
    std::int32_t distanceToCode;
    std::uint32_t values;
  };

  std::string_view table() const { return asText(image_).substr(table_.address, table_.size); }

  std::optional<Header> header(const PrintRecord& record) const {
    Header site{};
    if (record.site + sizeof site >= table().size()) return std::nullopt;
    std::memcpy(&site, table().data() + record.site, sizeof site);
    return site.values <= record.values.size() ? std::optional(site) : std::nullopt;
  }

  const CodeObject& object_;
  Variable table_;
  std::vector<std::byte> image_;
};

}  // namespace

std::string formatWords(std::string_view format, std::span<const std::uint32_t> words) {
  std::size_t used = 0;
  const auto next = [&] { return ++used <= words.size() ? std::uint64_t{words[used - 1]} : 0; };
  std::string text = expandFormat(format, [&](std::string_view& rest) {
    const PrintfConversion conversion = takeConversion(rest);
    std::uint64_t bits = next();
    if (conversion.length.starts_with('l') || conversion.letter == 'p') {
      bits |= next() << 32;
    } else if (conversion.isFloat()) {
      bits = std::bit_cast<std::uint64_t>(widen(bits, !conversion.length.empty()));
    }
    return conversion.ofNumber(bits);
  });
  if (used != words.size())
    throw InputError(fmt::format("the format takes {} 32-bit values, and is given {}", used, words.size()));
  return text;
}

KernelPrints formatPrints(const CodeObject& object, const PrintRecords& printed, const PrintRecords& failed) {
  KernelPrints prints;
  if (printed.asked == 0 && failed.asked == 0) return prints;
  const Sites sites(object);
  std::set<std::pair<std::uint32_t, std::string>> reported;
  const auto report = [&](const PrintRecord& record, const char* rule, const std::string& message) {
    if (reported.size() < kFailuresShown && reported.emplace(record.site, message).second)
      prints.errors.push_back({.rule = rule, .place = sites.placeOf(record), .message = message});
  };
  const auto textOf = [&](const PrintRecord& record) -> std::string {
    try {
      return sites.text(record);
    } catch (const InputError& error) {
      report(record, "printf", error.what());
      return "";
    }
  };
  for (const PrintRecord& record :
       std::span(failed.kept).first(std::min(kFailuresShown, failed.kept.size()))) {
    const std::string text = textOf(record);
    report(record, "assert", text.empty() ? "the assertion does not hold" : text);
  }
  for (const PrintRecord& record : printed.kept) prints.text += textOf(record);
  if (const std::size_t dropped = printed.asked - printed.kept.size(); dropped != 0)
    prints.text += fmt::format("[{} more prints did not fit; raise gcnkit_print_records]\n", dropped);
  return prints;
}

}  // namespace gcnkit
