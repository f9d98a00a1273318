#include "object/read_file.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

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

// A system call that is given a bad address fails, where a load would raise a signal.
bool isReadable(const void* start, std::size_t size) {
  const int sink = memfd_create("gcnkit", MFD_CLOEXEC);
  if (sink < 0) throw InputError("cannot examine memory: " + std::generic_category().message(errno));
  const std::size_t page = getpagesize();
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  bool readable = true;
  for (std::uintptr_t at = first; readable && at - first < size; at += page - at % page) {
    readable = pwrite(sink, reinterpret_cast<const void*>(at), 1, 0) == 1;
  }
  close(sink);
  return readable;
}

}  // namespace gcnkit
