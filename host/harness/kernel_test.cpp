#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "harness/builds.h"
#include "harness/harness.h"
#include "harness/replay.h"
#include "harness/signature.h"
#include "hip/queries.h"
#include "object/kernel_names.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

constexpr std::size_t kMismatchesShown = 5;

const Module& currentModule(const Run& run) {
  AssemblyOptions options = run.platform().assemblyOptions(run.options);
  for (const auto& [symbol, value] : run.symbols)
    options.definitions.push_back(fmt::format("{}={}", symbol, value));
  return loadModule(run.source, options, run.platform());
}

// What the last launch was given at this index, from each buffer as long as the one that is wrong.
std::string inputsAt(const Run& run, std::size_t index, std::size_t count) {
  std::string inputs;
  for (const Argument& argument : run.lastArguments) {
    const Allocation* buffer = argument.allocation.get();
    if (buffer == nullptr || !buffer->hasValues() || buffer->count() != count) continue;
    inputs += fmt::format("{} {}[{}] = {}", inputs.empty() ? "; given" : ",", buffer->name, index,
                          buffer->type().format(buffer->value(index)));
  }
  return inputs;
}

std::size_t checkerErrors(const Run& run) {
  return run.platform().emulated ? GCNKIT_FIND(RTLD_DEFAULT, gcnkitCheckerErrors)() : 0;
}

// In every buffer of that length, since the replay has new ones.
void watchWrongElements(const Run& run) {
  for (const Argument& argument : run.lastArguments) {
    if (!argument.allocation || argument.allocation->count() != run.wrong.count) continue;
    for (const std::size_t index : run.wrong.indices) run.replay->watch(*argument.allocation, index);
  }
}

bool looksUnwritten(const std::byte* value, std::size_t bytes) {
  return std::all_of(value, value + bytes,
                     [](std::byte byte) { return byte == std::byte{Allocation::kUnwritten}; });
}

}  // namespace

Run& currentRun() {
  static Run run;
  return run;
}

bool testHasGuardZones() { return currentRun().guardZones(); }

const Target& KernelTest::target() const { return *currentRun().platform().target.target; }
unsigned KernelTest::waveSize() const { return currentRun().platform().waveSize; }
void KernelTest::skip(const std::string& reason) const { throw TestSkipped(reason); }
void KernelTest::define(const std::string& symbol, std::int64_t value) {
  currentRun().symbols[symbol] = value;
}

void KernelTest::require(Feature feature) const {
  if (!target().has(feature))
    skip(fmt::format("needs {}", allFeatures()[static_cast<std::size_t>(feature)].name));
}

void KernelTest::fail(const std::string& message, std::source_location where) const {
  throw TestFailure(message, where.file_name(), static_cast<int>(where.line()));
}

void KernelTest::launchWith(std::string_view name, const Grid& grid, std::vector<Argument> arguments) {
  Run& run = currentRun();
  run.lastLaunch.clear();
  run.lastArguments = std::move(arguments);
  const Module& module = currentModule(run);
  const Kernel* kernel = module.object()->findKernel(name);
  if (kernel == nullptr) throw TestFailure(noSuchKernel(*module.object(), name));
  run.tally->launched.emplace(kernel->name, module.object());
  run.lastLaunch = matchSignature(*kernel, grid, run.lastArguments);

  ++run.tally->launches;
  if (run.replay != nullptr) watchWrongElements(run);
  const std::size_t errors = checkerErrors(run);
  const double seconds = module.run(*kernel, grid, run.lastArguments);
  if (checkerErrors(run) != errors) throw TestFailure("the checks found an error in the kernel");

  std::size_t bytes = 0;
  for (const Argument& argument : run.lastArguments)
    bytes += argument.allocation ? argument.allocation->bytes() : 0;
  if (!run.platform().emulated && bytes >= run.tally->largestBytes) {
    run.tally->largestBytes = bytes;
    run.tally->largestSeconds = seconds;
  }
}

void KernelTest::compare(const Comparison& values, Tolerance tolerance, std::source_location where) const {
  Run& run = currentRun();
  const auto& [name, type, actual, count, expected, expectedCount, buffer] = values;
  if (count != expectedCount) {
    fail(fmt::format("{} has {} elements, and its reference has {}", name, count, expectedCount), where);
  }
  run.tally->values += count;
  if (count == 0 || std::memcmp(actual, expected, count * type.bytes) == 0) return;
  std::size_t wrong = 0;
  std::string shown;
  for (std::size_t index = 0; index < count; ++index) {
    const std::byte* got = static_cast<const std::byte*>(actual) + index * type.bytes;
    const std::byte* wanted = static_cast<const std::byte*>(expected) + index * type.bytes;
    if (tolerance.accepts(type, got, wanted) || ++wrong > kMismatchesShown) continue;
    shown += fmt::format("\n  {}[{}] = {}{}, expected {}{}", name, index, type.format(got),
                         looksUnwritten(got, type.bytes) ? " (as if never stored)" : "", type.format(wanted),
                         inputsAt(run, index, count));
    if (buffer == nullptr) continue;
    if (run.replay == nullptr) {
      run.wrong.count = count;
      run.wrong.indices.push_back(index);
    } else if (std::ranges::count(run.wrong.indices, index) != 0) {
      shown += "\n    " + run.replay->origin(*buffer, index);
    }
  }
  if (wrong != 0) fail(fmt::format("{} of {} values of {} are wrong:{}", wrong, count, name, shown), where);
}

std::optional<std::string> KernelTest::setting(const std::string& name) const {
  Run& run = currentRun();
  run.settingsRead.insert(name);
  const auto found = run.options.settings.find(name);
  return found == run.options.settings.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::int64_t> KernelTest::number(const std::string& name, std::int64_t least,
                                               std::int64_t most) const {
  const std::optional<std::string> text = setting(name);
  if (!text) return std::nullopt;
  std::int64_t value = 0;
  const llvm::StringRef digits = *text;
  if (digits.getAsInteger(digits.contains('x') ? 0 : 10, value) || value < least || value > most) {
    throw InputError(fmt::format("{} is a whole number from {} to {}, not '{}'", name, least, most, *text));
  }
  return value;
}

void KernelTest::progress(const std::string& label, double done) const {
  constexpr int kWidth = 40;
  const bool terminal = isatty(STDERR_FILENO) != 0;
  const int step = terminal ? 1 : 25;  // a log gets a few whole lines
  const int percent = static_cast<int>(std::clamp(done, 0.0, 1.0) * 100) / step * step;
  if (std::exchange(currentRun().progressShown, percent) == percent) return;
  fmt::print(stderr, "{} [{:<{}}] {:3}%{}", label, std::string(percent * kWidth / 100, '#'), kWidth, percent,
             terminal && percent < 100 ? '\r' : '\n');
}

}  // namespace gcnkit
