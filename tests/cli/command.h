#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "support/files.h"
#include "support/scratch_folder.h"

namespace gcnkit {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline std::string textOf(const fs::path& file) { return std::string(asText(readFile(file, 1))); }

// An offload bundle of these targets' code objects, laid out as in clang's ClangOffloadBundler.rst.
inline std::string bundleOf(const std::vector<std::pair<std::string, std::string>>& objects) {
  const auto number = [](std::uint64_t value) { return std::string(reinterpret_cast<char*>(&value), 8); };
  constexpr std::size_t kHeaderBytes = 4096;
  std::string header = "__CLANG_OFFLOAD_BUNDLE__" + number(objects.size());
  std::string contents;
  for (const auto& [target, bytes] : objects) {
    const std::string id = "hipv4-amdgcn-amd-amdhsa--" + target;
    header += number(kHeaderBytes + contents.size()) + number(bytes.size()) + number(id.size()) + id;
    contents += bytes;
  }
  header.resize(kHeaderBytes);
  return header + contents;
}

struct Ran {
  int status;  // negative for a signal
  std::string out;
  std::string err;
};

// Runs shell commands in a folder that holds kernel.s, with gcnkit and the test programs on the path.
class Command : public testing::Test {
 protected:
  Command() {
    folder.write("kernel.s", textOf(GCNKIT_SOURCE_DIR "/tests/hip/kernels.s"));
    setenv("FOLDER", folder.path().c_str(), 1);
    setenv("SOURCE", GCNKIT_SOURCE_DIR, 1);
    setenv("CLANG", GCNKIT_CLANG, 1);
    setenv("BUILD", GCNKIT_BUILD_DIR, 1);
  }

  Ran run(const std::string& script) const {
    folder.write("script", script);
    const int status = std::system(  // NOLINT(bugprone-command-processor)
        R"(cd "$FOLDER" && unset GCNKIT_ARCH && export PATH="$BUILD/bin:$BUILD/tests/cli:$PATH" &&
           exec sh -e script >out 2>err)");
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read("out"), read("err")};
  }

  void expect(const std::string& script, int status, const testing::Matcher<std::string>& out,
              const testing::Matcher<std::string>& err = IsEmpty()) const {
    SCOPED_TRACE(script);
    const Ran ran = run(script);
    EXPECT_EQ(ran.status, status) << ran.err;
    EXPECT_THAT(ran.out, out);
    EXPECT_THAT(ran.err, err);
  }

  // Runs the lines of a page's console blocks that start with $, and expects the lines that follow them.
  void expectExamples(const std::string& page) const {
    const std::string blocks = "sed -n '/^```console$/,/^```$/{/^```/!p}' \"$SOURCE/docs/" + page + "\"";
    const std::string output = run(blocks + " | grep -v '^[$>] '").out;
    ASSERT_THAT(output, Not(IsEmpty()));
    EXPECT_EQ(run("set +e; exec 2>&1\n" + run(blocks + " | sed -n 's/^[$>] //p'").out).out, output);
  }

  std::string read(const char* name) const { return textOf(folder.path() / name); }

  // As a diagnostic names the line of kernel.s that holds these words.
  std::string errorAt(const char* words) const {
    const std::string source = read("kernel.s");
    const auto line = 1 + std::ranges::count(source.substr(0, source.find(words)), '\n');
    return "kernel.s:" + std::to_string(line) + ": error: ";
  }

  ScratchFolder folder;
};

}  // namespace gcnkit
