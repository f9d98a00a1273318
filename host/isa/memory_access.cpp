#include "isa/memory_access.h"

namespace gcnkit::isa {
namespace {

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

struct Width {
  u8 bytes;
  bool signExtend = false;
};

constexpr Named<Space> kSpaces[] = {{"s_buffer_", Space::ScalarBuffer},
                                    {"s_", Space::Scalar},
                                    {"buffer_", Space::Buffer},
                                    {"global_", Space::Global},
                                    {"flat_", Space::Flat}};
constexpr Named<Direction> kDirections[] = {{"load_", Direction::Load}, {"store_", Direction::Store}};
// clang-format off
constexpr Named<Width> kWidths[] = {
    {"byte", {1}},        {"b8", {1}},        {"ubyte", {1}},        {"u8", {1}},
    {"short", {2}},       {"b16", {2}},       {"ushort", {2}},       {"u16", {2}},
    {"sbyte", {1, true}}, {"i8", {1, true}},  {"sshort", {2, true}}, {"i16", {2, true}},
    {"dword", {4}},       {"b32", {4}},       {"dwordx2", {8}},      {"b64", {8}},
    {"dwordx3", {12}},    {"b96", {12}},      {"dwordx4", {16}},     {"b128", {16}},
    {"dwordx8", {32}},    {"b256", {32}},     {"dwordx16", {64}},    {"b512", {64}},
};
// clang-format on

template <class Value, std::size_t kCount>
bool takePrefix(std::string_view& text, const Named<Value> (&table)[kCount], Value& value) {
  for (const auto& entry : table) {
    if (!text.starts_with(entry.name)) continue;
    text.remove_prefix(entry.name.size());
    value = entry.value;
    return true;
  }
  return false;
}

}  // namespace

std::optional<MemoryAccess> findMemoryAccess(std::string_view mnemonic) {
  MemoryAccess access;
  if (!takePrefix(mnemonic, kSpaces, access.space) || !takePrefix(mnemonic, kDirections, access.direction))
    return std::nullopt;
  for (const auto& [name, width] : kWidths) {
    if (name != mnemonic) continue;
    access.bytes = width.bytes;
    access.signExtend = width.signExtend;
    return access;
  }
  return std::nullopt;
}

}  // namespace gcnkit::isa
