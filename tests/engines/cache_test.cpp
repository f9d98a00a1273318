#include "emu/compiled/cache.h"

#include <gtest/gtest.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "engines/environment.h"
#include "object/clang.h"

namespace gcnkit::emu {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
 protected:
  std::string get(const std::string& source, const char* compiler = "cc", std::size_t padding = 1000) {
    return compiledOnce(compiler, source,
                        [&] {
                          ++compiled;
                          return "built " + source + std::string(padding, '\0');
                        })
        .c_str();  // NOLINT(readability-redundant-string-cstr): drops the padding
  }

  std::vector<fs::path> entries() const {
    std::vector<fs::path> found;
    for (const auto& file : fs::directory_iterator(folder)) {
      if (file.path().filename().string().starts_with("llvmcache-")) found.push_back(file);
    }
    return found;
  }

  ScratchFolder scratch;
  fs::path folder = scratch.path() / "not yet/made";
  ScopedVariable variable{kCacheVariable, folder};
  std::atomic<int> compiled = 0;
};

TEST_F(Cache, CompilesOnceForEachSourceAndCompiler) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(get("a"), "built a");
    EXPECT_EQ(get("b"), "built b");
    EXPECT_EQ(get("a", "another"), "built a");
    EXPECT_EQ(compiled, 3);
  }
}

TEST_F(Cache, RebuildsADamagedEntry) {
  get("a");
  const fs::path entry = entries().at(0);
  std::fstream(entry, std::ios::in | std::ios::out).seekp(500).put('x');
  EXPECT_EQ(get("a"), "built a");
  for (const unsigned size : {600, 10, 0}) {
    fs::resize_file(entry, size);
    EXPECT_EQ(get("a"), "built a");
  }
  EXPECT_EQ(get("a"), "built a");
  EXPECT_EQ(compiled, 5);
}

TEST_F(Cache, DoesNotTakeOneEntryForAnother) {
  get("a");
  get("b");
  fs::copy_file(entries().at(0), entries().at(1), fs::copy_options::overwrite_existing);
  EXPECT_EQ(get("a"), "built a");
  EXPECT_EQ(get("b"), "built b");
}

TEST_F(Cache, DropsTheOldestEntriesWhenFullAndNoOtherFile) {
  get("a");
  std::ofstream(folder / "notes.txt") << "mine";
  fs::resize_file(entries().at(0), 300 << 20);
  get("b");
  std::uintmax_t bytes = 0;
  for (const fs::path& entry : entries()) bytes += fs::file_size(entry);
  EXPECT_LE(bytes, 256 << 20);
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST_F(Cache, ServesManyWritersAtOnce) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 40; ++i)
        EXPECT_EQ(get(std::to_string(i % 20), "cc", 100'000), "built " + std::to_string(i % 20));
    });
  }
  threads.clear();
  EXPECT_EQ(entries().size(), 20);
}

TEST_F(Cache, PassesOverAFolderThatOthersCanWriteOrThatCannotBeMade) {
  get("a");
  fs::permissions(folder, fs::perms::all);
  EXPECT_EQ(get("a"), "built a");
  const ScopedVariable belowAFile(kCacheVariable, scratch.write("file", "") / "cache");
  EXPECT_EQ(get("a"), "built a");
  EXPECT_EQ(compiled, 3);
}

}  // namespace
}  // namespace gcnkit::emu
