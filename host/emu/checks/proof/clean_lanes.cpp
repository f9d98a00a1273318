#include "emu/checks/proof/clean_lanes.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace gcnkit::emu::checks {

void CleanLanes::grow(Property properties) {
  const std::size_t words = (properties + 63) / 64;
  if (words <= everywhere_.words_.size()) return;
  everywhere_.words_.resize(words);
  for (Mask& mask : masks_) mask.known.words_.resize(words, mask.known.unnumbered());
}

const CleanLanes::Known* CleanLanes::find(Cell cell) const {
  const auto found = std::ranges::lower_bound(masks_, cell, {}, &Mask::cell);
  return found != masks_.end() && found->cell == cell ? &found->known : nullptr;
}

CleanLanes::Known CleanLanes::knownWithin(Cell cell) const {
  const Known* found = find(cell);
  Known known = found != nullptr ? *found : everywhere_;
  known.set(cell.ones(), true);
  return known;
}

CleanLanes::Known CleanLanes::everything() const {
  Known known;
  known.words_.assign(everywhere_.words_.size(), ~u64{0});
  return known;
}

const CleanLanes::Known& CleanLanes::within(Cell mask) {
  if (find(mask) == nullptr) setMask(mask, knownWithin(mask));
  return *find(mask);
}

void CleanLanes::setMask(Cell cell, Known known) {
  known.set(cell.ones(), true);
  const auto place = std::ranges::lower_bound(masks_, cell, {}, &Mask::cell);
  if (place != masks_.end() && place->cell == cell) {
    place->known = std::move(known);
  } else {
    masks_.insert(place, {cell, std::move(known)});
  }
}

void CleanLanes::dropMasks(Cell first, Property properties) {
  masks_.erase(std::ranges::lower_bound(masks_, first, {}, &Mask::cell),
               std::ranges::lower_bound(masks_, Cell{first.clean + properties}, {}, &Mask::cell));
}

void CleanLanes::setUnknown(Cell to, bool clean) {
  dropMasks(to, 1);
  update([=](Known& known) {
    known.set(to.clean, clean);
    known.set(to.ones(), false);
  });
}

void CleanLanes::setConstant(Cell to, u32 value) {
  setUnknown(to, true);
  if (value == 0) assumeZero(to);
  if (value == ~0U) update([=](Known& known) { known.set(to.ones(), true); });
}

void CleanLanes::assumeZero(Cell cell) { setMask(cell, everything()); }

bool CleanLanes::isZero(Cell cell) const {
  const Known* known = find(cell);
  return known != nullptr && (*known)[kNever];
}

void CleanLanes::copy(Cell to, Cell from) {
  if (const Known* known = find(from)) {
    setMask(to, *known);
  } else {
    dropMasks(to, 1);
  }
  update([=](Known& known) {
    known.set(to.clean, known[from.clean]);
    known.set(to.ones(), known[from.ones()]);
  });
}

void CleanLanes::setSubset(Cell to, Cell of) {
  Known subset = knownWithin(of);
  update([=](Known& known) { known.set(to.ones(), false); });
  setMask(to, std::move(subset));
}

void CleanLanes::combine(Cell to, Logic logic, Cell a, Cell b) {
  if (logic == Logic::AndNot && isZero(b) && everywhere_[b.clean]) return copy(to, a);
  if (logic == Logic::AndNot && everywhere_[b.ones()] && everywhere_[b.clean]) return setConstant(to, 0);
  Known result = knownWithin(a);
  const Known withinB = knownWithin(b);
  // The junk of one then lies only where the other is zero.
  const bool bMasksA = withinB[a.clean];
  const bool aMasksB = result[b.clean];
  const auto change = [&](Known& known) {
    const bool cleanA = known[a.clean];
    const bool cleanB = known[b.clean];
    const bool onesA = known[a.ones()];
    const bool onesB = known[b.ones()];
    const bool aDecides =
        logic == Logic::Or || logic == Logic::OrNot ? onesA : logic != Logic::Xor && aMasksB;
    const bool bDecides =
        logic == Logic::Or || logic == Logic::AndNot ? onesB : logic == Logic::And && bMasksA;
    known.set(to.clean, (cleanA && (cleanB || aDecides)) || (cleanB && bDecides));
    known.set(to.ones(), logic == Logic::And     ? onesA && onesB
                         : logic == Logic::Or    ? onesA || onesB
                         : logic == Logic::OrNot ? onesA
                                                 : false);
  };

  const bool aIsMask = find(a) != nullptr;
  const bool bIsMask = find(b) != nullptr;
  std::vector<u64>& words = result.words_;
  if (logic == Logic::And) {
    std::ranges::transform(words, withinB.words_, words.begin(), std::bit_or{});
  } else if (logic != Logic::AndNot) {
    std::ranges::transform(words, withinB.words_, words.begin(), std::bit_and{});
  }
  if (!result[kNever]) change(result);
  update(change);
  const bool isMask = logic == Logic::And      ? aIsMask || bIsMask
                      : logic == Logic::AndNot ? aIsMask
                                               : logic != Logic::OrNot && aIsMask && bIsMask;
  if (isMask) return setMask(to, std::move(result));
  dropMasks(to, 1);
}

void CleanLanes::forgetLanes(Cell first) {
  dropMasks(first, kLaneProperties);
  update([=](Known& known) { std::fill_n(&known.words_[first.clean / 64], kLaneProperties / 64, 0); });
}

void CleanLanes::copyLanes(Cell to, Cell from) {
  if (to == from) return;
  dropMasks(to, kLaneProperties);
  std::vector<Mask> copies;
  for (const Mask& mask : masks_) {
    if (const Property lane = mask.cell.clean - from.clean; lane < kLaneProperties)
      copies.push_back({{to.clean + lane}, mask.known});
  }
  masks_.insert(std::ranges::lower_bound(masks_, to, {}, &Mask::cell), std::move_iterator(copies.begin()),
                std::move_iterator(copies.end()));
  update([=](Known& known) {
    std::copy_n(&known.words_[from.clean / 64], kLaneProperties / 64, &known.words_[to.clean / 64]);
  });
}

bool CleanLanes::join(const CleanLanes& other) {
  grow(64 * other.everywhere_.words_.size());
  bool changed =
      std::erase_if(masks_, [&](const Mask& mask) { return other.find(mask.cell) == nullptr; }) != 0;
  const auto meet = [&](Known& own, const Known& theirs) {
    for (std::size_t word = 0; word < own.words_.size(); ++word) {
      const u64 kept =
          own.words_[word] & (word < theirs.words_.size() ? theirs.words_[word] : theirs.unnumbered());
      changed |= std::exchange(own.words_[word], kept) != kept;
    }
  };
  meet(everywhere_, other.everywhere_);
  for (Mask& mask : masks_) meet(mask.known, *other.find(mask.cell));
  return changed;
}

}  // namespace gcnkit::emu::checks
