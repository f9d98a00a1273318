#include "cli/bind/launcher.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

constexpr const char* kHeader = R"text({mark}
// For {targets}. It needs C++17 and HIP.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstdint>
#include <cstring>
#include <iterator>
#include <map>
#include <mutex>
#include <string>
#include <type_traits>

namespace {space} {{

struct Grid {{
  dim3 groups;
  dim3 groupSize;
  unsigned ldsBytes = 0;  // beyond what the kernel declares
}};

// An argument of which only the size is known. It takes any plain value of that size.
template <std::size_t Size>
struct Bytes {{
  template <class T, std::enable_if_t<sizeof(T) == Size && std::is_trivially_copyable_v<T>, int> = 0>
  Bytes(const T& value) {{
    std::memcpy(bytes, &value, Size);
  }}
  unsigned char bytes[Size];
}};

// Each kernel has a form that waits for its end, and a form that queues it on a stream of the current device.
{declarations}
namespace detail {{
{codes}
struct Image {{
  const char* target;
  const char* unsuited[2];
  const char* bytes;
}};

inline constexpr Image kImages[] = {{
{images}}};
{support}
}}  // namespace detail
{definitions}
}}  // namespace {space}
)text";

constexpr const char* kDeclarations = R"text(
// {literal}
inline hipError_t {function}(const Grid& grid{parameters});
inline hipError_t {function}_async(const Grid& grid, hipStream_t stream{parameters});
)text";

constexpr const char* kDefinitions = R"text(
inline hipError_t {function}_async(const Grid& grid, hipStream_t stream{parameters}) {{
  static constexpr detail::GroupSizes groupSizes = {{{groupSizes}}};
  void* arguments[] = {{{addresses}nullptr}};
  return detail::launch({literal}, groupSizes, grid, stream, arguments);
}}

inline hipError_t {function}(const Grid& grid{parameters}) {{
  return detail::finish({function}_async(grid, nullptr{names}));
}}
)text";

// A string literal of any bytes, which is safe in a comment too.
std::string literalOf(std::string_view bytes) {
  std::string literal = "\"";
  bool afterEscape = false;  // which a digit would lengthen
  for (const char byte : bytes) {
    afterEscape =
        !(llvm::isAlpha(byte) || byte == '_' || byte == '.' || (llvm::isDigit(byte) && !afterEscape));
    literal += afterEscape ? fmt::format("\\{:o}", static_cast<unsigned char>(byte)) : std::string(1, byte);
  }
  return literal + '"';
}

// Makes distinct identifiers from any text. The prefix keeps them clear of keywords and macros.
class Identifiers {
 public:
  explicit Identifiers(std::string prefix) : prefix_(std::move(prefix)) {}

  std::string make(std::string_view text) {
    std::string base = prefix_ + "_";
    for (const char byte : text) {
      if (llvm::isAlnum(byte) || base.back() != '_') base += llvm::isAlnum(byte) ? byte : '_';
    }
    if (base.back() == '_') base.pop_back();
    std::string name = base;
    unsigned& repeats = repeats_[base];
    while (name == prefix_ || taken_.contains(name) || taken_.contains(name + "_async"))
      name = fmt::format("{}_{}", base, ++repeats);
    taken_.insert({name, name + "_async"});
    return name;
  }

 private:
  std::string prefix_;
  std::set<std::string> taken_;
  std::map<std::string, unsigned> repeats_;
};

struct NumberType {
  std::string_view name;  // in the metadata
  std::string_view cpp;
  unsigned bytes;
};
constexpr NumberType kNumberTypes[] = {
    {"char", "std::int8_t", 1},     {"uchar", "std::uint8_t", 1},  {"short", "std::int16_t", 2},
    {"ushort", "std::uint16_t", 2}, {"int", "std::int32_t", 4},    {"uint", "std::uint32_t", 4},
    {"long", "std::int64_t", 8},    {"ulong", "std::uint64_t", 8}, {"half", "_Float16", 2},
    {"float", "float", 4},          {"double", "double", 8}};

std::string typeOf(const Kernel& kernel, const KernelArgument& argument) {
  const bool pointer = argument.kind == "global_buffer" && argument.size == 8;
  if (!pointer && (argument.kind != "by_value" || argument.size == 0)) {
    throw InputError(
        fmt::format("{} takes a {} of {} bytes; a launcher passes only values and pointers to global memory",
                    kernel.name, argument.kind, argument.size));
  }
  for (const NumberType& type : kNumberTypes) {
    if (argument.typeName != fmt::format("{}{}", type.name, pointer ? "*" : "")) continue;
    if (pointer) return fmt::format("{}{}*", argument.isConst ? "const " : "", type.cpp);
    if (argument.size == type.bytes) return std::string(type.cpp);
  }
  if (pointer) return argument.isConst ? "const void*" : "void*";
  return fmt::format("Bytes<{}>", argument.size);
}

// Each list is as it follows another item.
struct Signature {
  std::string parameters, names, addresses;

  explicit Signature(const Kernel& kernel) {
    Identifiers identifiers("arg");
    for (const KernelArgument& argument : kernel.metadata.arguments) {
      if (argument.hidden()) continue;
      const std::string name = identifiers.make(argument.name);
      parameters += fmt::format(", {} {}", typeOf(kernel, argument), name);
      names += ", " + name;
      addresses += fmt::format("&{}, ", name);
    }
  }
};

// The kernel in each object, or null where the object lacks it.
using Versions = std::vector<const Kernel*>;

Signature commonSignature(const Versions& versions, const CodeObjects& objects) {
  const std::size_t first = std::ranges::find_if(versions, std::identity()) - versions.begin();
  Signature signature(*versions[first]);
  for (std::size_t at = first + 1; at < versions.size(); ++at) {
    if (versions[at] == nullptr || Signature(*versions[at]).parameters == signature.parameters) continue;
    throw InputError(fmt::format("{} takes other arguments on {} than on {}", versions[at]->name,
                                 objects[at]->targetId().text(), objects[first]->targetId().text()));
  }
  return signature;
}

std::string groupSizesOf(const Versions& versions) {
  std::vector<std::string> sizes;
  bool any = false;
  for (const Kernel* kernel : versions) {
    const auto size = kernel != nullptr ? kernel->metadata.requiredGroupSize : std::nullopt;
    sizes.push_back(size ? fmt::format("{{{}, {}, {}}}", (*size)[0], (*size)[1], (*size)[2]) : "{}");
    any = any || size;
  }
  return any ? llvm::join(sizes, ", ") : "";
}

std::string codeOf(const CodeObject& object, std::size_t index) {
  constexpr std::size_t kBytesInALine = 256;
  const std::string_view bytes = asText(object.bytes());
  std::string code = fmt::format("\nalignas(8) inline constexpr char kCode{}[] =", index);
  for (std::size_t at = 0; at < bytes.size(); at += kBytesInALine)
    code += "\n    " + literalOf(bytes.substr(at, kBytesInALine));
  return code + ";\n";
}

std::string imageOf(const TargetId& id, std::size_t index) {
  const auto opposite = [](const char* name, std::optional<bool> on) {
    return on ? fmt::format("\":{}{}\"", name, *on ? '-' : '+') : "nullptr";
  };
  return fmt::format("    {{\"{}\", {{{}, {}}}, kCode{}}},\n", id.target->name,
                     opposite("sramecc", id.sramecc), opposite("xnack", id.xnack), index);
}

}  // namespace

std::string writeLauncher(const std::string& name, CodeObjects objects) {
  // A launcher takes the first object that suits, so those with the most settings go first.
  std::ranges::sort(objects, {}, [](const auto& object) {
    const TargetId& id = object->targetId();
    return std::tuple(id.target, !id.xnack + !id.sramecc, id.text());
  });
  std::vector<std::string> targets;
  std::map<std::string, Versions> kernels;
  std::string codes, images;
  for (std::size_t index = 0; index < objects.size(); ++index) {
    const TargetId& id = objects[index]->targetId();
    if (std::ranges::count(targets, id.text()) != 0)
      throw InputError("there are two code objects for " + id.text());
    targets.push_back(id.text());
    codes += codeOf(*objects[index], index);
    images += imageOf(id, index);
    for (const Kernel& kernel : objects[index]->kernels()) {
      kernels.try_emplace(kernel.name, objects.size()).first->second[index] = &kernel;
    }
  }
  if (kernels.empty()) throw InputError("there is no kernel to bind");

  Identifiers functions("launch");
  std::string declarations, definitions;
  for (const auto& [kernel, versions] : kernels) {
    const Signature signature = commonSignature(versions, objects);
    const std::string function = functions.make(kernel), literal = literalOf(kernel),
                      groupSizes = groupSizesOf(versions);
    const auto fill = [&](const char* form) {
      return fmt::format(fmt::runtime(form), fmt::arg("function", function), fmt::arg("literal", literal),
                         fmt::arg("parameters", signature.parameters), fmt::arg("names", signature.names),
                         fmt::arg("addresses", signature.addresses), fmt::arg("groupSizes", groupSizes));
    };
    declarations += fill(kDeclarations);
    definitions += fill(kDefinitions);
  }
  return fmt::format(
      fmt::runtime(kHeader), fmt::arg("mark", kLauncherMark), fmt::arg("targets", llvm::join(targets, ", ")),
      fmt::arg("space", Identifiers("kernels").make(name)), fmt::arg("declarations", declarations),
      fmt::arg("codes", codes), fmt::arg("images", images), fmt::arg("support", kLauncherSupport),
      fmt::arg("definitions", definitions));
}

}  // namespace gcnkit::cli
