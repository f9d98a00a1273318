#include "object/metadata.h"

#include <fmt/core.h>
#include <llvm/BinaryFormat/MsgPackReader.h>

#include "target/input_error.h"

namespace gcnkit {
namespace {

using llvm::msgpack::Object;
using llvm::msgpack::Type;

constexpr std::uint32_t kMaxKernargBytes = 1 << 20;

// Reads values in the order stored. msgpack::Document would be shorter, but a damaged map key crashes it.
class Stream {
 public:
  explicit Stream(std::string_view bytes) : reader_(llvm::StringRef(bytes)) {}

  // `readValue` takes a key, and must read or skip its value.
  void map(auto readValue) {
    for (std::size_t left = next(Type::Map, "a map").Length; left > 0; --left) {
      key_ = next(Type::String, "a map with names for keys").Raw;
      readValue(key_);
    }
  }
  void array(auto readElement) {
    for (std::size_t left = next(Type::Array, "a list").Length; left > 0; --left) readElement();
  }
  void read(std::string& out) { out = next(Type::String, "a string").Raw; }
  void read(std::uint32_t& out) { out = number(); }
  void read(bool& out) { out = number() != 0; }

  void skip() {
    for (std::uint64_t left = 1; left > 0; --left) {
      const Object object = next();
      if (object.Kind == Type::Array) left += object.Length;
      if (object.Kind == Type::Map) left += 2 * object.Length;
    }
  }

  [[noreturn]] void expected(std::string_view what) const {
    throw InputError(fmt::format("the metadata is damaged: expected {} at '{}'", what, key_));
  }

 private:
  Object next() {
    Object object;
    if (!llvm::expectedToOptional(reader_.read(object)).value_or(false)) expected("more MessagePack");
    return object;
  }
  Object next(Type type, std::string_view what) {
    const Object object = next();
    if (object.Kind != type) expected(what);
    return object;
  }
  std::uint32_t number() {
    const Object object = next();
    if (object.Kind == Type::Boolean) return object.Bool ? 1 : 0;
    if ((object.Kind != Type::UInt && object.Kind != Type::Int) || object.UInt > UINT32_MAX) {
      expected("a number from 0 to 2^32 - 1");
    }
    return object.UInt;
  }

  llvm::msgpack::Reader reader_;
  std::string_view key_ = "the start";
};

KernelArgument readArgument(Stream& in) {
  KernelArgument argument;
  in.map([&](std::string_view key) {
    if (key == ".name") return in.read(argument.name);
    if (key == ".value_kind") return in.read(argument.kind);
    if (key == ".type_name") return in.read(argument.typeName);
    if (key == ".offset") return in.read(argument.offset);
    if (key == ".size") return in.read(argument.size);
    if (key == ".is_const") return in.read(argument.isConst);
    in.skip();
  });
  return argument;
}

void readGroupSize(Stream& in, KernelMetadata& out) {
  std::vector<unsigned> size;
  in.array([&] { in.read(size.emplace_back()); });
  if (size.size() != 3) in.expected("three numbers");
  // All zeros is how the ABI spells "no requirement".
  if (size != std::vector<unsigned>(3)) out.requiredGroupSize = {size[0], size[1], size[2]};
}

// A size that leaves out a listed argument is for the checker to report, at the loads that it concerns.
void coverArguments(DeclaredKernel& kernel) {
  KernelMetadata& metadata = kernel.metadata;
  if (metadata.statedKernargBytes > kMaxKernargBytes) {
    throw InputError(fmt::format("kernel '{}' has a .kernarg_segment_size of {}; the limit is {}",
                                 kernel.name, metadata.statedKernargBytes, kMaxKernargBytes));
  }
  metadata.kernargBytes = metadata.statedKernargBytes;
  for (const KernelArgument& argument : metadata.arguments) {
    if (std::uint64_t{argument.offset} + argument.size > kMaxKernargBytes) {
      throw InputError(
          fmt::format("kernel '{}' has an argument of {} bytes at offset {}; the limit is {} in all",
                      kernel.name, argument.size, argument.offset, kMaxKernargBytes));
    }
    metadata.kernargBytes = std::max(metadata.kernargBytes, argument.offset + argument.size);
  }
}

DeclaredKernel readKernel(Stream& in) {
  DeclaredKernel kernel;
  KernelMetadata& out = kernel.metadata;
  in.map([&](std::string_view key) {
    if (key == ".name") return in.read(kernel.name);
    if (key == ".symbol") return in.read(kernel.descriptorSymbol);
    if (key == ".args") return in.array([&] { out.arguments.push_back(readArgument(in)); });
    if (key == ".kernarg_segment_size") return in.read(out.statedKernargBytes);
    if (key == ".kernarg_segment_align") return in.read(out.kernargAlignment);
    if (key == ".group_segment_fixed_size") return in.read(out.ldsBytes);
    if (key == ".private_segment_fixed_size") return in.read(out.scratchBytes);
    if (key == ".uses_dynamic_stack") return in.read(out.dynamicStack);
    if (key == ".wavefront_size") return in.read(out.waveSize);
    if (key == ".sgpr_count") return in.read(out.sgprs);
    if (key == ".vgpr_count") return in.read(out.vgprs);
    if (key == ".agpr_count") return in.read(out.agprs);
    if (key == ".max_flat_workgroup_size") return in.read(out.maxGroupSize);
    if (key == ".reqd_workgroup_size") return readGroupSize(in, out);
    if (key == ".uniform_work_group_size") return in.read(out.uniformGroups);
    in.skip();
  });
  if (kernel.name.empty() || kernel.descriptorSymbol.empty()) {
    throw InputError("the metadata has a kernel with no .name or no .symbol");
  }
  coverArguments(kernel);
  return kernel;
}

}  // namespace

std::vector<DeclaredKernel> readMetadata(std::string_view note) {
  std::vector<DeclaredKernel> kernels;
  Stream in(note);
  in.map([&](std::string_view key) {
    if (key == "amdhsa.kernels") return in.array([&] { kernels.push_back(readKernel(in)); });
    in.skip();
  });
  return kernels;
}

void readPrintfFormats(std::string_view note, std::vector<std::string>& formats) {
  Stream in(note);
  in.map([&](std::string_view key) {
    if (key == "amdhsa.printf") return in.array([&] { in.read(formats.emplace_back()); });
    in.skip();
  });
}

}  // namespace gcnkit
