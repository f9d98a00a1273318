#include "emu/scheduler.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <thread>

#include "emu/float_environment.h"
#include "emu/program.h"
#include "emu/workgroup.h"
#include "object/occupancy.h"

namespace gcnkit::emu {
namespace {

// Starting a thread costs about as much as this many instructions.
constexpr u64 kWorthThreads = 10'000;
// A thread takes enough neighbouring groups at once for about this many instructions.
constexpr u64 kBatchInstructions = 16'384;
constexpr u64 kLargestBatch = 64;
// A thread asks this often whether the kernel should be compiled.
constexpr u64 kReviewInstructions = 250'000;
// How many waves may wait for others at once. Each keeps its registers.
constexpr u64 kMostStalledWaves = 16'384;

using Groups = std::list<Workgroup>;

unsigned usableCpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus)
                                                       : std::thread::hardware_concurrency();
}

// Groups start in order. One that spins on memory is set aside, so that the group it waits for can run.
class Scheduler {
 public:
  Scheduler(Dispatch& dispatch, u64 firstGroup) : dispatch_(dispatch), nextGroup_(firstGroup) {}

  LaunchResult run() {
    const DefaultFloatEnvironment environment;  // which new threads inherit
    Worker main{.leads = true};
    work(main);
    for (std::jthread& thread : threads_) thread.join();
    for (Worker& helper : helpers_) {
      main.stalled.splice(main.stalled.end(), helper.stalled);
      main.executed += helper.executed;
    }
    main.leads = false;
    finishStalled(main);
    warnIfNotResident();

    LaunchResult result{.diagnostics = dispatch_.findings.take(), .instructions = main.executed};
    if (fault_) {
      result.outcome = fault_->outcome;
      result.diagnostics.push_back(std::move(fault_->diagnostic));
    }
    return result;
  }

 private:
  struct alignas(64) Worker {
    bool leads = false;  // it has yet to start the other threads
    Groups idle;
    Groups stalled;
    u64 executed = 0;
    u64 nextReview = kReviewInstructions;
  };

  void work(Worker& worker) {
    for (u64 batch = 1; stalledWaves_ < kMostStalledWaves;) {
      const u64 first = nextGroup_.fetch_add(batch, std::memory_order_relaxed);
      const u64 end = std::min({first + batch, dispatch_.groups, firstFaultyGroup_.load()});
      if (first >= end) return;
      const u64 before = worker.executed;
      for (u64 index = first; index < end; ++index) runNew(worker, index);
      batch = std::clamp<u64>(kBatchInstructions * batch / (worker.executed - before + 1), 1, kLargestBatch);
    }
  }

  void runNew(Worker& worker, u64 index) {
    if (worker.idle.empty()) worker.idle.emplace_back(dispatch_);
    Workgroup& group = worker.idle.front();
    group.start(index, !worker.stalled.empty());
    if (runUntilStalled(worker, group)) {
      const u64 waves = stalledWaves_ += group.waveCount();
      if (waves > mostStalledWaves_) mostStalledWaves_ = waves;
      worker.stalled.splice(worker.stalled.end(), worker.idle, worker.idle.begin());
    } else {
      while (!worker.stalled.empty() && retry(worker, worker.stalled.begin()) == Retry::Ended) {
      }
    }
  }

  // False if the group has ended, in any way.
  bool runUntilStalled(Worker& worker, Workgroup& group, unsigned* turns = nullptr) {
    auto status = Workgroup::Status::Running;
    try {
      while (status == Workgroup::Status::Running && group.index() < firstFaultyGroup_) {
        const u64 before = group.executed();
        status = group.advance();
        worker.executed += group.executed() - before;
        if (turns != nullptr) ++*turns;
        if (worker.leads && worker.executed > kWorthThreads) startThreads(worker);
        if (worker.executed > worker.nextReview) reviewEngine(worker);
      }
    } catch (Fault& fault) {
      record(group.index(), std::move(fault));
    } catch (const std::bad_alloc&) {
      record(group.index(), {Outcome::BadLaunch, {.rule = "launch", .message = "the host is out of memory"}});
    }
    return status == Workgroup::Status::Stalled;
  }

  void reviewEngine(Worker& worker) {
    worker.nextReview = worker.executed + kReviewInstructions;
    const double started = static_cast<double>(nextGroup_) / static_cast<double>(dispatch_.groups);
    dispatch_.program.engines.review(dispatch_, worker.executed, started);
  }

  enum class Retry { Unchanged, Moved, Ended };

  Retry retry(Worker& worker, Groups::iterator group) {
    unsigned turns = 0;
    if (runUntilStalled(worker, *group, &turns)) return turns == 1 ? Retry::Unchanged : Retry::Moved;
    stalledWaves_ -= group->waveCount();
    worker.stalled.erase(group);
    return Retry::Ended;
  }

  // With one thread left, a round in which no stalled group moves is final.
  void finishStalled(Worker& worker) {
    while (!fault_ && (!worker.stalled.empty() || nextGroup_ < dispatch_.groups)) {
      bool moved = nextGroup_ < dispatch_.groups && stalledWaves_ < kMostStalledWaves;
      for (auto group = worker.stalled.begin(); group != worker.stalled.end();) {
        moved |= retry(worker, group++) != Retry::Unchanged;
      }
      if (moved) {
        work(worker);
      } else {
        reportStall(*std::ranges::min_element(worker.stalled, {}, &Workgroup::index));
      }
    }
  }

  void reportStall(const Workgroup& group) {
    Fault fault = group.stallFault();
    if (nextGroup_ < dispatch_.groups) {
      fault.diagnostic.notes.push_back(
          {.message =
               fmt::format("{} waves loop like this, more than a card holds, so later workgroups never start",
                           stalledWaves_.load())});
    }
    record(group.index(), std::move(fault));
  }

  void warnIfNotResident() {
    if (fault_ || mostStalledWaves_ == 0) return;
    const Target& target = dispatch_.target;
    const auto [x, y, z] = dispatch_.launch.groupSize;
    const unsigned waveSize = dispatch_.kernel.descriptor.waveSize;
    const u64 wavesOfGroup = (x * y * z + waveSize - 1) / waveSize;
    const Occupancy occupancy =
        occupancyOf(dispatch_.kernel, target, x * y * z, dispatch_.launch.dynamicLdsBytes);
    const u64 resident = u64{occupancy.groupsPerUnit} * occupancy.units;
    if (mostStalledWaves_ / wavesOfGroup < resident) return;
    dispatch_.findings.add({dispatch_.kernel.entryAddress, "residency"}, 0, [&] {
      return Diagnostic{.severity = Severity::Warning,
                        .place = dispatch_.object.place(dispatch_.kernel.entryAddress),
                        .message = fmt::format("{} workgroups of {} waited for later ones, and a {} card "
                                               "keeps at most {} resident, so it would hang",
                                               mostStalledWaves_ / wavesOfGroup, dispatch_.kernel.name,
                                               target.name, resident)};
    });
  }

  void startThreads(Worker& leader) {
    leader.leads = false;
    const u64 wanted = dispatch_.settings.threads != 0 ? dispatch_.settings.threads : usableCpus();
    const u64 unclaimed = dispatch_.groups - std::min(dispatch_.groups, nextGroup_.load());
    try {
      while (threads_.size() + 1 < wanted && threads_.size() < unclaimed) {
        threads_.emplace_back([this, &helper = helpers_.emplace_back()] { work(helper); });
      }
    } catch (const std::system_error&) {
      return;  // the threads that did start do the work
    }
  }

  // The lowest group's fault is the one reported, so the report does not depend on the threads' timing.
  void record(u64 group, Fault fault) {
    const std::lock_guard guard(faultLock_);
    if (group >= firstFaultyGroup_) return;
    firstFaultyGroup_ = group;
    fault_ = std::move(fault);
  }

  Dispatch& dispatch_;
  std::list<Worker> helpers_;
  std::vector<std::jthread> threads_;
  alignas(64) std::atomic<u64> nextGroup_;
  alignas(64) std::atomic<u64> firstFaultyGroup_ = ~u64{0};
  std::atomic<u64> stalledWaves_ = 0;
  std::atomic<u64> mostStalledWaves_ = 0;
  std::mutex faultLock_;
  std::optional<Fault> fault_;
};

}  // namespace

LaunchResult runWorkgroups(Dispatch& dispatch, u64 firstGroup) {
  return Scheduler(dispatch, firstGroup).run();
}

}  // namespace gcnkit::emu
