// Gives each file in a folder to the parser that its name starts with. The test is that this ends, and ends
// well.
#include <sys/resource.h>

#include <cstdio>

#include "fuzz/parsers.h"
#include "support/files.h"

int main(int count, char** arguments) try {
  if (count != 2) return 2;
#if !__has_feature(address_sanitizer)  // whose shadow memory is larger than any limit
  constexpr rlimit kMemory{rlim_t{1} << 30, rlim_t{1} << 30};
  if (setrlimit(RLIMIT_DATA, &kMemory) != 0) return 2;
#endif
  for (const auto& entry : std::filesystem::directory_iterator(arguments[1])) {
    const std::string name = entry.path().filename();
    std::fprintf(stderr, "%s\n", name.c_str());
    if (!gcnkit::tryParser(name.substr(0, name.find('-')), gcnkit::asText(gcnkit::readFile(entry.path(), 1))))
      return 1;
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
