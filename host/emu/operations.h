#pragma once

#include <optional>
#include <variant>

#include "emu/access/buffer.h"
#include "emu/access/scalar_address.h"
#include "emu/lane_gather.h"
#include "emu/lowering.h"
#include "emu/scalar_step.h"
#include "isa/matrix.h"
#include "isa/parts.h"

// What steps do, as data. Lowering records these for the compiled engines, which write source code from them.
namespace gcnkit::emu {
namespace op {

struct Opaque {};  // only the step itself knows
struct Advice {};  // an engine may leave it out

struct Lanes {
  Handler handler;
  LaneOperands operands;
  HostFloatMode mode;
};
struct ScalarAlu {
  Handler handler;
  ScalarOperands operands;
};
// The one operation that has no step.
struct Broadcast {
  Slot row;
  Scalar value;
};
struct ImageAddress {
  Slot result;
  u64 offset;
};

struct ReadLane {
  Slot result;
  Slot source;
  std::optional<Scalar> lane;  // or else the first active one
};
struct WriteLane {
  Slot result;
  Scalar value;
  Scalar lane;
};
// `mask` gets the active lanes that are enabled, and have a source or are written anyway.
struct Gather {
  LaneGather rows;
  Slot mask;
  u64 writtenAnyway;
  u64 enabled = ~u64{0};
  const LaneMap* map = nullptr;
  Slot sourceLanes = 0;  // a row, where there is no map

  void operator()(Wave& wave, const LaneMap& used) const {
    wave.write64(mask, (rows(wave, used) | writtenAnyway) & enabled & wave.exec());
  }
};
struct Scatter {
  Slot result;
  Slot source;
  Slot targetLanes;
};

// A register that M0 chooses, from `base` to `largest` registers past it.
struct Indexed {
  isa::RegisterIndex index;
  Slot base;
  u32 largest;
};
struct IndexedRows {
  Indexed registers;
  Slot rows;
  unsigned count;
  std::optional<Slot> writtenLanes;  // or else the registers are read
};
struct IndexedScalars {
  Indexed to;
  Indexed from;
  unsigned count;
};

struct GlobalAccess {
  Transfer transfer;
  Slot base;
  Slot offsets;
  i64 immediate;
};
struct WideAccess {
  Transfer transfer;
  Slot addresses;
  i64 immediate;
  bool flat;
};
struct ScratchAccess {
  Transfer transfer;
  Slot offsets;  // 0 for none
  Scalar base;
  i64 immediate;
};
// A lane's address is (offset + (M0 & addedOfM0) + immediate) & usedBits.
struct LdsAccess {
  Transfer transfer;
  Slot offsets;
  u32 immediate;
  u32 addedOfM0 = 0;
  u32 usedBits = ~0U;
  bool endsAtM0 = false;
};
struct BufferAccess {
  Transfer transfer;
  BufferAddress address;
};
struct ScalarLoad {
  ScalarAddress address;
  Slot result;
  bool signExtend;
};

// A store or atomic, which is that of a vector instruction with one lane. Its data is in the transfer's rows.
struct ScalarWrite {
  ScalarAddress address;
  Transfer transfer;
};

// All lanes must be active, or none. `mask` gets those of them that are in `kept`.
struct WholeWave {
  Slot mask;
  u64 kept;
};
struct Transpose {
  Slot result;
  Slot loaded;
  unsigned resultRows;
  unsigned loadedRows;
  unsigned elementBits;
  void (*transposer)(u32* to, const u32* from);
};

// Rows of packed items become a row of numbers for each, by a function of isa/matrix_elements.h.
struct Unpack {
  std::string_view decoder;
  Slot to;
  Slot from;
  unsigned items;
  unsigned firstBit;
  unsigned stride;
};
// An f64 item keeps its two rows, with its sign changed by `flip`. The step interleaves them.
struct MoveDoubles {
  Slot to;
  Slot from;
  unsigned items;
  u32 flip;
};
struct Product {
  isa::MatrixShape shape;
  Slot a = 0;
  Slot b = 0;
  Slot c = 0;  // kZeroSlot for none
  Slot d = 0;  // the same as c, or apart from it
  Slot indices = 0;
  Slot scalesOfA = 0;
  Slot scalesOfB = 0;
  unsigned cbsz = 0;
  unsigned abid = 0;
  unsigned blgp = 0;
};

// The wave's number in its group, and in the next slot whether the group has other waves.
struct WavePlace {
  Slot result;
};
struct Clock {
  Slot result;  // two slots
};

// These two stop the launch with an error.
struct Fail {};
struct FailIfSet {
  Slot tested;
  u32 bits;
};

struct Fence {};
struct Sleep {};
struct Signal {};
struct Barrier {
  bool signals;  // before it waits
};
struct SetMode {
  u32 mode;
};
// The bits of MODE in `mask` come from a register.
struct ComputeMode {
  Slot bits;
  u32 mask;
};
struct End {};
struct Goto {
  u64 target;
};
struct Branch {
  u64 target;
  Slot tested;  // SCC, or a lane mask
  bool ifZero;
};
struct Jump {
  Scalar target;
  Slot savedReturn;
};

}  // namespace op

struct Operation {
  std::variant<op::Opaque, op::Advice, op::Lanes, op::ScalarAlu, op::Broadcast, op::ImageAddress,
               op::ReadLane, op::WriteLane, op::Gather, op::Scatter, op::IndexedRows, op::IndexedScalars,
               op::GlobalAccess, op::WideAccess, op::ScratchAccess, op::LdsAccess, op::BufferAccess,
               FormattedAccess, op::ScalarLoad, op::ScalarWrite, op::WholeWave, op::Transpose, op::Unpack,
               op::MoveDoubles, op::Product, op::WavePlace, op::Clock, op::Fail, op::FailIfSet, op::Fence,
               op::Sleep, op::Signal, op::Barrier, op::SetMode, op::ComputeMode, op::End, op::Goto,
               op::Branch, op::Jump>
      what;
  std::size_t step = 0;  // its place in Block::steps. It returns when it is done, unless it ends the block.
};

struct Recording {
  std::vector<Operation> operations;
  Operation next;
  std::vector<u64> links;
};

// Says what the next step does.
template <class What>
void describe(const Lowering& lowering, const What& what) {
  if (lowering.setting.recording != nullptr) lowering.setting.recording->next.what = what;
}

template <class What, class Action>
void emitAs(Lowering& lowering, const What& what, const Action& action) {
  describe(lowering, what);
  lowering.emit(action);
}

inline void appendScalar(Lowering& lowering, Handler handler, const ScalarOperands& operands) {
  describe(lowering, op::ScalarAlu{handler, operands});
  lowering.append(handler, operands);
}

// Applies a function of scalars.
template <auto kFunction>
void emitScalar(Lowering& lowering, Slot result, Scalar first, Scalar second = {}, Scalar third = {}) {
  appendScalar(lowering, scalarStep<kFunction>, {{first, second, third}, result});
}

}  // namespace gcnkit::emu
