#include "harness/npy.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <utility>

#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

constexpr llvm::StringRef kMagic = "\x93NUMPY";
constexpr std::size_t kMostAxes = 64;  // as in NumPy
constexpr std::size_t kMostMebibytes = 16 << 10;
constexpr std::size_t kMostHeaderBytes = 1 << 16;

// Removes the header from the front of `file`, and returns its text: a Python dictionary.
llvm::StringRef takeHeader(llvm::StringRef& file) {
  if (file.starts_with("PK"))
    throw InputError("this is a .npz archive; save one of its arrays with numpy.save");
  if (!file.consume_front(kMagic) || file.size() < 6) throw InputError("this is not a .npy file");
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
  if (!llvm::Regex("^([<>|=][iub]1|[<>=][iuf][248])$").match(text))
    throw InputError("the elements are '" + text.str() + "', not integers or floats");
  using enum ValueType::Kind;
  return {text[1] == 'f'   ? Float
          : text[1] == 'i' ? Signed
                           : Unsigned,
          static_cast<std::size_t>(text[2] - '0')};
}

std::vector<std::size_t> parseShape(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> extents;
  text.rtrim(", ").split(extents, ',', -1, false);
  if (extents.size() > kMostAxes) throw InputError(fmt::format("the shape has over {} axes", kMostAxes));
  std::vector<std::size_t> shape;
  for (const llvm::StringRef extent : extents) {
    if (extent.trim().rtrim('L').getAsInteger(10, shape.emplace_back()))  // Python 2 wrote 3L
      throw InputError("'" + extent.trim().str() + "' in the shape is not a size");
  }
  return shape;
}

void makeLastAxisContiguous(NpyArray& array) {
  std::vector<std::size_t> extents = array.shape;
  std::erase(extents, 1);
  if (extents.size() < 2 || array.bytes.empty()) return;
  std::vector<std::size_t> strides;
  strides.reserve(extents.size());
  for (std::size_t stride = array.count(); const std::size_t extent : extents)
    strides.push_back(stride /= extent);

  std::vector<std::byte> moved(array.bytes.size());
  std::vector<std::size_t> position(extents.size());
  for (std::size_t from = 0, to = 0; from < array.count(); ++from) {
    std::memcpy(&moved[to * array.type.bytes], array.at(from), array.type.bytes);
    for (std::size_t axis = 0; axis < extents.size(); ++axis) {
      to += strides[axis];
      if (++position[axis] < extents[axis]) break;
      to -= strides[axis] * std::exchange(position[axis], 0);
    }
  }
  array.bytes = std::move(moved);
}

// Turns array.bytes from the whole file into its elements.
void parse(NpyArray& array) {
  llvm::StringRef data = asText(array.bytes);
  const llvm::StringRef header = takeHeader(data);
  const llvm::StringRef type = field(header, "descr", R"(['"]([^'"]*))");
  const bool bigEndian = type.starts_with(">");
  array.type = parseType(type);
  array.shape = parseShape(field(header, "shape", R"(\(([^)]*)\))"));
  const bool fortranOrder = field(header, "fortran_order", "(True|False)") == "True";
  std::size_t bytes = array.type.bytes;
  for (const std::size_t extent : array.shape) bytes = llvm::SaturatingMultiply(bytes, extent);
  if (bytes != data.size())
    throw InputError(
        fmt::format("the shape needs {} bytes of data, and the file has {}", bytes, data.size()));

  array.bytes.erase(array.bytes.begin(), array.bytes.end() - static_cast<std::ptrdiff_t>(bytes));
  for (std::size_t at = 0; bigEndian && at < bytes; at += array.type.bytes)
    std::reverse(array.bytes.data() + at, array.bytes.data() + at + array.type.bytes);
  if (fortranOrder) makeLastAxisContiguous(array);
}

}  // namespace

void NpyArray::requireType(ValueType wanted) const {
  if (type.kind != wanted.kind || type.bytes != wanted.bytes)
    throw InputError(fmt::format("{}: the elements are {}, not {}", name, type.name(), wanted.name()));
}

NpyArray readNpy(const std::filesystem::path& file) { return parseNpy(readFile(file, kMostMebibytes), file); }

NpyArray parseNpy(std::vector<std::byte> file, std::string name) {
  NpyArray array{.name = std::move(name), .type = {}, .shape = {}, .bytes = std::move(file)};
  try {
    parse(array);
  } catch (const InputError& error) {
    throw InputError(array.name + ": " + error.what());
  }
  return array;
}

std::string formatNpy(const NpyArray& array) {
  using enum ValueType::Kind;
  const char kind = array.type.kind == Float ? 'f' : array.type.kind == Signed ? 'i' : 'u';
  std::string shape;
  for (const std::size_t extent : array.shape)
    shape += fmt::format("{}{}", shape.empty() ? "" : ", ", extent);
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   array.type.bytes == 1 ? '|' : '<', kind, array.type.bytes, shape,
                                   array.shape.size() == 1 ? "," : "");
  constexpr std::size_t kPrefixBytes = 10;  // the magic, the version and the length
  header.resize(llvm::alignTo(kPrefixBytes + header.size() + 1, 64) - kPrefixBytes - 1, ' ');
  header += '\n';
  std::string file =
      kMagic.str() +
      std::string{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)} + header;
  return file.append(asText(array.bytes));
}

}  // namespace gcnkit
