#include "cli/launch/arguments.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "cli/launch/generate.h"
#include "harness/signature.h"
#include "support/counts.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using llvm::StringRef;

// NAME+5 and FILE.npy+5 point five elements in.
std::pair<StringRef, StringRef> splitOffset(StringRef text) {
  const auto [base, offset] = text.rsplit('+');
  if (!offset.empty() && llvm::all_of(offset, llvm::isDigit)) return {base, offset};
  return {text, "0"};
}

// The type of a number for which the metadata gives only a size.
std::optional<ValueType> typeOfLiteral(StringRef text, std::size_t bytes) {
  using enum ValueType::Kind;
  if (!std::has_single_bit(bytes) || bytes > 8 || text.contains(',')) return std::nullopt;
  const bool hex = text.starts_with_insensitive("0x");
  if (text.find_first_of(hex ? "pP" : ".eEnN") == StringRef::npos)
    return ValueType{text.starts_with("-") ? Signed : Unsigned, bytes};
  return bytes == 1 ? std::nullopt : std::optional(ValueType{Float, bytes});
}

class Reader {
 public:
  Reader(const Kernel& kernel, std::uint64_t seed)
      : kernel_(kernel),
        declared_(explicitArguments(kernel)),
        seed_(seed),
        texts_(declared_.size()),
        values_(declared_.size()) {}

  std::vector<ArgumentValue> read(const std::vector<std::string>& words) {
    for (const std::string& word : words) assign(word);
    std::vector<std::string> missing;
    for (std::size_t index = 0; index < declared_.size(); ++index) {
      if (texts_[index].empty()) missing.push_back(declared_[index].name);
    }
    if (!missing.empty())
      throw InputError(fmt::format("{} is given no {}", signatureOf(kernel_), llvm::join(missing, ", ")));
    forEach(&Reader::readValue);
    forEach(&Reader::followPointer);
    return std::move(values_);
  }

 private:
  std::optional<std::size_t> indexOf(std::string_view name) const {
    const auto found = std::ranges::find(declared_, name, &KernelArgument::name);
    return found == declared_.end() ? std::nullopt : std::optional(found - declared_.begin());
  }

  void assign(const std::string& word) {
    const auto [name, text] = splitAssignment(word, "an argument is NAME=VALUE");
    const std::optional<std::size_t> index = indexOf(name);
    if (!index) throw InputError(fmt::format("{} has no argument '{}'", signatureOf(kernel_), name));
    if (!texts_[*index].empty()) throw InputError(fmt::format("{} is given twice", name));
    texts_[*index] = text;
  }

  void forEach(void (Reader::*step)(std::size_t)) {
    for (std::size_t index = 0; index < declared_.size(); ++index) {
      try {
        (this->*step)(index);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}={}: {}", declared_[index].name, texts_[index].str(), error.what()));
      }
    }
  }

  void readValue(std::size_t index) {
    const KernelArgument& declared = declared_[index];
    ArgumentValue& value = values_[index];
    value.name = declared.name;
    value.pointer = declared.kind == "global_buffer";
    const StringRef text = texts_[index];
    const StringRef base = value.pointer ? splitOffset(text).first : text;
    if (value.pointer && (text == "null" || indexOf(base))) return;

    value.array =
        base.ends_with_insensitive(".npy") ? readArray(base.str()) : makeArray(declared, text, value.pointer);
    if (!suits(value.array.type, declared)) {
      throw InputError(fmt::format("the kernel takes {}, and these are of type {}", describe(declared),
                                   value.array.type.name()));
    }
    if (value.pointer) {
      value.owner = index;
      room_ -= std::min(room_, value.array.bytes.size());
    } else if (value.array.bytes.size() != declared.size) {
      throw InputError(
          fmt::format("the kernel takes {} bytes, and this is {}", declared.size, value.array.bytes.size()));
    }
  }

  NpyArray readArray(const std::filesystem::path& file) const {
    if (std::error_code missing; std::filesystem::file_size(file, missing) > room_ && !missing)
      throw InputError(fmt::format("it is larger than the {} bytes that there is room for", room_));
    return readNpy(file);
  }

  NpyArray makeArray(const KernelArgument& declared, StringRef text, bool pointer) const {
    std::optional<ValueType> type = ValueType::named(text.split(':').first);
    if (type) text = text.split(':').second;
    if (!type) type = elementType(declared);
    if (!type && !pointer) type = typeOfLiteral(text, declared.size);
    if (!type) {
      throw InputError(fmt::format("the metadata gives no type of number, so put one first, as in {}=uint:{}",
                                   declared.name, text.str()));
    }
    // One number is far more likely to be a size than the whole of a buffer.
    if (pointer && !text.contains(':') && !text.contains(',')) {
      throw InputError(
          "a pointer takes FILE.npy, a recipe such as zeros:100, a list such as 1,2,3, another pointer's "
          "name, or null");
    }
    return generate(text, *type, seed_ ^ llvm::xxh3_64bits(declared.name), room_);
  }

  void followPointer(std::size_t index) {
    if (!values_[index].pointer || texts_[index] == "null") return;
    std::size_t at = index;
    std::size_t offset = 0;
    for (std::size_t steps = 0;; ++steps) {
      const auto [base, further] = splitOffset(texts_[at]);
      const std::optional<std::size_t> next = indexOf(base);
      if (next || base.ends_with_insensitive(".npy"))
        offset += parseCount(further, 0, mostBufferBytes(), "an offset");
      if (values_[at].owner == at) break;
      if (!next || !values_[*next].pointer || steps == values_.size())
        throw InputError("it does not lead to a buffer");
      at = *next;
    }
    const NpyArray& array = values_[at].array;
    if (offset > array.count())
      throw InputError(fmt::format("it points to element {} of {}", offset, array.count()));
    values_[index].owner = at;
    values_[index].firstElement = offset;
  }

  const Kernel& kernel_;
  std::vector<KernelArgument> declared_;
  std::uint64_t seed_;
  std::vector<StringRef> texts_;
  std::vector<ArgumentValue> values_;
  std::size_t room_ = mostBufferBytes();
};

}  // namespace

std::vector<ArgumentValue> parseArguments(const Kernel& kernel, const std::vector<std::string>& words,
                                          std::uint64_t seed) {
  return Reader(kernel, seed).read(words);
}

std::pair<std::string_view, std::string_view> splitAssignment(std::string_view word, std::string_view form) {
  const auto [name, value] = StringRef(word).split('=');
  if (name.empty() || value.empty()) throw InputError(fmt::format("{}, not '{}'", form, word));
  return {name, value};
}

// The host holds what goes in, the emulator's copy, what comes out, and what came out on the first target.
std::size_t mostBufferBytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 4; }

}  // namespace gcnkit::cli
