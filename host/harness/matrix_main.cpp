// gcnkit-matrix runs the tests that it is linked with, and reports them as the idiom matrix.
#include <fmt/core.h>

#include <algorithm>

#include "harness/matrix.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMatrixUsage =
    R"(Runs each idiom and kernel on each HIP device, and prints the results as a matrix.

usage: gcnkit-matrix [NAME...] [OPTION...]
  --markdown FILE   write the matrix as Markdown too
  --json FILE       write it as JSON too
It also takes the options of gcnkit-kernels, which follow.

)";

// Removes `NAME FILE` or `NAME=FILE` from the words, and returns the file.
std::string takeFile(std::vector<char*>& words, const std::string& name, std::string_view extension) {
  const auto found = std::ranges::find_if(
      words, [&](std::string_view word) { return word == name || word.starts_with(name + "="); });
  if (found == words.end()) return {};
  const bool joined = *found != name;
  std::string file = joined ? *found + name.size() + 1 : found + 1 != words.end() ? found[1] : "";
  if (!file.ends_with(extension))
    throw InputError(fmt::format("{} takes a file that ends in {}, not '{}'", name, extension, file));
  words.erase(found, found + (joined ? 1 : 2));
  return file;
}

// idioms/NAME.s and asm/NAME/NAME.s
std::set<fs::path> allSources(const fs::path& project) {
  std::set<fs::path> sources;
  for (const fs::path& file : fs::directory_iterator(project / "idioms")) {
    if (file.extension() == ".s") sources.insert(file);
  }
  for (const fs::path& folder : fs::directory_iterator(project / "asm")) {
    if (const fs::path file = folder / folder.filename() += ".s"; fs::exists(file)) sources.insert(file);
  }
  return sources;
}

int runMatrix(std::vector<char*> words) {
  if (std::ranges::count(words, std::string_view("--help")) != 0) fmt::print("{}", kMatrixUsage);
  const std::string markdown = takeFile(words, "--markdown", ".md");
  const std::string json = takeFile(words, "--json", ".json");
  bool failed = false;
  const auto report = [&](const std::vector<Tally>& tallies) {
    Matrix matrix(tallies);
    if (matrix.rows.empty()) return;
    const bool whole = matrix.count(Matrix::Verdict::NotRun) == 0 &&
                       matrix.rows.size() * matrix.columns.size() == tallies.size();
    if (whole && currentRun().options.kernels.empty()) {
      for (const fs::path& source : allSources(GCNKIT_SOURCE_DIR)) matrix.expectRowFor(source);
    }
    std::ranges::sort(matrix.rows, {}, [](const Matrix::Row& row) {
      return std::pair(row.source.parent_path().filename() != "idioms", row.name);
    });
    failed = matrix.count(Matrix::Verdict::Failed) != 0;
    fmt::print("{}", renderText(matrix));
    if (!markdown.empty()) writeFile(markdown, renderMarkdown(matrix));
    if (!json.empty()) writeFile(json, renderJson(matrix));
  };
  const int count = static_cast<int>(words.size());
  words.push_back(nullptr);
  const int status = runKernelTests(count, words.data(), report);
  return status == 0 && failed ? 1 : status;
}

}  // namespace
}  // namespace gcnkit

int main(int argc, char** argv) {
  try {
    return gcnkit::runMatrix({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gcnkit-matrix: error: %s\n", error.what());
    return 2;
  }
}
