#include "harness/npy.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

#include "object/read_file.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

constexpr std::size_t kMostMebibytes = 16 << 10;
constexpr std::size_t kMostHeaderBytes = 1 << 16;

// Removes the header from the front of `file`, and returns its text: a Python dictionary.
llvm::StringRef takeHeader(llvm::StringRef& file) {
  if (!file.consume_front("\x93NUMPY") || file.size() < 6) throw InputError("this is not a .npy file");
  const int version = static_cast<unsigned char>(file[0]);
  if (version < 1 || version > 3) throw InputError(fmt::format("version {} of .npy is not known", version));
  const std::size_t length = version == 1 ? llvm::support::endian::read16le(file.data() + 2)
                                          : llvm::support::endian::read32le(file.data() + 2);
  file = file.drop_front(version == 1 ? 4 : 6);
  if (length > file.size() || length > kMostHeaderBytes)
    throw InputError("the header is cut short or too long");
  const llvm::StringRef header = file.take_front(length);
  file = file.drop_front(length);
  return header;
}

// The first group of `pattern`, which matches the key's value.
llvm::StringRef field(llvm::StringRef header, const char* key, const char* pattern) {
  llvm::SmallVector<llvm::StringRef> groups;
  if (!llvm::Regex(fmt::format(R"(['"]{}['"] *: *{})", key, pattern)).match(header, &groups))
    throw InputError(fmt::format("the header has no '{}' that describes a plain array", key));
  return groups[1];
}

ValueType parseType(llvm::StringRef text) {
  if (!llvm::Regex("^([<>|=][iub]1|[<=][iuf][248])$").match(text))
    throw InputError("the elements are '" + text.str() + "', not little-endian integers or floats");
  using enum ValueType::Kind;
  return {text[1] == 'f'   ? Float
          : text[1] == 'i' ? Signed
                           : Unsigned,
          static_cast<std::size_t>(text[2] - '0')};
}

// Sets the type and shape, and returns the size of the data, which ends the file.
std::size_t parse(llvm::StringRef file, NpyArray& array) {
  const llvm::StringRef header = takeHeader(file);
  array.type = parseType(field(header, "descr", R"(['"]([^'"]*))"));
  llvm::SmallVector<llvm::StringRef> extents;
  field(header, "shape", R"(\(([^)]*)\))").rtrim(", ").split(extents, ',', -1, false);
  std::size_t bytes = array.type.bytes;
  for (const llvm::StringRef extent : extents) {
    if (extent.trim().getAsInteger(10, array.shape.emplace_back()))
      throw InputError("'" + extent.trim().str() + "' in the shape is not a size");
    bytes = llvm::SaturatingMultiply(bytes, array.shape.back());
  }
  if (field(header, "fortran_order", "(True|False)") == "True" && extents.size() > 1)
    throw InputError("the array is in Fortran order; save numpy.ascontiguousarray of it");
  if (bytes != file.size())
    throw InputError(
        fmt::format("the shape needs {} bytes of data, and the file has {}", bytes, file.size()));
  return bytes;
}

}  // namespace

void NpyArray::requireType(ValueType wanted) const {
  if (type.kind != wanted.kind || type.bytes != wanted.bytes)
    throw InputError(fmt::format("{}: the elements are {}, not {}", name, type.name(), wanted.name()));
}

NpyArray readNpy(const std::filesystem::path& file) {
  NpyArray array{.name = file.string(), .type = {}, .shape = {}, .bytes = readFile(file, kMostMebibytes)};
  try {
    const auto dataBytes = static_cast<std::ptrdiff_t>(parse(asText(array.bytes), array));
    array.bytes.erase(array.bytes.begin(), array.bytes.end() - dataBytes);
  } catch (const InputError& error) {
    throw InputError(array.name + ": " + error.what());
  }
  return array;
}

}  // namespace gcnkit
