#include <algorithm>
#include <atomic>

#include "emu/lower/control.h"

namespace gcnkit::emu {
namespace {

// Both lists hold the starts of mnemonics.
// clang-format off
constexpr std::string_view kWithoutEffect[] = {
    // Every instruction has finished before the next one starts, and sleeping waves wake by themselves.
    "s_nop", "v_nop", "s_wait", "s_delay_alu", "s_clause", "s_setprio", "s_wakeup", "v_pipeflush",
    // There are no caches.
    "s_inst_prefetch", "s_set_inst_prefetch_distance", "s_prefetch_", "s_buffer_prefetch_", "s_atc_probe",
    "s_icache_inv", "s_dcache_discard",
    // Nothing reads performance counters, traces or exception flags.
    "s_version", "s_incperflevel", "s_decperflevel", "s_ttracedata", "v_clrexcp",
};

// Kernels order their accesses with these, so the host must order its own.
constexpr std::string_view kFences[] = {
    "buffer_inv", "buffer_wb", "buffer_gl0_inv", "buffer_gl1_inv", "global_inv", "global_wb",
    "s_dcache_inv", "s_dcache_wb", "s_gl1_inv",
};
// clang-format on

}  // namespace

bool lowerHint(Lowering& lowering) {
  const auto matches = [name = lowering.name()](std::string_view start) { return name.starts_with(start); };
  const bool skipped = isSkipped(lowering);
  if (!skipped && std::ranges::none_of(kWithoutEffect, matches)) {
    if (std::ranges::none_of(kFences, matches)) return false;
    emitAs(lowering, op::Fence{}, [](Wave&) { std::atomic_thread_fence(std::memory_order_seq_cst); });
  }
  ignoreAllModifiers(lowering);
  return true;
}

}  // namespace gcnkit::emu
