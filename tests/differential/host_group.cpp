#include "host_group.h"

#include <ucontext.h>

#include <array>

namespace gcnkit::differential {
namespace {

struct Fiber {
  ucontext_t context;
  bool ended;
  std::array<char, 1 << 17> stack;
};

std::array<Fiber, kMaxItems / kGroups> fibers;
ucontext_t scheduler;
Fiber* running;
const std::function<void()>* runningKernel;

void enter() {
  (*runningKernel)();
  running->ended = true;
}

void barrier() { swapcontext(&running->context, &scheduler); }

}  // namespace

void runGroup(u32 group, const u32* shape, WorkItem& current, const std::function<void()>& kernel) {
  const u32 size = shape[0] * shape[1] * shape[2];
  runningKernel = &kernel;
  for (u32 item = 0; item < size; ++item) {
    Fiber& fiber = fibers.at(item);
    fiber.ended = false;
    getcontext(&fiber.context);
    fiber.context.uc_stack = {.ss_sp = fiber.stack.data(), .ss_flags = 0, .ss_size = fiber.stack.size()};
    fiber.context.uc_link = &scheduler;
    makecontext(&fiber.context, enter, 0);
  }
  // All work-items meet the same barriers, so they end in the same round.
  while (!fibers[0].ended) {
    for (u32 item = 0; item < size; ++item) {
      current = {
          {item % shape[0], item / shape[0] % shape[1], item / shape[0] / shape[1]}, item, group, barrier};
      running = &fibers[item];
      swapcontext(&scheduler, &running->context);
    }
  }
}

}  // namespace gcnkit::differential
