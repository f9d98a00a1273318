#include <fmt/core.h>

#include <algorithm>

#include "emu/access/buffer.h"
#include "emu/access/buffer_resource.h"
#include "emu/access/half_load.h"
#include "emu/checks/hooks.h"
#include "emu/fault.h"
#include "isa/buffer_components.h"

namespace gcnkit::emu {
namespace {

// A destination select: 0 and 1 are those numbers, and the channels in memory start at 4.
constexpr u32 kSelectOne = 1;
constexpr u32 kFirstChannel = 4;
constexpr u32 kIdentitySelects = 07654;

class Conversion {
 public:
  Conversion(Wave& wave, const FormattedAccess& access, isa::BufferFormat format, u32 selects)
      : wave_(wave),
        access_(access),
        format_(format),
        selects_(selects),
        d16_(access.half != isa::Half::Whole) {}

  void load() const {
    for (unsigned component = 0; component < access_.components; ++component) {
      u32* values = wave_.file + access_.converted + component * kRow;
      const u32 select = selectOf(component);
      if (select >= kFirstChannel && format_.bits[select - kFirstChannel] != 0) {
        decodeChannel(values, select - kFirstChannel);
      } else {
        const u32 one = format_.isInteger() ? 1 : isa::decodeComponent(1, 1, isa::Numeric::Unorm, d16_);
        std::fill_n(values, wave_.size, select == kSelectOne && format_.isValid() ? one : 0);
      }
    }
    const bool pairs = d16_ && access_.packed;
    for (unsigned component = 0; component < access_.components; component += pairs ? 2 : 1) {
      u32* values = wave_.file + access_.converted + component * kRow;
      u32* to = wave_.file + access_.registers + (pairs ? component / 2 : component) * kRow;
      if (pairs && component + 1 == access_.components) return writeHalf(wave_, to, values, access_.half);
      for (unsigned lane = 0; pairs && lane < wave_.size; ++lane) values[lane] |= values[kRow + lane] << 16;
      mergeRows(wave_, to, values, 1, wave_.exec());
    }
  }

  void store() const {
    std::fill_n(wave_.file + access_.raw.data, 4 * kRow, 0);
    for (unsigned channel = 0; channel < 4 && format_.bits[channel] != 0; ++channel) {
      unsigned component = 0;
      while (component < 4 && selectOf(component) != kFirstChannel + channel) ++component;
      // A channel with no component gets zero, or on gfx12 the first.
      if (component < access_.components) {
        encodeChannel(channel, component);
      } else if (access_.address.generation >= Generation::Gfx12) {
        encodeChannel(channel, 0);
      }
    }
  }

 private:
  u32 selectOf(unsigned component) const { return selects_ >> 3 * component & 7; }

  unsigned firstBitOf(unsigned channel) const {
    return channel == 0 ? 0 : firstBitOf(channel - 1) + format_.bits[channel - 1];
  }

  u32* rawRowOf(unsigned channel) const {
    return wave_.file + access_.raw.data + firstBitOf(channel) / 32 * kRow;
  }

  // Calls convert(lane, numeric, d16). The common formats get loops of their own, which can be vectorised.
  template <class Convert>
  [[gnu::flatten]] void convertLanes(Convert convert) const {
    using enum isa::Numeric;
    const auto loop = [&, size = std::size_t{wave_.size}](isa::Numeric numeric, bool d16) {
      for (std::size_t lane = 0; lane < size; ++lane) convert(lane, numeric, d16);
    };
    if (d16_) return loop(format_.numeric, true);
    switch (format_.numeric) {
      case Unorm: return loop(Unorm, false);
      case Snorm: return loop(Snorm, false);
      case Uint: return loop(Uint, false);
      case Sint: return loop(Sint, false);
      case Float: return loop(Float, false);
      default: return loop(format_.numeric, false);
    }
  }

  void decodeChannel(u32* values, unsigned channel) const {
    const unsigned bits = format_.bits[channel];
    const unsigned shift = firstBitOf(channel) % 32;
    const u32* raw = rawRowOf(channel);
    convertLanes([=](std::size_t lane, isa::Numeric numeric, bool d16) {
      values[lane] = isa::decodeComponent(raw[lane] >> shift & ~0U >> (32 - bits), bits, numeric, d16);
    });
  }

  void encodeChannel(unsigned channel, unsigned component) const {
    const unsigned bits = format_.bits[channel];
    const unsigned shift = firstBitOf(channel) % 32;
    const bool pairs = d16_ && access_.packed;
    const u32* values = wave_.file + access_.registers + (pairs ? component / 2 : component) * kRow;
    const bool high = access_.half == isa::Half::High || (pairs && component % 2 != 0);
    u32* raw = rawRowOf(channel);
    convertLanes([=](std::size_t lane, isa::Numeric numeric, bool d16) {
      const u32 value = d16 ? values[lane] >> (high ? 16 : 0) & 0xffff : values[lane];
      raw[lane] |= isa::encodeComponent(value, bits, numeric, d16) << shift;
    });
  }

  Wave& wave_;
  const FormattedAccess& access_;
  isa::BufferFormat format_;
  u32 selects_;
  bool d16_;
};

}  // namespace

void FormattedAccess::operator()(Wave& wave) const {
  if (wave.exec() == 0) return;
  const u32* resource = wave.file + address.resource;
  const bool loads = raw.direction == isa::Direction::Load;
  const isa::BufferFormat used =
      typed ? format : isa::formatOfResource(address.generation, resource[3] >> 12 & 0x7f);
  const bool unbound = !BufferResource(resource, address.generation, false).bound;
  if (!unbound && !(used.isValid() && (loads || used.canBeStored()))) {
    fail(wave, *raw.instruction, Outcome::BadInstruction, "format",
         fmt::format("{} cannot use the format that {} gives", raw.instruction->mnemonic,
                     typed ? "it" : fmt::format("its resource's last dword, {:#010x},", resource[3])));
  }
  const Conversion conversion(wave, *this, unbound ? isa::BufferFormat{} : used,
                              typed ? kIdentitySelects : resource[3]);
  if (unbound && wave.checks != nullptr) checks::onResource(wave, *raw.instruction, resource);
  if (!loads) conversion.store();
  if (!unbound) address.run(wave, raw.withBytes(used.bytes()));
  if (loads) conversion.load();
}

}  // namespace gcnkit::emu
