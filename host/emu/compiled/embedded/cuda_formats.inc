#pragma once

#include "emu/access/buffer_conversion.h"
#include "emu/compiled/embedded/cuda_buffers.inc"

namespace gcnkit::compiled {

// A lane of a formatted access. Its element is in range, or out of it, as a whole.
struct Formatted {
  Buffer buffer;
  emu::FormatUse use;
  const isa::BufferFormat* formats;  // by a resource's code
};

// There is none.
template <Shape>
__forceinline__ Quick quickWay(Site, Formatted) {
  return {1, reinterpret_cast<char*>(report().spare)};
}

template <Shape kShape>
__noinline__ Words<4> anyWay(Words<4> values, Site site, Formatted at) {
  const emu::BufferConversion<1> conversion(at.use, at.buffer.resource.at, kGeneration, 1,
                                            [&](u32 code) { return at.formats[code]; });
  if (!conversion.isAllowed(!kShape.writes)) stop(Stop::Error, site.instruction);
  Words<4> raw{};
  if (kShape.writes) conversion.store(raw.at, values.at);
  if (const unsigned bytes = conversion.bytes(); bytes != 0) {
    const BufferPlace place(site, at.buffer, true);
    const auto movePart = [&]<unsigned kBytes>(unsigned dword) {
      const Global part{place.addressOf(0) + 4 * dword};
      raw.at[dword] = anyWay<kShape.withBytes(kBytes)>(Words<1>{raw.at[dword]}, site, part).at[0];
    };
    if (place.isInRange(bytes, bytes)) {
      if (bytes == 1) movePart.template operator()<1>(0);
      if (bytes == 2) movePart.template operator()<2>(0);
      for (unsigned dword = 0; dword < bytes / 4; ++dword) movePart.template operator()<4>(dword);
    }
  }
  if (!kShape.writes) conversion.load(values.at, raw.at);
  return values;
}

}  // namespace gcnkit::compiled
