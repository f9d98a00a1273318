#include "object/read_file.h"

#include <fmt/core.h>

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

}  // namespace gcnkit
