#include "emu/checks/unwritten/spread.h"

#include <algorithm>
#include <optional>

#include "emu/checks/state.h"

namespace gcnkit::emu::checks {
namespace {

using isa::Purpose;

// The marks that an instruction reads.
struct Sources {
  std::optional<Origin> origin;
  u64 halves[4] = {};     // the lanes in which some source has a mark in this half of its up to 64 bits
  bool detailed = false;  // some half is marked only in part
  bool execMarked = false;
};

class SourceReader {
 public:
  SourceReader(Wave& wave, const Site& site) : wave_(wave), marks_(wave.checks->registers), site_(site) {}

  Sources read() && {
    for (const Touch& touch : site_.facts.reads) {
      const unsigned first = firstOf(wave_, touch);
      for (unsigned dword = 0; dword < touch.count; ++dword) {
        if (marks_.markedHalves(first + dword) == 0) continue;
        if (touch.isScalar()) {
          readScalar(touch, first + dword, dword);
        } else {
          readVector(touch, first + dword, dword);
        }
      }
    }
    return sources_;
  }

 private:
  void add(unsigned index, unsigned half, u64 lanes) {
    if (lanes == 0) return;
    sources_.halves[std::min(half, 3U)] |= lanes;
    if (!sources_.origin) sources_.origin = marks_.originOf(index).readBy(site_.instruction);
  }

  void readScalar(const Touch& touch, unsigned index, unsigned dword) {
    const u32 bits = marks_.scalar(index) & bitsOfHalves(touch.halves);
    sources_.execMarked |= touch.purpose == Purpose::ActiveLanes;
    if (touch.purpose == Purpose::Mask || touch.purpose == Purpose::ActiveLanes)
      return add(index, 0, u64{bits} << 32 * dword);
    sources_.detailed |= bits != ~0U;
    add(index, 2 * dword, bits != 0 ? wave_.allLanes : 0);
    add(index, 2 * dword + 1, bits != 0 ? wave_.allLanes : 0);
  }

  void readVector(const Touch& touch, unsigned index, unsigned dword) {
    const Marks& row = marks_.row(index);
    const u64 lanes = sources_.execMarked ? wave_.allLanes : touch.lanesOf(wave_);
    sources_.detailed |= row.isDetailed();
    add(index, 2 * dword, row.lanes(touch.halves & kLowHalf) & lanes);
    add(index, 2 * dword + 1, row.lanes(touch.halves & kHighHalf) & lanes);
  }

  Wave& wave_;
  RegisterMarks& marks_;
  const Site& site_;
  Sources sources_;
};

void clear(Wave& wave, const Touch& write) {
  RegisterMarks& marks = wave.checks->registers;
  const unsigned first = firstOf(wave, write);
  for (unsigned index = first; index < first + write.count; ++index) {
    if (marks.markedHalves(index) == 0) continue;
    if (write.isScalar()) {
      marks.setScalar(index, 0, {});
    } else {
      marks.changeRow(index, [&](Marks& row) { row.clear(write.lanesOf(wave), write.halves); });
    }
  }
}

// Each lane's results follow from its own sources.
void spreadInLanes(Wave& wave, const Site& site, Sources sources, const Origin& origin) {
  RegisterMarks& marks = wave.checks->registers;
  auto& halves = sources.halves;
  const u64 any = halves[0] | halves[1] | halves[2] | halves[3];
  if (site.facts.spread == Spread::Whole) halves[0] = any;
  for (unsigned half = 1; site.facts.spread != Spread::Moved && half < 4; ++half)
    halves[half] |= halves[half - 1];

  const u64 exec = wave.exec();
  for (const Touch& write : site.facts.writes) {
    for (unsigned dword = 0; dword < write.count; ++dword) {
      if (write.isScalar()) {
        marks.setScalar(write.first + dword, write.first == isa::kScc ? 1 : (any & exec) >> 32 * dword,
                        origin);
        continue;
      }
      marks.changeRow(write.first + dword, [&](Marks& row) {
        row.clear(exec, write.halves);
        for (unsigned half = 0; half < 2; ++half) {
          if ((write.halves >> half & 1) != 0) row.mark(halves[2 * dword + half] & exec, 1 << half, origin);
        }
      });
    }
  }
}

}  // namespace

void clearResults(Wave& wave, const Site& site) {
  const isa::Access* data = site.facts.effects.memory ? site.facts.effects.read(Purpose::Data) : nullptr;
  for (const Touch& write : site.facts.writes) {
    if (data == nullptr || !data->covers(write.first)) clear(wave, write);
  }
}

void spreadMarks(Wave& wave, const Site& site) {
  const Spread spread = site.facts.spread;
  if (spread == Spread::None) return clearResults(wave, site);
  const Sources sources = SourceReader(wave, site).read();
  if (!sources.origin) return clearResults(wave, site);
  if (spread == Spread::Probed || sources.execMarked || (sources.detailed && spread != Spread::Whole))
    return probe(wave, site, *sources.origin);
  spreadInLanes(wave, site, sources, *sources.origin);
}

}  // namespace gcnkit::emu::checks
