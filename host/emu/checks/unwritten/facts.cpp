#include "emu/checks/unwritten/facts.h"

#include <algorithm>
#include <functional>

#include "emu/lower/control.h"
#include "isa/definition.h"

namespace gcnkit::emu::checks {
namespace {

using isa::Access;
using isa::Half;
using isa::Purpose;
using isa::Role;
using isa::Trait;

u8 halvesOf(Half half) { return half == Half::High ? kHighHalf : kLowHalf; }

// Where in doubt, a source is read as a whole and a destination is partly kept. That is only slower, since
// probing finds out the truth.
class Describer {
 public:
  explicit Describer(const Lowering& lowering)
      : lowering_(lowering),
        instruction_(lowering.instruction),
        definition_(isa::findDefinition(lowering.name(), lowering.target)),
        facts_{.effects = isa::effectsOf(instruction_, lowering.target, lowering.waveSize())},
        effects_(facts_.effects) {
    facts_.indexed = effects_.has(Trait::Indexed) ||
                     ((lowering.setting.mode & kModeGprIndex) != 0 && effects_.pipe == isa::Pipe::VectorAlu);
    plain_ = isPlain();
  }

  Facts describe() && {
    facts_.reads.reserve(effects_.reads.size() + 1);
    for (const Access& read : effects_.reads) addRead(read);
    for (const Access& write : effects_.writes) addWrite(write);
    facts_.spread = spread();
    return std::move(facts_);
  }

 private:
  bool startsWith(std::initializer_list<std::string_view> starts) const {
    return std::ranges::any_of(starts, [&](auto start) { return lowering_.name().starts_with(start); });
  }

  template <class Test>
  bool anySource(Test test) const {
    return std::ranges::any_of(definition_->signature, [&](const isa::Parameter& parameter) {
      return parameter.role == Role::Source && test(parameter.type);
    });
  }

  // A function of one lane, each of whose operands is whole registers or a known half.
  bool isPlain() const {
    if (definition_ == nullptr || facts_.indexed || instruction_.second || effects_.has(Trait::Dpp) ||
        effects_.has(Trait::Sdwa)) {
      return false;
    }
    const isa::Signature& signature = definition_->signature;
    const auto namesHalf = [](const isa::Operand& operand) { return operand.half != Half::Whole; };
    return !signature.result.packed && !signature.takes(Role::OpSel) && !signature.takes(Role::Selector) &&
           !anySource(
               [](isa::ValueType type) { return type.elements > 1 || type.number == isa::Number::Mixed; }) &&
           (!anySource(std::mem_fn(&isa::ValueType::isHalf)) || readsOnlyHalves()) &&
           (instruction_.findModifier("op_sel") == nullptr ||
            std::ranges::any_of(instruction_.operands, namesHalf));
  }

  bool readsOnlyHalves() const {
    return !anySource([](isa::ValueType type) { return !type.isHalf(); });
  }

  u8 halvesRead(const Access& read) const {
    if (read.half != Half::Whole) return halvesOf(read.half);
    if (const auto& access = effects_.memory; access && read.purpose == Purpose::Data) {
      const bool narrow = access->components == 0 ? access->bytes <= 2
                                                  : access->components == 1 && access->half != Half::Whole;
      return narrow ? halvesOf(access->half) : kBothHalves;
    }
    if (!plain_) return kBothHalves;
    const bool half = read.purpose == Purpose::Source
                          ? readsOnlyHalves()
                          : read.purpose == Purpose::Accumulator && definition_->signature.result.isHalf();
    return half && instruction_.findModifier("op_sel") == nullptr ? kLowHalf : kBothHalves;
  }

  isa::RegisterIndex indexOf(const Access& access) const {
    if (!facts_.indexed || access.operand == Access::kImplicit || access.isAgpr() ||
        access.isScalar() != startsWith({"s_"})) {
      return {};
    }
    const auto results = std::ranges::count_if(
        effects_.writes, [](const Access& write) { return write.operand != Access::kImplicit; });
    const auto source = startsWith({"v_swaprel"}) ? 0 : std::max<i64>(access.operand - results, 0);
    return registerIndexOf(
        lowering_, access.operand == 0 ? IndexedOperand::Destination : static_cast<IndexedOperand>(source));
  }

  Touch touchOf(const Access& access) const {
    return {
        .first = access.first, .count = access.count, .purpose = access.purpose, .index = indexOf(access)};
  }

  void chooseNamedLane(Touch& touch) const {
    const isa::Operand& lane = lowering_.operand(2);
    touch.lanes = lane.kind == isa::OperandKind::Integer ? Touch::Lanes::One : Touch::Lanes::All;
    touch.lane = lane.integer & (lowering_.waveSize() - 1);
  }

  // With no lane active, v_readfirstlane_b32 reads the first.
  bool readsIdleLanes() const {
    const bool byOption = startsWith({"v_permlane"}) && instruction_.findModifier("op_sel") != nullptr;
    return effects_.has(Trait::Matrix) || startsWith({"v_permlane64", "ds_bpermute_fi", "v_readfirstlane"}) ||
           byOption || instruction_.findModifier("fi") != nullptr;
  }

  void addRead(const Access& read) {
    Touch touch = touchOf(read);
    touch.halves = halvesRead(read);
    if (read.isVector() && startsWith({"v_readlane_"})) {
      chooseNamedLane(touch);
    } else if (readsIdleLanes()) {
      touch.lanes = Touch::Lanes::All;
    }
    facts_.reads.push_back(touch);
  }

  void addWrite(const Access& write) {
    Touch touch = touchOf(write);
    bool keepsSome = write.partial;
    if (effects_.memory) {
      // With SRAM ECC, a d16 load writes the other half too.
      if (write.partial && !lowering_.setting.sramEcc) touch.halves = halvesOf(write.half);
      keepsSome = false;
    } else if (plain_ && write.partial && write.isVector()) {
      touch.halves = halvesOf(write.half);
      keepsSome = false;
    } else if (startsWith({"v_writelane_"})) {
      chooseNamedLane(touch);
      keepsSome = touch.lanes == Touch::Lanes::All;
    } else if (effects_.has(Trait::Matrix)) {
      touch.lanes = Touch::Lanes::All;
    }
    facts_.writes.push_back(touch);
    touch.purpose = Purpose::Accumulator;
    if (keepsSome) facts_.reads.push_back(touch);
  }

  // x - x and x == x are the same whatever x holds.
  bool repeatsSource() const {
    const std::vector<Access>& reads = effects_.reads;
    return reads.size() > 1 && reads[0].first == reads[1].first;
  }

  // Only a vector register is printed with the half that op_sel picks.
  bool picksHalfOfScalar() const {
    return instruction_.findModifier("op_sel") != nullptr &&
           std::ranges::any_of(effects_.reads, [](const Access& read) {
             return read.isScalar() && read.purpose == Purpose::Source;
           });
  }

  Spread spread() const {
    if (definition_ == nullptr) {
      const bool computes =
          effects_.pipe == isa::Pipe::VectorAlu || effects_.has(Trait::CrossLane) || facts_.indexed;
      return computes ? Spread::Probed : Spread::None;
    }
    if (!plain_ || repeatsSource() || startsWith({"v_cmp_f_", "v_cmp_t_", "v_cmp_tru_"}))
      return Spread::Probed;
    if (picksHalfOfScalar()) return Spread::Probed;
    if (startsWith({"v_cmp", "s_cmp"})) return Spread::Whole;
    if (startsWith({"s_", "v_s_", "v_cndmask", "v_pack"})) return Spread::Probed;
    if (anySource([](isa::ValueType type) { return type.number == isa::Number::Float; }))
      return Spread::Whole;
    if (definition_->signature.result.bits < 32 || readsOnlyHalves()) return Spread::Probed;
    if (startsWith({"v_mov_b", "v_accvgpr_"})) return Spread::Moved;
    if (startsWith({"v_min", "v_max", "v_med3"})) return Spread::Whole;
    const bool carries = startsWith({"v_add", "v_sub", "v_mul_lo_", "v_mad_u64", "v_mad_i64", "v_mad_co_"});
    return carries && !startsWith({"v_add_lshl"}) ? Spread::Upward : Spread::Probed;
  }

  const Lowering& lowering_;
  const isa::Instruction& instruction_;
  const isa::Definition* definition_;
  Facts facts_;
  const isa::Effects& effects_;
  bool plain_;
};

}  // namespace

Facts factsOf(const Lowering& lowering) {
  return isSkipped(lowering) ? Facts{} : Describer(lowering).describe();
}

}  // namespace gcnkit::emu::checks
