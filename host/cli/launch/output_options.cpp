#include "cli/launch/output_options.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

#include "cli/launch/numbers.h"
#include "support/counts.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostOrigins = 4096;

double parseLimit(const std::string& text, std::string_view option) {
  const double limit = text.empty() ? 0 : parseReal(text);
  if (!std::isfinite(limit) || limit < 0)
    throw InputError(fmt::format("{} must be 0 or more, not {}", option, text));
  return limit;
}

std::string describe(const std::vector<std::size_t>& shape) {
  std::string text;
  for (const std::size_t extent : shape) text += fmt::format("{}{}", text.empty() ? "" : "x", extent);
  return text;
}

void checkComparable(const Slice& slice, const NpyArray& buffer, const NpyArray& expected) {
  const auto refuse = [&](const auto& has, const auto& other) {
    throw InputError(fmt::format("{} has {} elements, and {} has {}", expected.name, has, slice.text, other));
  };
  if (expected.type != buffer.type) refuse(expected.type.name(), buffer.type.name());
  if (expected.count() != slice.count) refuse(expected.count(), slice.count);
  const bool bothShaped =
      expected.shape.size() > 1 && buffer.shape.size() > 1 && slice.count == buffer.count();
  if (bothShaped && expected.shape != buffer.shape) refuse(describe(expected.shape), describe(buffer.shape));
}

void checkWritable(const fs::path& file, const std::vector<fs::path>& taken) {
  if (file.extension() != ".npy")
    throw InputError(fmt::format("--save writes a .npy file, not {}", file.string()));
  std::error_code error;
  const fs::path full = fs::weakly_canonical(fs::absolute(file), error);
  for (const fs::path& other : taken) {
    if (full == fs::weakly_canonical(fs::absolute(other), error))
      throw InputError(fmt::format("this command also uses {}; save under another name", file.string()));
  }
  if (fs::exists(file, error) && !fs::is_regular_file(file, error))
    throw InputError(fmt::format("cannot write {}: it is not a regular file", file.string()));
  if (access(fs::absolute(file).parent_path().c_str(), W_OK) != 0)
    throw InputError(
        fmt::format("cannot write {}: {}", file.string(), std::generic_category().message(errno)));
}

}  // namespace

void OutputOptions::declare(Options& options) {
  options.repeated("--print", "NAME[FIRST:END]", prints_,
                   "Show a buffer, or a slice (default: a part of each that changed)");
  options.repeated("--origin", "NAME[INDEX]", origins_,
                   "Show the line, wave and lane that last stored an element");
  options.flag("--hex", hex_, "Show bits in place of numbers");
  options.repeated("--save", "NAME=FILE.npy", saves_, "Write a buffer or a slice");
  options.repeated("--expect", "NAME=FILE.npy", expectations_, "Compare a buffer or a slice with this");
  options.optional("--ulps", "N", ulps_, "Floats may be off by this many units in the last place");
  options.optional("--rtol", "FRACTION", relative_, "Floats may be off by this fraction of what is expected");
  options.optional("--atol", "AMOUNT", absolute_, "Floats may be off by this much, on top of --rtol");
  options.flag("--bitwise", bitwise_, "Even NaNs must have the same bits");
}

Tolerance OutputOptions::tolerance() const {
  const bool isRelative = !relative_.empty() || !absolute_.empty();
  if (isRelative + bitwise_ + !ulps_.empty() > 1)
    throw InputError("choose one of --bitwise, --ulps, and --rtol with --atol");
  if (isRelative) return relative(parseLimit(relative_, "--rtol"), parseLimit(absolute_, "--atol"));
  if (!ulps_.empty()) return ulps(parseCount(ulps_, 0, UINT32_MAX, "--ulps"));
  return bitwise_ ? bitwise() : exact();
}

OutputPlan OutputOptions::plan(const std::vector<ArgumentValue>& arguments) const {
  OutputPlan plan{.tolerance = tolerance(), .hex = hex_};
  std::vector<fs::path> taken;
  for (const ArgumentValue& argument : arguments) {
    if (!argument.array.name.empty()) taken.emplace_back(argument.array.name);
  }
  for (const std::string& text : prints_) plan.prints.push_back(Slice::parse(text, arguments));
  for (const std::string& text : origins_) {
    if (plan.origins.emplace_back(Slice::parse(text, arguments)).count > kMostOrigins)
      throw InputError(fmt::format("--origin takes at most {} elements, as in NAME[17] or NAME[0:8], not {}",
                                   kMostOrigins, text));
  }
  for (const std::string& text : expectations_) {
    const auto [name, file] = splitAssignment(text, "--expect takes NAME=FILE.npy");
    const auto& [slice, array] = plan.expectations.emplace_back(Slice::parse(name, arguments), readNpy(file));
    checkComparable(slice, arguments[slice.argument].array, array);
    taken.emplace_back(file);
  }
  for (const std::string& text : saves_) {
    const auto [name, file] = splitAssignment(text, "--save takes NAME=FILE.npy");
    plan.saves.push_back({Slice::parse(name, arguments), std::string(file)});
    checkWritable(file, taken);
    taken.emplace_back(file);
  }
  return plan;
}

}  // namespace gcnkit::cli
