#include "emu/checks/proof/clean_lanes.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace gcnkit::emu::checks {

void CleanLanes::grow(Property properties) {
  const std::size_t words = (properties + 63) / 64;
  if (words <= everywhere_.words_.size()) return;
  everywhere_.words_.resize(words);
  for (Mask& mask : masks_) {
    mask.known.words_.resize(words, mask.known.unnumbered());
    if (mask.added) mask.added->words_.resize(words);
  }
}

void CleanLanes::Known::meet(const Known& other) {
  for (std::size_t word = 0; word < words_.size(); ++word)
    words_[word] &= word < other.words_.size() ? other.words_[word] : other.unnumbered();
}

void CleanLanes::Mask::settle() {
  if (added) known.meet(*added);
  added.reset();
}

void CleanLanes::settle() {
  for (Mask& mask : masks_) mask.settle();
}

const CleanLanes::Known* CleanLanes::find(Cell cell) {
  const auto found = std::ranges::lower_bound(masks_, cell, {}, &Mask::cell);
  if (found == masks_.end() || found->cell != cell) return nullptr;
  found->settle();
  return &found->known;
}

CleanLanes::Known CleanLanes::knownWithin(Cell cell) {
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

CleanLanes::Mask& CleanLanes::setMask(Cell cell, Known known) {
  known.set(cell.ones(), true);
  const auto place = std::ranges::lower_bound(masks_, cell, {}, &Mask::cell);
  Mask mask{cell, std::move(known)};
  return place != masks_.end() && place->cell == cell ? *place = std::move(mask)
                                                      : *masks_.insert(place, std::move(mask));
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

bool CleanLanes::isZero(Cell cell) {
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
  Known withinB = knownWithin(b);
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

  const bool unites = logic == Logic::Or || logic == Logic::Xor;
  const bool aIsMask = find(a) != nullptr;
  const bool bIsMask = find(b) != nullptr;
  update(change);
  if (unites ? !aIsMask || !bIsMask : logic == Logic::OrNot || !(aIsMask || (bIsMask && logic == Logic::And)))
    return dropMasks(to, 1);
  if (logic == Logic::And)
    std::ranges::transform(result.words_, withinB.words_, result.words_.begin(), std::bit_or{});
  if (!result[kNever]) change(result);
  Mask& mask = setMask(to, std::move(result));
  if (!unites || withinB[kNever]) return;
  change(withinB);
  withinB.set(to.ones(), true);
  mask.added = std::move(withinB);
}

void CleanLanes::forgetLanes(Cell first) {
  dropMasks(first, kLaneProperties);
  update([=](Known& known) { std::fill_n(&known.words_[first.clean / 64], kLaneProperties / 64, 0); });
}

void CleanLanes::copyLanes(Cell to, Cell from) {
  if (to == from) return;
  settle();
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
  const auto theirs = [&](const Mask& mask) {
    return std::ranges::lower_bound(other.masks_, mask.cell, {}, &Mask::cell);
  };
  bool changed = std::erase_if(masks_, [&](const Mask& mask) {
                   return theirs(mask) == other.masks_.end() || theirs(mask)->cell != mask.cell;
                 }) != 0;
  const auto meet = [&](Known& own, const Known& with) {
    const std::vector<u64> before = own.words_;
    own.meet(with);
    changed |= own.words_ != before;
  };
  meet(everywhere_, other.everywhere_);
  for (Mask& mask : masks_) meet(mask.known, theirs(mask)->known);
  return changed;
}

}  // namespace gcnkit::emu::checks
