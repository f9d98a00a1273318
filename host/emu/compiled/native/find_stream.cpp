#include <algorithm>

#include "emu/compiled/functions.h"
#include "emu/compiled/native/stream.h"
#include "emu/compiled/native/uses.h"

namespace gcnkit::emu::native {
namespace {

// Past this many operations on lanes, the addresses are too small a part to pay for another copy.
constexpr unsigned kLongestStream = 128;
constexpr unsigned kMostAccesses = 12;  // each is compared with every other

// If each source rises evenly from lane to lane, so does the result, unless it wraps or is rounded. Either
// would show in the first, second and last lanes. Of the two sources in `factors`, only one may vary, and a
// shift's count is named twice.
struct Linear {
  std::string_view name;
  std::optional<std::pair<unsigned, unsigned>> factors;
};
// clang-format off
constexpr Linear kLinear[] = {
    {"copy", {}}, {"v_mov_b32", {}}, {"v_mov_b64", {}}, {"v_add_u32", {}}, {"v_add3_u32", {}}, {"v_add_co_u32", {}},
    {"v_addc_co_u32", {}}, {"v_sub_u32", {}}, {"v_subrev_u32", {}},
    {"v_lshlrev_b32", {{0, 0}}}, {"v_lshlrev_b64", {{0, 0}}}, {"v_ashrrev_i32", {{0, 0}}},
    {"v_lshl_add_u32", {{1, 1}}}, {"v_lshl_add_u64", {{1, 1}}}, {"v_add_lshl_u32", {{2, 2}}},
    {"v_mul_lo_u32", {{0, 1}}}, {"v_mad_u64_u32", {{0, 1}}}, {"v_mad_i64_i32", {{0, 1}}},
};
// clang-format on

// What a slot holds, as far as the stream has come. A lane mask is Carry, or else Other.
struct Value {
  enum Kind : u8 { Uniform, Rising, Carry, Other } kind = Uniform;
  std::set<std::size_t> pieces;
  std::set<Slot> inputs;

  void take(const Value& from) {
    kind = std::max(kind, from.kind);
    pieces.insert(from.pieces.begin(), from.pieces.end());
    inputs.insert(from.inputs.begin(), from.inputs.end());
  }
};

class Values {
 public:
  Value at(Slot slot) const {
    if (const auto found = values_.find(slot); found != values_.end()) return found->second;
    if (slot >= kZeroSlot && slot < kDiscardSlot) return {};
    return {isRow(slot) ? Value::Rising : Value::Uniform, {}, {slot}};
  }

  Value of(const std::vector<Slot>& slots) const {
    Value all;
    for (const Slot slot : slots) all.take(at(slot));
    return all;
  }

  void follow(std::size_t index, const Operation& operation, const Uses& uses) {
    Value result = of(uses.read);
    result.pieces.insert(index);
    const auto* lanes = std::get_if<op::Lanes>(&operation.what);
    if (lanes != nullptr) {
      const bool known = result.kind != Value::Other && isLinear(lanes->operands, *functionOf(operation)) &&
                         std::ranges::all_of(uses.read, [&](Slot slot) {
                           return isRow(slot) || at(slot).kind == Value::Carry;
                         });
      result.kind = known ? std::min(result.kind, Value::Rising) : Value::Other;
    } else if (result.kind != Value::Uniform || !isAnyOf<op::ScalarAlu, op::Broadcast>(operation)) {
      result.kind = Value::Other;
    }
    for (const Slot slot : uses.written) {
      values_[slot] = result;
      if (lanes != nullptr && !isRow(slot)) values_[slot].kind = std::max(result.kind, Value::Carry);
    }
  }

 private:
  bool isLinear(const LaneOperands& operands, const isa::Definition& function) const {
    const auto* linear = std::ranges::find(kLinear, function.name, &Linear::name);
    if (linear == std::end(kLinear) || (operands.mask != isa::kExec && operands.mask != kAllLanesSlot))
      return false;
    for (unsigned index = 0; index < function.signature.count; ++index) {
      const isa::Role role = function.signature.parameters[index].role;
      const Slot slot = operands.arguments[index].slot;
      if (role == isa::Role::Clamp && slot != 0) return false;
    }
    const auto varies = [&](unsigned index) {
      return at(operands.arguments[index].slot).kind != Value::Uniform;
    };
    return !linear->factors || !varies(linear->factors->first) || !varies(linear->factors->second);
  }

  std::map<Slot, Value> values_;
};

}  // namespace

std::optional<Stream> findStream(std::span<const Piece> pieces, unsigned waveSize, const Guesses& guesses) {
  Values values;
  Value addresses;
  unsigned accesses = 0;
  bool fullExec = true;
  std::size_t length = 0;
  std::size_t whole = 0;  // pieces up to the end of an instruction
  for (unsigned onLanes = 0; length < pieces.size() && onLanes < kLongestStream;) {
    const Operation& operation = *pieces[length].operation;
    const std::optional<Uses> uses = usesOf(operation, waveSize);
    if (!uses) break;
    if (const std::optional<Move> move = moveOf(operation)) {
      const Value address = values.of(move->addressSlots);
      ++accesses;
      if (!fullExec || accesses > kMostAccesses || uses->mask != isa::kExec ||
          address.kind != Value::Rising || !guesses.consecutive.contains(&operation))
        break;
      addresses.take(address);
      addresses.pieces.insert(length);
    }
    values.follow(length, operation, *uses);
    fullExec &= !uses->writesExec();
    onLanes += isAnyOf<op::Lanes>(operation);
    if (&operation == &pieces[length++].at->operations.back()) whole = length;
  }
  if (addresses.pieces.empty() || *addresses.pieces.rbegin() >= whole) return {};
  return Stream{whole, addresses.pieces, addresses.inputs};
}

}  // namespace gcnkit::emu::native
