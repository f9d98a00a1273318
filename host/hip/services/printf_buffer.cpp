#include "hip/services/printf_buffer.h"

#include <fmt/core.h>

#include <charconv>
#include <cstring>
#include <map>
#include <utility>

#include "hip/services/printf_format.h"

namespace gcnkit::hip {
namespace {

struct Header {
  std::uint32_t used;
  std::uint32_t capacity;
};
constexpr Header kEmpty{0, PrintfBuffer::kBytes - sizeof(Header)};

// A record starts with a word that holds its length above these flags.
constexpr std::uint32_t kToStandardError = 1;
constexpr std::uint32_t kFormatIsHashed = 2;
constexpr unsigned kLengthShift = 2;

// The metadata spells each as 0:0:HASH,FORMAT.
std::map<std::uint64_t, std::string> formatsByHash(const CodeObject& object) {
  constexpr std::string_view kPrefix = "0:0:";
  std::map<std::uint64_t, std::string> formats;
  for (const std::string& entry : object.printfFormats()) {
    if (!entry.starts_with(kPrefix)) continue;
    std::uint64_t hash = 0;
    const char* comma =
        std::from_chars(entry.data() + kPrefix.size(), std::to_address(entry.end()), hash, 16).ptr;
    if (*comma == ',') formats.emplace(hash, comma + 1);
  }
  return formats;
}

}  // namespace

PrintfBuffer::PrintfBuffer(emu::Memory& memory) : memory_(memory, kBytes) { *memory_.as<Header>() = kEmpty; }

std::string PrintfBuffer::flush(const CodeObject& object) {
  constexpr const char* kUnreadable =
      "its printf buffer holds a record that is not of HIP's kind, so the rest is lost";
  const std::uint32_t used = std::exchange(*memory_.as<Header>(), kEmpty).used;
  if (used == 0) return {};
  if (used > kEmpty.capacity) return kUnreadable;
  const auto formats = formatsByHash(object);
  std::size_t longest = 0;
  for (std::string_view rest(memory_.as<char>(sizeof(Header)), used); !rest.empty();) {
    std::uint32_t control = 0;
    std::memcpy(&control, rest.data(), std::min(sizeof control, rest.size()));
    const std::size_t length = control >> kLengthShift;
    if (length <= sizeof control || length > rest.size()) return kUnreadable;
    PrintfArguments arguments(rest.substr(sizeof control, length - sizeof control));
    std::optional<std::string> format;
    if ((control & kFormatIsHashed) == 0) {
      format = arguments.string();
    } else if (const auto found = formats.find(arguments.number().value_or(0)); found != formats.end()) {
      format = found->second;
    }
    if (!format) return kUnreadable;
    printMessage((control & kToStandardError) != 0, *format, arguments);
    rest.remove_prefix(length);
    longest = std::max(longest, length);
  }
  // A kernel drops a message that does not fit, and leaves no trace of it.
  if (kEmpty.capacity - used >= longest) return {};
  return fmt::format("its printf buffer of {} MiB is full, so messages may be missing", kBytes >> 20);
}

}  // namespace gcnkit::hip
