#include "object/bundle.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/DataExtractor.h>

#include "object/elf_file.h"
#include "object/read_file.h"
#include "target/input_error.h"

// The formats are those of clang's ClangOffloadBundler.rst.
namespace gcnkit {
namespace {

using llvm::StringRef;

constexpr StringRef kPlainMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr StringRef kCompressedMagic = "CCOB";

std::span<const std::byte> asBytes(StringRef text) {
  return std::as_bytes(std::span(text.data(), text.size()));
}

void require(llvm::Error error, const char* what) {
  if (error) throw InputError(std::string(what) + ": " + llvm::toString(std::move(error)));
}

// Each returns the length of the bundle.
std::size_t readPlain(StringRef bytes, const BundleVisitor& visit) {
  llvm::DataExtractor data(bytes, true, 8);
  llvm::DataExtractor::Cursor cursor(kPlainMagic.size());
  std::uint64_t end = 0;
  for (std::uint64_t left = data.getU64(cursor);; --left) {
    require(cursor.takeError(), "the offload bundle is cut short");
    if (left == 0) return std::max(end, cursor.tell());
    const std::uint64_t offset = data.getU64(cursor);
    const std::uint64_t size = data.getU64(cursor);
    const std::uint64_t idLength = data.getU64(cursor);
    const StringRef id = data.getBytes(cursor, idLength);
    if (!cursor) continue;
    if (offset > bytes.size() || size > bytes.size() - offset) {
      throw InputError("the offload bundle is cut short: an entry lies past its end");
    }
    end = std::max(end, offset + size);
    if (size != 0 && id.contains("-amdgcn-"))
      visit(id.substr(id.find("gfx")), asBytes(bytes.substr(offset, size)));
  }
}

std::size_t readCompressed(StringRef bytes, const BundleVisitor& visit) {
  const llvm::DataExtractor data(bytes, true, 8);
  llvm::DataExtractor::Cursor cursor(kCompressedMagic.size());
  const unsigned version = data.getU16(cursor);
  const unsigned method = data.getU16(cursor);
  const unsigned sizeBytes = version >= 3 ? 8 : 4;
  const std::uint64_t total = version >= 2 ? data.getUnsigned(cursor, sizeBytes) : bytes.size();
  const std::uint64_t unpackedSize = data.getUnsigned(cursor, sizeBytes);
  data.getU64(cursor);  // a hash
  require(cursor.takeError(), "the compressed offload bundle is cut short");
  if (version > 3 || method > 1) throw InputError("the offload bundle is compressed in an unknown way");
  if (total < cursor.tell() || total > bytes.size())
    throw InputError("the compressed offload bundle is cut short");
  if (unpackedSize > kMaxCodeObjectBytes) throw InputError("the offload bundle unpacks to more than 4 GiB");

  const auto format = method == 0 ? llvm::compression::Format::Zlib : llvm::compression::Format::Zstd;
  if (const char* reason = llvm::compression::getReasonIfUnsupported(format)) throw InputError(reason);
  llvm::SmallVector<std::uint8_t, 0> unpacked;
  require(llvm::compression::decompress(
              format, llvm::arrayRefFromStringRef(bytes.slice(cursor.tell(), total)), unpacked, unpackedSize),
          "the compressed offload bundle is damaged");
  const StringRef plain = llvm::toStringRef(unpacked);
  if (!plain.starts_with(kPlainMagic)) throw InputError("the compressed offload bundle holds no bundle");
  readPlain(plain, visit);
  return total;
}

}  // namespace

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
