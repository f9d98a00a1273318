#include "emu/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <mutex>

#if __has_feature(thread_sanitizer)
extern "C" void AnnotateBenignRaceSized(const char*, int, const volatile void*, std::size_t, const char*);
#endif

namespace gcnkit::emu {
namespace {

// Address space left empty after each allocation, so that running off one never lands in the next.
constexpr std::uint64_t kGapBytes = 16 << 20;
constexpr std::uint64_t kHugePageBytes = 2 << 20;
constexpr std::size_t kQuarantineLength = 256;

// Kernels race on their memory by design, and their own checks judge that. ThreadSanitizer is to watch the
// rest.
void allowRaces([[maybe_unused]] void* start, [[maybe_unused]] std::uint64_t size) {
#if __has_feature(thread_sanitizer)
  AnnotateBenignRaceSized(__FILE__, __LINE__, start, size, "device memory");
#endif
}

void* pointerTo(std::uint64_t address) { return reinterpret_cast<void*>(address); }

// A buffer's first page ends at a multiple of 4 GiB, so that a pointer whose carry is dropped faults. On a
// card that happens only now and then. If the place is taken, the system chooses another.
//
// Large buffers start up to 16 pages before that. If a[i] and b[i] differed only in their high bits, an AMD
// CPU would evict each to cache the other, and take twice as long over them.
void* nextPlaceAcrossLine(std::uint64_t size) {
  constexpr std::uint64_t kFirstLine = std::uint64_t{1} << 45;
  constexpr std::uint64_t kSpacing = std::uint64_t{1} << 34;
  constexpr std::uint64_t kLines = 2048;
  constexpr std::uint64_t kStaggeredBytes = 1 << 20;
  static std::atomic<std::uint64_t> used;
  const std::uint64_t line = used++ % kLines;
  const std::uint64_t pages = size >= kStaggeredBytes ? 1 + line * 3 % 16 : 1;
  return pointerTo(kFirstLine + line * kSpacing - pages * sysconf(_SC_PAGESIZE));
}

}  // namespace

std::uint64_t Memory::capacity() {
  static const std::uint64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return bytes;
}

Memory::~Memory() {
  while (!table_.empty()) forget(table_.begin()->first);
}

std::byte* Memory::allocate(std::uint64_t size, MemoryKind kind) {
  const std::unique_lock guard(tableLock_);
  if (size > capacity() - std::min(capacity(), bytesInUse_)) return nullptr;
  void* start = mmap(kind == MemoryKind::Module ? nullptr : nextPlaceAcrossLine(size), size + kGapBytes,
                     PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  if (size >= kHugePageBytes) {
    madvise(start, size, MADV_HUGEPAGE);
  } else {
    madvise(start, size + kGapBytes, MADV_NOHUGEPAGE);
  }
  const auto address = reinterpret_cast<std::uint64_t>(start);
  table_[address] = {.allocation = {address, size, kind}};
  bytesInUse_ += size;
  allowRaces(start, size);
  return static_cast<std::byte*>(start);
}

bool Memory::adopt(void* start, std::uint64_t size) {
  const auto address = reinterpret_cast<std::uint64_t>(start);
  const std::unique_lock guard(tableLock_);
  const auto after = table_.lower_bound(address);
  if (after != table_.end() && after->first - address < std::max<std::uint64_t>(size, 1)) return false;
  if (after != table_.begin() && std::prev(after)->second.allocation.end() > address) return false;
  table_[address] = {.allocation = {address, size, MemoryKind::Pinned}, .owned = false};
  allowRaces(start, size);
  return true;
}

bool Memory::release(const void* start) {
  const std::scoped_lock guard(pinned_, tableLock_);
  const auto found = table_.find(reinterpret_cast<std::uint64_t>(start));
  if (found == table_.end() || found->second.allocation.freed) return false;
  Allocation& allocation = found->second.allocation;
  if (!found->second.owned) {
    forget(allocation.address);
    return true;
  }
  allocation.freed = true;
  bytesInUse_ -= allocation.size;
  madvise(pointerTo(allocation.address), allocation.size, MADV_DONTNEED);
  quarantine_.push_back(allocation.address);
  if (quarantine_.size() > kQuarantineLength) {
    forget(quarantine_.front());
    quarantine_.pop_front();
  }
  return true;
}

void Memory::forget(std::uint64_t address) {
  const Entry entry = table_.extract(address).mapped();
  if (entry.owned) munmap(pointerTo(address), entry.allocation.size + kGapBytes);
}

std::optional<Allocation> Memory::find(std::uint64_t address) const {
  std::optional<Allocation> found = nearest(address);
  if (found && (found->freed || !found->holds(address, 1))) found.reset();
  return found;
}

std::optional<Allocation> Memory::nearest(std::uint64_t address) const {
  const std::shared_lock guard(tableLock_);
  if (table_.empty()) return std::nullopt;
  const auto after = table_.upper_bound(address);
  if (after == table_.begin()) return after->second.allocation;
  const Allocation& before = std::prev(after)->second.allocation;
  return after != table_.end() && after->second.allocation.distanceTo(address) < before.distanceTo(address)
             ? after->second.allocation
             : before;
}

std::vector<Allocation> Memory::live() const {
  const std::shared_lock guard(tableLock_);
  std::vector<Allocation> allocations;
  for (const auto& [address, entry] : table_) {
    if (!entry.allocation.freed) allocations.push_back(entry.allocation);
  }
  return allocations;
}

std::uint64_t Memory::bytesInUse() const {
  const std::shared_lock guard(tableLock_);
  return bytesInUse_;
}

}  // namespace gcnkit::emu
