#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>

#include "emu/vector_step.h"
#include "object/kernel.h"
#include "target/target.h"

namespace gcnkit::emu {

// The high dwords of the flat addresses that reach LDS and scratch. No host address is this large.
inline constexpr u32 kSharedAperture = 0x10000;
inline constexpr u32 kPrivateAperture = 0x20000;

inline constexpr isa::ValueType kBits32 = isa::kValueType<u32>;
inline constexpr isa::ValueType kBits64 = isa::kValueType<u64>;

// Thrown while lowering an instruction that cannot run. A wave that reaches it stops the launch.
struct Refusal {
  std::string rule;
  std::string message;
};

struct Recording;

// What a block is lowered for.
struct Setting {
  const Target& target;
  const KernelDescriptor& descriptor;
  u32 mode;
  u64 imageAddress;
  bool sramEcc = false;
  bool hostFlushes = kHostCanFlush;  // denormals, so that plain arithmetic needs no steps for that
  Recording* recording = nullptr;    // for a compiled engine
  std::optional<unsigned> site;      // which also numbers the memory instructions
};

// Turns one instruction into steps at the end of a block.
class Lowering {
 public:
  Lowering(const Setting& setting, const isa::Instruction& instruction, Block& block)
      : setting(setting), target(setting.target), instruction(instruction), block_(block) {}

  const Setting& setting;
  const Target& target;
  const isa::Instruction& instruction;  // outlives the block, so steps may point to it

  std::string_view name() const { return instruction.mnemonic; }
  unsigned waveSize() const { return setting.descriptor.waveSize; }
  const isa::Operand& operand(unsigned index) const;
  [[noreturn]] void refuse(std::string_view why) const;

  // Asking for a modifier counts as modelling it. An instruction with any other modifier is refused.
  const isa::Modifier* modifier(std::string_view name);
  bool flag(std::string_view name) { return modifier(name) != nullptr; }
  i64 number(std::string_view name, i64 otherwise = 0);
  u32 bits(std::string_view name, u32 otherwise = 0);  // op_sel:[1,0,1] is 0b101
  void ignore(std::initializer_list<std::string_view> names);
  void refuseOtherModifiers() const;

  // The first row of a VGPR or AGPR operand, which must lie in what the descriptor allocates.
  Slot vectorSlot(const isa::Operand& operand) const;
  Slot scalarDestination(const isa::Operand& operand) const;
  Scalar scalarSource(const isa::Operand& operand, isa::ValueType type = kBits32);
  // A slot that holds a lane mask operand, even a constant one.
  Slot maskSource(const isa::Operand& operand);
  // Any operand, as an argument of the lane loop. Modifiers are not applied.
  LaneArgument laneSource(const isa::Operand& operand, isa::ValueType type = kBits32);
  LaneArgument broadcast(Scalar value);
  // The same lanes in consecutive whole rows, which are temporary ones if need be.
  Slot wholeRows(LaneArgument value, unsigned dwords = 1);

  // These last until the end of the instruction.
  Slot temporaryRows(unsigned count);
  Slot temporaryScalars(unsigned count);
  // Spreads memory instructions over Wave::sites. Writes have their own, so that none finds the arguments
  // there.
  unsigned accessSite(bool writes = false) const {
    constexpr unsigned kOfWrites = 5;
    const u64 number = instruction.address / 8;
    return setting.site.value_or(writes ? number % kOfWrites
                                        : kOfWrites + number % (kAccessSites - kOfWrites));
  }

  // Appends an action, `void(Wave&)`. It must be trivially copyable: keep() holds anything larger.
  template <class Action>
  void emit(const Action& action) {
    append(actionStep<Action>, action);
  }
  // Ends the block with an action, `const Block*(Wave&)`.
  template <class Action>
  void emitExit(const Action& action) {
    append(exitStep<Action>, action);
    endsBlock_ = true;
  }
  template <class Payload>
  void append(Handler handler, const Payload& payload) {
    emitBroadcasts();
    useHostMode({});
    appendStep(handler, payload);
  }
  // Appends a lane loop. The CPU's float mode is changed only where a step needs another.
  void append(Handler handler, const LaneOperands& operands, HostFloatMode mode = {});
  template <class T>
  const T* keep(T value) {
    auto kept = std::make_shared<const T>(std::move(value));
    block_.kept.push_back(kept);
    return kept.get();
  }
  const Link* link(u64 address);
  bool endsBlock() const { return endsBlock_; }

  // Applies a lane function to the lanes in `mask`.
  template <auto kFunction>
  void emitLanes(Slot result, Slot mask, std::initializer_list<LaneArgument> arguments) {
    appendLanes(vectorStep<kFunction>, isa::signatureOf(kFunction).result.dwords(), result, mask, arguments);
  }
  // Applies a lane function to all lanes, into temporary rows.
  template <auto kFunction>
  LaneArgument compute(std::initializer_list<LaneArgument> arguments) {
    const Slot result = temporaryRows(isa::signatureOf(kFunction).result.dwords());
    emitLanes<kFunction>(result, kAllLanesSlot, arguments);
    return {result};
  }
  // Copies whole rows to the lanes in `mask`.
  void emitCopy(Slot to, LaneArgument from, unsigned dwords, Slot mask = isa::kExec);

  // For the second half of a dual-issue pair: reads of the first half's destination get its old value.
  void redirect(const isa::Operand& operand, Slot saved);

 private:
  // A broadcast is emitted only once a step needs its row. Hot steps read the scalar itself.
  struct PendingBroadcast {
    Slot row;
    Scalar value;
  };

  void emitBroadcasts();
  void useHostMode(HostFloatMode mode);
  bool appendHot(Handler general, const LaneOperands& operands, HostFloatMode mode);
  template <class Payload>
  void appendStep(Handler handler, const Payload& payload) {
    static_assert(std::is_trivially_copyable_v<Payload> && alignof(Payload) <= alignof(Step));
    const StepOf<Payload> step{{handler}, payload};
    appendBytes(&step, sizeof step);
  }
  template <class Action>
  void appendAction(const Action& action) {
    appendStep(actionStep<Action>, action);
  }
  void appendBytes(const void* step, std::size_t size);
  void appendLanes(Handler handler, unsigned rows, Slot result, Slot mask,
                   std::initializer_list<LaneArgument> arguments);
  Scalar symbolSource(const isa::Operand& operand, isa::ValueType type);

  Block& block_;
  std::vector<PendingBroadcast> pending_;
  u64 usedModifiers_ = 0;
  Slot nextRow_ = kTemporaryRows;
  Slot nextScalar_ = kTemporaryScalars;
  Slot redirectFrom_ = 0;
  Slot redirectTo_ = 0;
  bool endsBlock_ = false;
};

// A setting as an argument of a lane function.
inline LaneArgument settingOf(unsigned value) { return {static_cast<Slot>(value)}; }

}  // namespace gcnkit::emu
