#pragma once

// What a kernel's test includes; docs/harness.md describes it. It brings in neither GoogleTest nor HIP, so it
// is quick to compile. A test may include either as well.

#include <optional>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "harness/buffer.h"
#include "harness/inputs.h"
#include "harness/launch.h"
#include "harness/magic.h"
#include "target/target.h"

namespace gcnkit {

// The body of a KERNEL_TEST is a member function of this class. Whatever goes wrong ends the test.
class KernelTest : public Inputs {
 public:
  const Target& target() const;
  unsigned waveSize() const;
  // These end the test as "not on this target".
  void require(Feature feature) const;
  [[noreturn]] void skip(const std::string& reason) const;

  // Later launches use the source as assembled with this symbol set.
  void define(const std::string& symbol, std::int64_t value);

  // Checks the arguments against the metadata, runs the kernel to its end, and checks the guard zones.
  template <class... Arguments>
  void launch(std::string_view kernel, const Grid& grid, const Arguments&... arguments) {
    launchWith(kernel, grid, {Argument(arguments)...});
  }
  void launchWith(std::string_view kernel, const Grid& grid, std::vector<Argument> arguments);

  // Compares a buffer with a std::vector<T>, or with a function from an index to its value.
  template <class T, class Reference>
  void expect(const Buffer<T>& actual, const Reference& reference, Tolerance tolerance = exact(),
              std::source_location where = std::source_location::current()) {
    const Allocation* buffer = actual.at(0).allocation.get();
    expectOf(buffer, buffer->name, actual.read(), reference, tolerance, where);
  }

  // The same for values that the test has read back or worked out.
  template <class T, class Reference>
  void expect(const std::string& name, const std::vector<T>& actual, const Reference& reference,
              Tolerance tolerance = exact(), std::source_location where = std::source_location::current()) {
    expectOf(nullptr, name, actual, reference, tolerance, where);
  }

  [[noreturn]] void fail(const std::string& message,
                         std::source_location where = std::source_location::current()) const;

  // The value of `--set NAME=VALUE` on the command line.
  std::optional<std::string> setting(const std::string& name) const;
  // The same as a decimal or 0x number, which must lie from `least` to `most`.
  std::optional<std::int64_t> number(const std::string& name, std::int64_t least, std::int64_t most) const;
  // Draws a progress bar; `done` runs from 0 to 1.
  void progress(const std::string& label, double done) const;

 private:
  struct Comparison {
    std::string name;
    ValueType type;
    const void* actual;
    std::size_t count;
    const void* expected;
    std::size_t expectedCount;
    const Allocation* buffer;  // that the actual values came from, or null
  };
  void compare(const Comparison& values, Tolerance tolerance, std::source_location where) const;

  template <class T, class Reference>
  void expectOf(const Allocation* buffer, const std::string& name, const std::vector<T>& actual,
                const Reference& reference, Tolerance tolerance, std::source_location where) {
    if constexpr (std::is_invocable_v<Reference, std::size_t>) {
      std::vector<T> expected(actual.size());
      for (std::size_t index = 0; index < expected.size(); ++index) expected[index] = reference(index);
      expectOf(buffer, name, actual, expected, tolerance, where);
    } else {
      const std::vector<T>& expected = reference;
      compare(
          {name, ValueType::of<T>(), actual.data(), actual.size(), expected.data(), expected.size(), buffer},
          tolerance, where);
    }
  }
};

// A test as KERNEL_TEST declares it. It runs once for each device and wave size.
struct KernelCase {
  const char* kernel;
  const char* name;
  const char* file;
  int line;
  void (*run)(std::uint64_t seed);
};
bool registerKernelCase(const KernelCase& test);

}  // namespace gcnkit

// A test of the kernels in KERNEL.s, which is in the folder of the test's own file.
#define KERNEL_TEST(KERNEL, NAME)                                                               \
  namespace {                                                                                   \
  struct KERNEL##_##NAME : ::gcnkit::KernelTest {                                               \
    void body();                                                                                \
    static void run(std::uint64_t seed) {                                                       \
      KERNEL##_##NAME test;                                                                     \
      static_cast<::gcnkit::Inputs&>(test) = ::gcnkit::Inputs(seed);                            \
      test.body();                                                                              \
    }                                                                                           \
  };                                                                                            \
  [[maybe_unused]] const bool KERNEL##_##NAME##_registered =                                    \
      ::gcnkit::registerKernelCase({#KERNEL, #NAME, __FILE__, __LINE__, KERNEL##_##NAME::run}); \
  }                                                                                             \
  void KERNEL##_##NAME::body()
