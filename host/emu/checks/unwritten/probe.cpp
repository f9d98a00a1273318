#include <algorithm>

#include "emu/checks/state.h"
#include "emu/checks/unwritten/spread.h"

// Probing needs no second description of any instruction, and marks only what junk can really change.
namespace gcnkit::emu::checks {
namespace {

// All zeros and all ones show where bits are moved to. The others are a large positive and a large negative
// number in any float format, and their scattered bits keep two unwritten values from cancelling out.
struct Junk {
  u32 fixed;
  u32 scattered;
};
constexpr Junk kJunks[] = {{0, 0}, {~0U, 0}, {0x70007000, 0x0bff0bff}, {0xf000f000, 0x0bff0bff}};

template <class T>
T fill(Junk junk, T key) {
  const T mixed = (key + junk.fixed) * 0x9e3779b1;
  return junk.fixed | ((mixed ^ mixed >> 15) & junk.scattered);
}

struct Register {
  explicit Register(unsigned index) : index(index) {}  // NOLINT(*-member-init): the rows are large

  unsigned index;
  bool written = false;
  alignas(64) u32 marks[kMaxLanes];
  alignas(64) u32 firstResult[kMaxLanes];
  alignas(64) u32 varied[kMaxLanes];

  bool isScalar() const { return index < isa::kFirstVgpr; }
};

void gather(Wave& wave, const Site& site, std::vector<Register>& registers) {
  RegisterMarks& marks = wave.checks->registers;
  registers.clear();
  const auto add = [&](const Touch& touch, bool written) {
    const unsigned first = firstOf(wave, touch);
    for (unsigned index = first; index < first + touch.count && marks.exists(index); ++index) {
      if (std::ranges::count(registers, index, &Register::index) != 0) continue;
      if (touch.isScalar() && !written && marks.markedHalves(index) == 0) continue;
      Register& added = registers.emplace_back(index);
      added.written = written;
      if (added.isScalar()) {
        added.marks[0] = marks.scalar(index);
      } else {
        marks.row(index).expand(added.marks);
      }
    }
  };
  for (const Touch& write : site.facts.writes) add(write, true);
  for (const Touch& read : site.facts.reads) add(read, false);
}

void setInput(Wave& spare, const Wave& wave, const Register& input, Junk junk) {
  const Slot slot = slotOf(input.index);
  if (input.isScalar()) {
    spare.file[slot] = (wave.file[slot] & ~input.marks[0]) | (fill<u32>(junk, slot) & input.marks[0]);
    return;
  }
  for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
    const Chunk marks = loadChunk(input.marks + first);
    storeChunk(spare.file + slot + first, (loadChunk(wave.file + slot + first) & ~marks) |
                                              (fill<Chunk>(junk, kLaneInChunk + (slot + first)) & marks));
  }
}

void noteResult(const Wave& spare, Register& output, bool isFirst) {
  const unsigned size = output.isScalar() ? kChunkLanes : spare.size;
  for (unsigned first = 0; first < size; first += kChunkLanes) {
    const Chunk result = output.isScalar() ? Chunk(spare.file[output.index])
                                           : loadChunk(spare.file + slotOf(output.index) + first);
    if (isFirst) storeChunk(output.firstResult + first, result);
    storeChunk(output.varied + first,
               isFirst ? Chunk{}
                       : loadChunk(output.varied + first) | (loadChunk(output.firstResult + first) ^ result));
  }
}

}  // namespace

void probe(Wave& wave, const Site& site, const Origin& origin) {
  thread_local std::vector<Register> registers;
  gather(wave, site, registers);
  Wave& spare = spareWave(wave);
  std::copy_n(wave.file, kDiscardSlot, spare.file);
  for (const Junk& junk : kJunks) {
    for (const Register& input : registers) setInput(spare, wave, input, junk);
    site.run(spare);
    for (Register& output : registers) {
      if (output.written) noteResult(spare, output, &junk == kJunks);
    }
  }

  RegisterMarks& marks = wave.checks->registers;
  for (const Register& output : registers) {
    if (!output.written) break;
    if (output.isScalar()) {
      marks.setScalar(output.index, output.varied[0], origin);
      continue;
    }
    // Lanes that stay as they were keep their own origin.
    const u64 changed = lanesWhere(wave, output.varied, [](Chunk bits) { return bits != 0; }) &
                        (site.facts.writes.front().lanesOf(wave) | marks.mask(isa::kExec, wave.size / 32));
    marks.changeRow(output.index, [&](Marks& row) {
      row.assign(wave.allLanes, output.varied, changed != 0 ? origin : row.origin());
    });
  }
}

}  // namespace gcnkit::emu::checks
