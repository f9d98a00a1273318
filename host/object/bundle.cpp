#include "object/bundle.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/Endian.h>

#include <cstring>
#include <utility>

#include "object/elf_file.h"
#include "support/files.h"
#include "support/readable.h"
#include "target/generic.h"
#include "target/input_error.h"

// The formats are those of clang's ClangOffloadBundler.rst.
namespace gcnkit {
namespace {

using llvm::StringRef;

constexpr StringRef kPlainMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr StringRef kCompressedMagic = "CCOB";
constexpr const char* kCutShort = "the offload bundle is cut short";

std::span<const std::byte> asBytes(StringRef text) {
  return std::as_bytes(std::span(text.data(), text.size()));
}

void require(llvm::Error error, const char* what) {
  if (error) throw InputError(std::string(what) + ": " + llvm::toString(std::move(error)));
}

// Calls `visit(id, offset, size)` for each entry, and returns the length of the bundle. `bytesAt(offset,
// size)` gives that part of the header, or throws.
std::uint64_t readEntries(const auto& bytesAt, const auto& visit) {
  std::uint64_t position = kPlainMagic.size();
  const auto take = [&](std::uint64_t size) {
    return bytesAt(std::exchange(position, position + size), size);
  };
  const auto number = [&] { return llvm::support::endian::read64le(take(sizeof(std::uint64_t)).data()); };
  std::uint64_t end = 0;
  for (std::uint64_t left = number(); left > 0; --left) {
    const std::uint64_t offset = number();
    const std::uint64_t size = number();
    visit(take(number()), offset, size);
    end = std::max(end, llvm::SaturatingAdd(offset, size));
  }
  return std::max(end, position);
}

// Each returns the length of the bundle.
std::size_t readPlain(StringRef bytes, const BundleVisitor& visit) {
  const auto bytesAt = [&](std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) throw InputError(kCutShort);
    return bytes.substr(offset, size);
  };
  return readEntries(bytesAt, [&](StringRef id, std::uint64_t offset, std::uint64_t size) {
    const StringRef entry = bytesAt(offset, size);
    if (size != 0 && id.contains("-amdgcn-")) visit(id.substr(id.find("gfx")), asBytes(entry));
  });
}

struct CompressedHeader {
  unsigned method = 0;
  std::optional<std::uint64_t> total;  // version 1 does not say
  std::uint64_t unpackedSize = 0;
  std::uint64_t size = 0;
};
constexpr std::size_t kLongestCompressedHeader = 32;

CompressedHeader readCompressedHeader(StringRef bytes) {
  const llvm::DataExtractor data(bytes, true, 8);
  llvm::DataExtractor::Cursor cursor(kCompressedMagic.size());
  const unsigned version = data.getU16(cursor);
  CompressedHeader header{.method = data.getU16(cursor)};
  const unsigned sizeBytes = version >= 3 ? 8 : 4;
  if (version >= 2) header.total = data.getUnsigned(cursor, sizeBytes);
  header.unpackedSize = data.getUnsigned(cursor, sizeBytes);
  data.getU64(cursor);  // a hash
  require(cursor.takeError(), "the compressed offload bundle is cut short");
  if (version > 3 || header.method > 1)
    throw InputError("the offload bundle is compressed in an unknown way");
  header.size = cursor.tell();
  return header;
}

std::size_t readCompressed(StringRef bytes, const BundleVisitor& visit) {
  const auto [method, statedTotal, unpackedSize, headerSize] = readCompressedHeader(bytes);
  const std::uint64_t total = statedTotal.value_or(bytes.size());
  if (total < headerSize || total > bytes.size())
    throw InputError("the compressed offload bundle is cut short");
  if (unpackedSize > kMaxCodeObjectBytes) throw InputError("the offload bundle unpacks to more than 4 GiB");
  constexpr std::uint64_t kBestRatio = 1 << 15;  // zstd's, for a block of one byte repeated
  if (unpackedSize / kBestRatio > total)
    throw InputError("the compressed offload bundle is damaged: its size is impossible");

  const auto format = method == 0 ? llvm::compression::Format::Zlib : llvm::compression::Format::Zstd;
  if (const char* reason = llvm::compression::getReasonIfUnsupported(format)) throw InputError(reason);
  llvm::SmallVector<std::uint8_t, 0> unpacked;
  require(llvm::compression::decompress(format, llvm::arrayRefFromStringRef(bytes.slice(headerSize, total)),
                                        unpacked, unpackedSize),
          "the compressed offload bundle is damaged");
  const StringRef plain = llvm::toStringRef(unpacked);
  if (!plain.starts_with(kPlainMagic)) throw InputError("the compressed offload bundle holds no bundle");
  readPlain(plain, visit);
  return total;
}

// Higher is better, and 0 if the code does not run on the device.
unsigned fitOf(std::string_view id, const TargetId& device) {
  const std::optional<TargetId> built = knownTargetId(id, device.target);
  if (!built || !built->runsOn(device)) return 0;
  return (id.find("-generic") == std::string_view::npos ? 3 : 1) + (built->xnack == true ? 0 : 1);
}

}  // namespace

std::optional<TargetId> knownTargetId(std::string_view id, const Target* preferred) try {
  const std::string_view name = id.substr(0, id.find(':'));
  const GenericTarget* generic = findGenericTarget(name);
  const Target* target = generic ? &generic->memberFor(preferred) : findTarget(name);
  if (target == nullptr) return std::nullopt;
  return TargetId::parse(std::string(target->name).append(id.substr(name.size())));
} catch (const InputError&) {
  return std::nullopt;  // it has a setting that gcnkit lacks
}

bool isBundle(std::span<const std::byte> bytes) {
  const StringRef text = asText(bytes);
  return text.starts_with(kPlainMagic) || text.starts_with(kCompressedMagic);
}

void forEachBundled(std::span<const std::byte> bundles, const BundleVisitor& visit) {
  // A linker pads between them with zeros.
  for (StringRef rest = asText(bundles); !(rest = rest.ltrim('\0')).empty();) {
    if (!isBundle(asBytes(rest))) throw InputError("there are bytes that are not part of any offload bundle");
    rest =
        rest.drop_front(rest.starts_with(kPlainMagic) ? readPlain(rest, visit) : readCompressed(rest, visit));
  }
}

std::optional<std::span<const std::byte>> bundleInMemory(const void* image) {
  const auto* start = static_cast<const char*>(image);
  const auto startsWith = [&](StringRef magic) {
    return isReadable(start, magic.size()) && std::strncmp(start, magic.data(), magic.size()) == 0;
  };
  const auto bytesAt = [&](std::uint64_t offset, std::uint64_t size) {
    if (offset > kMaxCodeObjectBytes || size > kMaxCodeObjectBytes || !isReadable(start + offset, size))
      throw InputError(kCutShort);
    return StringRef(start + offset, size);
  };
  std::optional<std::uint64_t> size;
  if (startsWith(kPlainMagic)) {
    size = readEntries(bytesAt, [](auto...) {});
    bytesAt(*size - 1, 1);  // and no more: asking brings a page in, and most are for other targets
  } else if (startsWith(kCompressedMagic)) {
    size = readCompressedHeader(bytesAt(0, kLongestCompressedHeader)).total;
    if (!size)
      throw InputError(
          "the bundle's compression header is of version 1, which gives no length; "
          "rebuild it with clang 19 or newer, or without --offload-compress");
    bytesAt(0, *size);
  }
  return size ? std::optional(asBytes({start, *size})) : std::nullopt;
}

BundleChoice chooseBundled(std::span<const std::byte> bundle, const TargetId& device) {
  BundleChoice choice;
  unsigned best = 0;
  forEachBundled(bundle, [&](std::string_view id, std::span<const std::byte> codeObject) {
    choice.targetIds.emplace_back(id);
    const unsigned fit = fitOf(id, device);
    if (fit <= best) return;
    if (!isReadable(codeObject.data(), codeObject.size())) throw InputError(kCutShort);
    best = fit;
    choice.codeObject.assign(codeObject.begin(), codeObject.end());
  });
  return choice;
}

std::optional<std::span<const std::byte>> bundlesOfHostFile(std::span<const std::byte> file) {
  if (!StringRef(asText(file)).starts_with(llvm::ELF::ElfMagic)) return std::nullopt;
  const auto elf = llvm::expectedToOptional(llvm::object::ELF64LEFile::create(asText(file)));
  if (!elf || elf->getHeader().e_machine == llvm::ELF::EM_AMDGPU) return std::nullopt;
  auto sections = elf->sections();
  require(sections.takeError(), "its sections cannot be read");
  for (const auto& section : *sections) {
    if (llvm::expectedToOptional(elf->getSectionName(section)) != ".hip_fatbin") continue;
    auto contents = elf->getSectionContents(section);
    require(contents.takeError(), "its .hip_fatbin cannot be read");
    return asBytes(llvm::toStringRef(*contents));
  }
  return std::span<const std::byte>();
}

}  // namespace gcnkit
