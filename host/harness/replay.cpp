#include "harness/replay.h"

#include "hip/queries.h"

namespace gcnkit {

Replay::Replay(void* library) : library_(library) { GCNKIT_FIND(library_, gcnkitSetQuiet)(true); }

Replay::~Replay() {
  GCNKIT_FIND(library_, gcnkitWatchStores)(nullptr, 0);
  GCNKIT_FIND(library_, gcnkitSetQuiet)(false);
}

void Replay::watch(const Allocation& buffer, std::size_t index) const {
  GCNKIT_FIND(library_, gcnkitWatchStores)(buffer.address(index), buffer.type().bytes);
}

std::string Replay::origin(const Allocation& buffer, std::size_t index) const {
  const std::string store = GCNKIT_FIND(library_, gcnkitLastStore)(buffer.address(index));
  return store.empty() ? "no kernel stored it" : "last stored at " + store;
}

}  // namespace gcnkit
