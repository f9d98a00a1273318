#pragma once

namespace gcnkit {

// The instruction set family. It settles encodings and descriptor layouts; all else is a Feature.
enum class Generation { Gfx8 = 8, Gfx9, Gfx10, Gfx11, Gfx12 };

}  // namespace gcnkit
