#include "emu/compiled/cache.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Host.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <set>

namespace gcnkit::emu {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::uint64_t kMostBytes = 256 << 20;
constexpr std::uint64_t kMostEntries = 4096;

// Its entries are loaded as code, so it must be this user's alone to write.
std::optional<std::string> cacheFolder() {
  llvm::SmallString<128> folder;
  if (const char* chosen = std::getenv(kCacheVariable); chosen != nullptr && *chosen != '\0') {
    folder = chosen;
  } else if (llvm::sys::path::cache_directory(folder)) {
    llvm::sys::path::append(folder, "gcnkit");
  }
  fs::file_status status;
  if (folder.empty() || fs::create_directories(folder, true, fs::owner_all) || fs::status(folder, status) ||
      status.getUser() != geteuid() || (status.permissions() & fs::others_write) != 0) {
    return std::nullopt;
  }
  return folder.str().str();
}

// An entry is a hash of its key and contents, and then the contents.
std::optional<std::string> readEntry(const std::string& file, const std::string& key) {
  const auto buffer = llvm::MemoryBuffer::getFile(file, false, false, true);
  if (!buffer) return std::nullopt;
  const llvm::StringRef entry = (*buffer)->getBuffer();
  const llvm::StringRef contents = entry.substr(key.size());
  if (!entry.starts_with(hashOf({key, contents}))) return std::nullopt;
  return contents.str();
}

// The file appears whole, by a rename. The entries that were used longest ago make room.
void writeEntry(const std::string& folder, const std::string& file, const std::string& key,
                const std::string& contents) {
  int descriptor = -1;
  llvm::SmallString<128> partial;
  if (fs::createUniqueFile(file + "-%%%%%%%%", descriptor, partial, fs::OF_None,
                           fs::owner_read | fs::owner_write))
    return;
  llvm::raw_fd_ostream stream(descriptor, true);
  stream << hashOf({key, contents}) << contents;
  stream.close();
  if (stream.has_error() || fs::rename(partial, file)) unlink(partial.c_str());
  stream.clear_error();

  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = kMostBytes;
  policy.MaxSizeFiles = kMostEntries;
  llvm::pruneCache(folder, policy);
}

}  // namespace

std::string hashOf(std::initializer_list<std::string_view> parts) {
  llvm::BLAKE3 hasher;
  for (const llvm::StringRef part : parts) {
    hasher.update(part);
    hasher.update(llvm::StringRef("", 1));
  }
  return llvm::toHex(hasher.final<16>(), true);
}

std::string compiledOnce(std::string_view compiler, std::string_view source,
                         const std::function<std::string()>& compile) {
  const std::optional<std::string> folder = cacheFolder();
  if (!folder) return compile();
  const std::string key = hashOf({GCNKIT_VERSION, compiler, source});
  const std::string file = *folder + "/llvmcache-" + key;  // pruning removes only files with such names
  if (const char* keep = std::getenv(kKeepSourceVariable); keep != nullptr && llvm::StringRef(keep) == "1") {
    llvm::consumeError(llvm::writeToOutput(file + ".cpp", [&](llvm::raw_ostream& stream) {
      stream << source;
      return llvm::Error::success();
    }));
  }
  if (std::optional<std::string> contents = readEntry(file, key)) return std::move(*contents);
  std::string contents = compile();
  writeEntry(*folder, file, key, contents);
  return contents;
}

std::string hostCpu() {
  std::set<std::string> features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
    if (feature.second) features.insert(feature.first().str());
  }
  return llvm::sys::getHostCPUName().str() + " " + llvm::join(features, ",");
}

}  // namespace gcnkit::emu
