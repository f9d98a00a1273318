#include "support/files.h"

#include <fmt/core.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "target/input_error.h"

namespace gcnkit {

std::vector<std::byte> readFile(const std::filesystem::path& file, std::size_t maxMebibytes) {
  const auto failure = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {}", file.string(), cause));
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error == std::errc::not_supported) throw failure("not a regular file");
  if (error) throw failure(error.message());
  if (size > maxMebibytes << 20) throw failure(fmt::format("larger than the limit of {} MiB", maxMebibytes));

  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "rbe"), std::fclose);
  if (!stream) throw failure(std::generic_category().message(errno));
  std::vector<std::byte> bytes(size);
  if (std::fread(bytes.data(), 1, size, stream.get()) != size) throw failure("could not be read to its end");
  return bytes;
}

void writeFile(const std::string& path, std::string_view bytes) {
  if (path == "/dev/null") return;  // for which LLVM's stream is not a file's
  llvm::Error error = llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
    file << bytes;
    auto& stream = static_cast<llvm::raw_fd_ostream&>(file);
    stream.flush();
    const std::error_code failure = stream.error();
    stream.clear_error();  // or else LLVM aborts on a full disk
    return llvm::errorCodeToError(failure);
  });
  if (error) throw InputError("cannot write " + llvm::toString(std::move(error)));
}

std::filesystem::path shortened(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path near = path.lexically_relative(std::filesystem::current_path(ignored));
  return near.empty() || *near.begin() == ".." ? path : near;
}

}  // namespace gcnkit
