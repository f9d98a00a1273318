#include "harness/signature.h"

#include <fmt/ranges.h>

#include <optional>
#include <set>

#include "harness/failure.h"
#include "support/text.h"

namespace gcnkit {
namespace {

using enum ValueType::Kind;

bool fits(const Argument& given, const KernelArgument& declared) {
  if (given.pointer != (declared.kind == "global_buffer") || given.bytes.size() != declared.size)
    return false;
  return suits(given.type, declared);
}

std::string describe(const Argument& given) {
  if (given.pointer && !given.allocation) return "nullptr";
  return given.pointer ? "a buffer of " + given.type.name() : "a value of type " + given.type.name();
}

std::string describe(Extent extent) {
  if (extent.z != 1) return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
  return extent.y != 1 ? fmt::format("{}x{}", extent.x, extent.y) : fmt::format("{}", extent.x);
}

void checkGroupSize(const Kernel& kernel, Extent size) {
  const auto& required = kernel.metadata.requiredGroupSize;
  if (required && *required != std::array{size.x, size.y, size.z}) {
    throw TestFailure(fmt::format("{} needs groups of {}, and the launch has groups of {}", kernel.name,
                                  describe({(*required)[0], (*required)[1], (*required)[2]}),
                                  describe(size)));
  }
  if (std::uint64_t{size.x} * size.y * size.z > kernel.metadata.maxGroupSize) {
    throw TestFailure(fmt::format("{} allows groups of up to {}, and the launch has groups of {}",
                                  kernel.name, kernel.metadata.maxGroupSize, describe(size)));
  }
}

}  // namespace

std::vector<KernelArgument> explicitArguments(const Kernel& kernel) {
  std::vector<KernelArgument> result;
  for (const KernelArgument& argument : kernel.metadata.arguments) {
    if (argument.hidden()) continue;
    result.push_back(argument);
    if (argument.name.empty()) result.back().name = fmt::format("arg{}", result.size());
  }
  return result;
}

std::string describe(const KernelArgument& declared) {
  if (!declared.typeName.empty()) return declared.typeName;
  return declared.kind == "global_buffer" ? "pointer" : fmt::format("{}-byte value", declared.size);
}

std::string signatureOf(const Kernel& kernel) {
  std::vector<std::string> parts;
  for (const KernelArgument& argument : explicitArguments(kernel))
    parts.push_back(describe(argument) + " " + argument.name);
  return fmt::format("{}({})", kernel.name, fmt::join(parts, ", "));
}

std::optional<ValueType> elementType(const KernelArgument& declared) {
  std::string_view name = declared.typeName;
  if (name.ends_with('*')) name.remove_suffix(1);
  return ValueType::named(name);
}

// An integer's sign is not compared, so that a plain literal can be passed as a uint.
bool suits(ValueType given, const KernelArgument& declared) {
  const std::optional<ValueType> type = elementType(declared);
  if (!type || given.kind == Struct) return true;
  return type->bytes == given.bytes && (type->kind == Float) == (given.kind == Float);
}

std::string matchSignature(const Kernel& kernel, const Grid& grid, const std::vector<Argument>& arguments) {
  const std::vector<KernelArgument> declared = explicitArguments(kernel);
  if (declared.size() != arguments.size()) {
    throw TestFailure(fmt::format("{} takes {}, and the test passes {}", signatureOf(kernel),
                                  counted(declared.size(), "argument"), arguments.size()));
  }
  checkGroupSize(kernel, grid.groupSize);
  std::vector<std::string> list;
  std::set<const Allocation*> named;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Argument& given = arguments[index];
    const std::string& name = declared[index].name;
    if (!fits(given, declared[index])) {
      throw TestFailure(fmt::format("argument {} of {} is `{} {}`, and the test passes {}", index + 1,
                                    kernel.name, describe(declared[index]), name, describe(given)));
    }
    if (given.allocation) {
      if (named.insert(given.allocation.get()).second) given.allocation->name = name;
      list.push_back(fmt::format("{}[{}]", name, given.allocation->count()));
    } else {
      list.push_back(name + " = " + (given.pointer ? "nullptr" : given.type.format(given.bytes.data())));
    }
  }
  const std::string groups = describe(grid.groups);
  return fmt::format("{}({}) in {} group{} of {}", kernel.name, fmt::join(list, ", "), groups,
                     groups == "1" ? "" : "s", describe(grid.groupSize));
}

}  // namespace gcnkit
