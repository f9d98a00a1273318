#include "hip/observers.h"

#include <atomic>

#include "emu/observers/store_watch.h"
#include "hip/queries.h"
#include "hip/runtime.h"
#include "hip/settings.h"
#include "support/text.h"

namespace gcnkit::hip {
namespace {

std::atomic<bool> isQuietNow = false;
thread_local GcnkitCountsReceiver countsReceiver = nullptr;
thread_local void* countsContext = nullptr;

emu::StoreWatch& storeWatch() {
  static auto* const watch = new emu::StoreWatch;  // never destroyed, like the runtime
  return *watch;
}

}  // namespace

bool isQuiet() { return isQuietNow; }

LaunchObservers::LaunchObservers(const Kernel& kernel, emu::Settings& settings) {
  const std::optional<emu::TraceFilter>& trace = runtime().trace;
  if (trace && !isQuiet() && (trace->kernel.empty() || trace->kernel == kernel.name))
    all_.push_back(&tracer_.emplace(*trace, stderr, environmentVariable(kJsonVariable) == "1"));
  if (countsReceiver) all_.push_back(&profiler_.emplace());
  if (!all_.empty()) settings.threads = 1;
  if (!storeWatch().isEmpty()) all_.push_back(&storeWatch());
  if (isQuiet() && !all_.empty()) settings.engine = emu::Engine::Interpreter;  // without the note
  settings.observers = all_;
}

LaunchObservers::~LaunchObservers() {
  if (tracer_) tracer_->finish();
  if (!profiler_) return;
  const std::vector<InstructionCounts> counts = profiler_->counts();
  countsReceiver(counts.data(), counts.size(), countsContext);
}

}  // namespace gcnkit::hip

using namespace gcnkit::hip;

void gcnkitWatchStores(const void* start, std::size_t bytes) {
  start ? storeWatch().watch(addressOf(start), bytes) : storeWatch().clear();
}

const char* gcnkitLastStore(const void* byte) {
  thread_local std::string text;
  text = storeWatch().lastStore(addressOf(byte));
  return text.c_str();
}

void gcnkitSetQuiet(bool quiet) { isQuietNow = quiet; }

void gcnkitProfile(GcnkitCountsReceiver receiver, void* context) {
  countsReceiver = receiver;
  countsContext = context;
}
