#pragma once

#include <cstddef>

namespace gcnkit {

// Whether the process may read all of this memory. Asking never faults.
bool isReadable(const void* start, std::size_t size);

}  // namespace gcnkit
