#pragma once

#include <algorithm>

#include "isa/types.h"

namespace gcnkit::emu::checks {

// The emulator finishes each instruction at once. These count what a card would still have in flight.
enum Queue : u8 { kLdsQueue, kLoadQueue, kQueues };

// Operations are numbered from 1, and finish in order.
struct Counts {
  i64 issued[kQueues] = {};
  i64 landed[kQueues] = {};

  bool isPending(Queue queue, i64 number) const { return number > landed[queue]; }

  // `code` holds what some straight-line code does, counted from its own start.
  void advance(const Counts& code) {
    for (unsigned queue = 0; queue < kQueues; ++queue) {
      landed[queue] = std::max(landed[queue], issued[queue] + code.landed[queue]);
      issued[queue] += code.issued[queue];
    }
  }
};

}  // namespace gcnkit::emu::checks
