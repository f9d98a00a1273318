#include "harness/command_line.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "harness/object_cache.h"
#include "hip/settings.h"
#include "object/toolchain.h"
#include "support/counts.h"
#include "support/files.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

std::string programWord(const std::filesystem::path& program) {
  const std::string near = shortened(program);
  return shellWord(near.find('/') == std::string::npos ? "./" + near : near);
}

void applyOption(RunOptions& options, llvm::StringRef name, llvm::StringRef value) {
  if (name == "--seed") {
    options.seed = parseCount(value, 0, UINT64_MAX, name);
  } else if (name == "--wave") {
    if (value != "32" && value != "64")
      throw InputError(fmt::format("--wave is 32 or 64, not '{}'", value.str()));
    options.waveSize = value == "32" ? 32 : 64;
  } else if (name == "--set") {
    if (!value.contains('=')) throw InputError(fmt::format("--set takes NAME=VALUE, not '{}'", value.str()));
    options.settings[value.split('=').first.str()] = value.split('=').second.str();
  } else if (name == "-I") {
    if (value.empty()) throw InputError("-I takes a folder");
    options.includePaths.emplace_back(value.str());
  } else if (name == "--defsym") {
    options.definitions.push_back(value.str());
  } else {
    throw InputError(fmt::format("unknown option {}; --help lists the options", name.str()));
  }
}

}  // namespace

const char* const kUsage =
    R"(Assembles kernels for each HIP device, runs them, and compares them with their CPU references.

usage: gcnkit-kernels [KERNEL...] [OPTION...]
  --seed N          other inputs (default 1)
  --wave 32|64      one wave size only, on devices that have both
  --guard-zones     guard zones on the emulator too
  --set NAME=VALUE  a value for a test to read
  -I FOLDER, --defsym NAME=VALUE  as for gcnkit build
example: gcnkit exec --arch gfx942 -- gcnkit-kernels saxpy --seed 7

)";

RunOptions parseOptions(std::span<char* const> words) {
  RunOptions options;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const llvm::StringRef word = words[index];
    if (!word.starts_with("-")) {
      options.kernels.push_back(word.str());
    } else if (word == "--guard-zones") {
      options.guardZones = true;
    } else if (word.starts_with("-I") && word != "-I") {
      applyOption(options, "-I", word.drop_front(2));
    } else if (word.contains('=')) {
      applyOption(options, word.split('=').first, word.split('=').second);
    } else {
      applyOption(options, word, ++index < words.size() ? words[index] : "");
    }
  }
  return options;
}

std::string repeatCommand(const std::string& test, const Platform& platform, const RunOptions& options) {
  std::string command;
  if (platform.emulated) {
    command = fmt::format("{} exec --arch {} ", programWord(gcnkitRoot() / "bin/gcnkit"),
                          shellWord(platform.target.text()));
    for (const hip::Setting& setting : hip::kSettings) {
      const std::string_view value = environmentVariable(setting.variable);
      if (setting.valueName == nullptr && value == "1") command += fmt::format("{} ", setting.option);
      if (setting.valueName != nullptr && !value.empty())
        command += fmt::format("{} {} ", setting.option, shellWord(value));
    }
    command += "-- ";
  }
  command += fmt::format("{} --gtest_filter={} --seed {}", programWord(programPath()), shellWord(test),
                         options.seed);
  for (const auto& folder : options.includePaths) command += " -I " + shellWord(folder.string());
  for (const std::string& definition : options.definitions) command += " --defsym " + shellWord(definition);
  if (options.guardZones) command += " --guard-zones";
  for (const auto& [name, value] : options.settings)
    command += " --set " + shellWord(fmt::format("{}={}", name, value));
  return command;
}

}  // namespace gcnkit
