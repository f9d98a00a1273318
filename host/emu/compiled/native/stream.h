#pragma once

#include "emu/compiled/native/probe.h"
#include "emu/compiled/sources.h"

// An elementwise kernel spends more on its lanes' addresses than on its data. Where those follow from the
// registers by sums and shifts, a few lanes show whether a whole gang moves consecutive bytes. If so, one
// loop reads and writes memory, and finds no addresses.
namespace gcnkit::emu::native {

struct Stream {
  std::size_t length;             // in pieces
  std::set<std::size_t> sampled;  // the accesses, and the pieces that their addresses come from
  std::set<Slot> inputs;          // of those
};

// The stream that the first piece starts, if it has an access.
std::optional<Stream> findStream(std::span<const Piece> pieces, unsigned waveSize, const Guesses& guesses);

// An `if` statement that does the pieces for `gang` if it can, and may be followed by `else`. Of the
// registers, it leaves right only those that are `needed`, or all if that is null.
std::string writeStream(Source& source, unsigned waveSize, std::span<const Piece> pieces,
                        const Stream& stream, const std::set<Slot>* needed);

}  // namespace gcnkit::emu::native
