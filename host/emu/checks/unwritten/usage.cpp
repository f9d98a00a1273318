#include "emu/checks/unwritten/usage.h"

#include <algorithm>

namespace gcnkit::emu::checks {
namespace {

// Calls visit(register, halves) for the vector registers with a unit in this word of a set.
template <class Visit>
void forEachRegister(u64 word, u64 units, Visit visit) {
  constexpr u64 kLowHalves = 0x5555555555555555;
  forEachLane((units | units >> 1) & kLowHalves,
              [&](unsigned bit) { visit(vectorRegisterOf(word * 64 + bit), units >> bit & kBothHalves); });
}

}  // namespace

Usage::Word& Usage::wordOf(unsigned unit) {
  const auto found = std::ranges::find(words_, unit / 64, &Word::index);
  return found != words_.end() ? *found : words_.emplace_back(unit / 64);
}

void Usage::addTouch(const Touch& touch, bool writes) {
  for (unsigned index = touch.first; index < touch.end(); ++index) {
    Word& word = wordOf(unitOf(index));
    const u64 units = u64{touch.isScalar() ? kLowHalf : touch.halves} << unitOf(index) % 64;
    word.touched |= units;
    if (touch.isScalar() || touch.lanes == Touch::Lanes::All) {
      (writes ? word.writesAll : word.readsAll) |= units & ~word.writesAll;
    } else if (touch.lanes == Touch::Lanes::Active) {
      (writes ? word.writesActive : word.readsActive) |= units & ~(word.writesAll | word.writesActive);
    } else if (const OneLane one{touch.first, touch.lane}; std::ranges::count(laneWrites_, one) == 0) {
      (writes ? laneWrites_ : laneReads_).push_back(one);
    }
  }
}

void Usage::copyQuickWords() {
  for (unsigned word = 0; word < std::min<std::size_t>(words_.size(), kQuickWords); ++word) {
    quickIndex_[word] = words_[word].index;
    quickTouched_[word] = words_[word].touched;
  }
  if (words_.size() <= kQuickWords) return;
  quickIndex_[0] = kAlwaysMarkedUnit / 64;
  quickTouched_[0] = u64{1} << kAlwaysMarkedUnit % 64;
}

void Usage::add(const Facts& facts) {
  if (facts.indexed) {
    Word& word = wordOf(kAlwaysMarkedUnit);
    word.touched |= word.readsAll |= u64{1} << kAlwaysMarkedUnit % 64;
  } else {
    for (const Touch& read : facts.reads) addTouch(read, false);
    for (const Touch& write : facts.writes) addTouch(write, true);
  }
  copyQuickWords();
}

bool Usage::readsMarks(u64 exec, RegisterMarks& marks) const {
  u64 found = 0;
  for (const Word& word : words_) {
    found |= marks.marked[word.index] & word.readsAll;
    forEachRegister(
        word.index, marks.markedInFocus(word.index) & word.readsActive,
        [&](unsigned index, unsigned halves) { found |= marks.review(index).lanes(halves) & exec; });
  }
  for (const auto [index, lane] : laneReads_) found |= marks.row(index).lanes() >> lane & 1;
  return found != 0;
}

bool Usage::applyIfClean(const Wave& wave, RegisterMarks& marks) const {
  const u64 exec = wave.exec();
  marks.focusOn(exec);
  if (readsMarks(exec, marks)) return false;
  const auto clear = [&](unsigned index, u64 lanes, unsigned halves) {
    marks.changeRow(index, [&](Marks& row) { row.clear(lanes, halves); });
  };
  for (const Word& word : words_) {
    marks.marked[word.index] &= ~(word.writesAll | (exec == wave.allLanes ? word.writesActive : 0));
    forEachRegister(word.index, marks.markedInFocus(word.index) & word.writesActive,
                    [&](unsigned index, unsigned halves) { clear(index, exec, halves); });
  }
  for (const auto [index, lane] : laneWrites_) clear(index, u64{1} << lane, kBothHalves);
  return true;
}

}  // namespace gcnkit::emu::checks
