#pragma once

#include "emu/access/buffer_resource.h"
#include "isa/buffer_components.h"

// Between a formatted buffer's elements and registers. Freestanding: compiled kernels use it too.
namespace gcnkit::emu {

// What the instruction says.
struct FormatUse {
  u8 components;
  bool d16;
  bool high;   // the first component takes that half
  bool pairs;  // d16 components share registers
  bool typed;  // `format` counts, and not the resource's
  isa::BufferFormat format;

  unsigned registers() const { return pairs ? (components + 1) / 2 : components; }
};

// It works on the first lanes of rows that are kStride dwords apart.
template <unsigned kStride>
class BufferConversion {
 public:
  // `formatOf` gives the format that a resource's code stands for.
  template <class FormatOf>
  BufferConversion(FormatUse use, const u32* resource, Generation generation, unsigned lanes,
                   FormatOf formatOf)
      : use_(use),
        bound_(BufferResource(resource, generation, false).bound),
        format_(!bound_     ? isa::BufferFormat{}
                : use.typed ? use.format
                            : formatOf(resource[3] >> 12 & 0x7f)),
        selects_(use.typed ? kIdentitySelects : resource[3]),
        repeatsFirst_(generation >= Generation::Gfx12),
        lanes_(lanes) {}

  bool isAllowed(bool loads) const {
    return !bound_ || (format_.isValid() && (loads || format_.canBeStored()));
  }
  // Of an element. It is 0 if the resource is not bound.
  unsigned bytes() const { return format_.bytes(); }

  // `values` has four rows. A last component with no partner is left in the low half.
  void load(u32* values, const u32* raw) const {
    for (unsigned component = 0; component < use_.components; ++component) {
      u32* row = values + component * kStride;
      const u32 select = selectOf(component);
      if (select >= kFirstChannel && format_.bits[select - kFirstChannel] != 0) {
        decodeChannel(row, raw, select - kFirstChannel);
      } else {
        const u32 one = format_.isInteger() ? 1 : isa::decodeComponent(1, 1, isa::Numeric::Unorm, use_.d16);
        fill(row, select == kSelectOne && format_.isValid() ? one : 0);
      }
      if (!use_.pairs) continue;
      u32* pair = values + component / 2 * kStride;
      for (u64 lane = 0; lane < lanes_; ++lane)
        pair[lane] = component % 2 == 0 ? row[lane] : pair[lane] | row[lane] << 16;
    }
  }

  void store(u32* raw, const u32* values) const {
    for (unsigned dword = 0; dword < 4; ++dword) fill(raw + dword * kStride, 0);
    for (unsigned channel = 0; channel < 4 && format_.bits[channel] != 0; ++channel) {
      unsigned component = 0;
      while (component < 4 && selectOf(component) != kFirstChannel + channel) ++component;
      // A channel with no component gets zero, or on gfx12 the first.
      const bool given = component < use_.components;
      if (given || repeatsFirst_) encodeChannel(raw, channel, values, given ? component : 0);
    }
  }

 private:
  // A destination select: 0 and 1 are those numbers, and the channels in memory start at 4.
  static constexpr u32 kSelectOne = 1;
  static constexpr u32 kFirstChannel = 4;
  static constexpr u32 kIdentitySelects = 07654;

  u32 selectOf(unsigned component) const { return selects_ >> 3 * component & 7; }

  unsigned firstBitOf(unsigned channel) const {
    unsigned bit = 0;
    while (channel != 0) bit += format_.bits[--channel];
    return bit;
  }

  void fill(u32* row, u32 value) const {
    for (u64 lane = 0; lane < lanes_; ++lane) row[lane] = value;
  }

  // Calls convert(lane, numeric, d16). The common formats get loops of their own, which can be vectorised.
  template <class Convert>
  [[gnu::flatten]] void convertLanes(Convert convert) const {
    using enum isa::Numeric;
    const auto loop = [&, lanes = lanes_](isa::Numeric numeric, bool d16) {
      for (u64 lane = 0; lane < lanes; ++lane) convert(lane, numeric, d16);
    };
    if (kStride == 1 || use_.d16) return loop(format_.numeric, use_.d16);
    switch (format_.numeric) {
      case Unorm: return loop(Unorm, false);
      case Snorm: return loop(Snorm, false);
      case Uint: return loop(Uint, false);
      case Sint: return loop(Sint, false);
      case Float: return loop(Float, false);
      default: return loop(format_.numeric, false);
    }
  }

  void decodeChannel(u32* row, const u32* raw, unsigned channel) const {
    const unsigned bits = format_.bits[channel];
    const unsigned shift = firstBitOf(channel) % 32;
    raw += firstBitOf(channel) / 32 * kStride;
    convertLanes([=](u64 lane, isa::Numeric numeric, bool d16) {
      row[lane] = isa::decodeComponent(raw[lane] >> shift & ~0U >> (32 - bits), bits, numeric, d16);
    });
  }

  void encodeChannel(u32* raw, unsigned channel, const u32* values, unsigned component) const {
    const unsigned bits = format_.bits[channel];
    const unsigned shift = firstBitOf(channel) % 32;
    const bool high = use_.high || (use_.pairs && component % 2 != 0);
    raw += firstBitOf(channel) / 32 * kStride;
    values += (use_.pairs ? component / 2 : component) * kStride;
    convertLanes([=](u64 lane, isa::Numeric numeric, bool d16) {
      const u32 value = d16 ? values[lane] >> (high ? 16 : 0) & 0xffff : values[lane];
      raw[lane] |= isa::encodeComponent(value, bits, numeric, d16) << shift;
    });
  }

  FormatUse use_;
  bool bound_;
  isa::BufferFormat format_;
  u32 selects_;
  bool repeatsFirst_;
  u64 lanes_;
};

}  // namespace gcnkit::emu
