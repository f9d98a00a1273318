#include "emu/lower/vector_alu.h"

namespace gcnkit::emu {
namespace {

using isa::Field;
using isa::Number;
using isa::OperandKind;
using isa::ValueType;

// The settings of isa::changeSigns.
constexpr unsigned kLowSign = 1;
constexpr unsigned kTopSign = 2;

// Modifies one source: rows by adding steps, and a constant at once.
class SourceModifier {
 public:
  SourceModifier(Lowering& lowering, const VectorSource& source)
      : lowering_(lowering), source_(source), operand_(source.operand), type_(source.type) {
    if (type_.number == Number::Mixed)
      type_ = ownBit("op_sel_hi") ? isa::kValueType<f16> : isa::kValueType<f32>;
  }

  LaneArgument ofLanes(LaneArgument value) {
    lanes_ = value;
    modify();
    lanes_.shift = shift_;
    return lanes_;
  }

  LaneArgument ofConstant() {
    constant_ = constantBits();
    modify();
    const u64 bits = constant_.value_or(0);
    const LaneArgument low = lowering_.broadcast({.constant = static_cast<u32>(bits) >> shift_});
    if (type_.dwords() == 2) lowering_.broadcast({.constant = bits >> 32});
    return low;
  }

 private:
  bool ownBit(std::string_view modifier, u32 otherwise = 0) {
    return (lowering_.bits(modifier, otherwise) >> source_.position & 1) != 0;
  }

  u64 constantBits() const {
    const u64 bits = operand_.constantBits(type_);
    if (type_.packed && type_.bits == 32) return bits << 32 | bits;
    const isa::Instruction& instruction = lowering_.instruction;
    if (operand_.kind == OperandKind::Literal) {
      // LLVM prints only the low half of a 16-bit operand's literal.
      return type_.isHalf() && source_.highHalf ? instruction.words[instruction.size / sizeof(u32) - 1]
                                                : bits;
    }
    return type_.packed && source_.rules.repeatsConstants ? (bits & 0xffff) * 0x10001 : bits;
  }

  template <auto kFunction, class... Settings>
  void apply(Settings... settings) {
    if (constant_) {
      constant_ = kFunction(*constant_, isa::Selector{settings}...);
    } else {
      lanes_ = lowering_.compute<kFunction>({lanes_, settingOf(settings)...});
    }
  }

  void modify() {
    if (source_.position < 2) {
      extract(sdwaField(lowering_.modifier(source_.position == 0 ? "src0_sel" : "src1_sel")),
              operand_.signExtend);
    }
    if (source_.type.number == Number::Mixed) {
      modifyMixed();
    } else if (type_.packed) {
      modifyPair();
    } else {
      modifySingle();
    }
  }

  void modifySingle() {
    if (source_.highHalf) {
      if (!type_.isHalf() && operand_.half == isa::Half::Whole)
        lowering_.refuse("op_sel on an operand that is not 16 bits wide is not modelled");
      extract({16, 16}, false);
    }
    bool absolute = operand_.absolute;
    bool negate = operand_.negate;
    if (type_.number == Number::Float) {
      // The addend of a dot product. Compilers negate that of a dot2 by setting both bits.
      negate |= ownBit("neg_lo");
      absolute |= ownBit("neg_hi") && lowering_.name().starts_with("v_dot4");
    }
    const unsigned sign = type_.bits == 16 && shift_ == 0 ? kLowSign : kTopSign;
    changeSigns(absolute ? sign : 0, negate ? sign : 0);
    flush();
  }

  void modifyPair() {
    const unsigned low = source_.highHalf ? 1 : 0;
    const unsigned high = source_.position == kOldValuePosition || ownBit("op_sel_hi", ~0U) ? 1 : 0;
    if (type_.bits == 32) {
      const auto gap = static_cast<i8>((static_cast<int>(high) - static_cast<int>(low)) * lanes_.gap);
      lanes_ = lanes_.dword(low);
      lanes_.gap = gap;
    } else if (low != 0 || high != 1) {
      apply<isa::selectHalves>(low * 16, high * 16);
    }
    const auto signs = [](bool ofLow, bool ofHigh) {
      return (ofLow ? kLowSign : 0) | (ofHigh ? kTopSign : 0);
    };
    const bool absolute = operand_.absolute;
    const bool negate = operand_.negate;
    if (lowering_.name() == "v_dot2c_f32_bf16") {
      changeSigns(0, signs(negate, absolute));  // its neg and abs bits stand for neg_lo and neg_hi
    } else {
      changeSigns(signs(absolute, absolute), signs(ownBit("neg_lo") || negate, ownBit("neg_hi") || negate));
    }
    flush();
  }

  void modifyMixed() {
    flush();
    if (type_.bits == 16) apply<isa::widenHalf>(source_.highHalf ? 16U : 0U);
    changeSigns(operand_.absolute ? kTopSign : 0, operand_.negate ? kTopSign : 0);
  }

  void extract(Field field, bool signExtend) {
    if (field.width == 32) return;
    if (field.width == 16 && type_.isHalf()) {
      shift_ = field.offset;
    } else if (signExtend) {
      apply<isa::extractSignedField>(field.offset, field.width);
    } else {
      apply<isa::extractField>(field.offset, field.width);
    }
  }

  void changeSigns(unsigned clear, unsigned flip) {
    if ((clear | flip) == 0) return;
    if (type_.dwords() == 2) {
      apply<isa::changeSigns<u64>>(clear, flip);
    } else {
      apply<isa::changeSigns<u32>>(clear, flip);
    }
  }

  void flush() {
    const FloatMode mode(lowering_, type_, source_.rules);
    if (!mode.flushesSources || !mode.flushedByStep) return;
    withFloatFormat(type_, [&]<class T, class Bits>() { apply<isa::flushDenormals<T, Bits>>(); });
  }

  Lowering& lowering_;
  const VectorSource& source_;
  const isa::Operand& operand_;
  ValueType type_;  // of what is read from the register
  LaneArgument lanes_;
  std::optional<u64> constant_;
  u8 shift_ = 0;  // a 16-bit value stays in its half, where the lane loop reads it
};

}  // namespace

Field sdwaField(const isa::Modifier* selection) {
  if (selection == nullptr || selection->value == "DWORD") return {};
  const unsigned width = selection->value.starts_with("BYTE") ? 8 : 16;
  return {(selection->value.back() - '0') * width, width};
}

LaneArgument modifySource(Lowering& lowering, const VectorSource& source, LaneArgument value) {
  return SourceModifier(lowering, source).ofLanes(value);
}

LaneArgument modifiedConstant(Lowering& lowering, const VectorSource& source) {
  return SourceModifier(lowering, source).ofConstant();
}

}  // namespace gcnkit::emu
