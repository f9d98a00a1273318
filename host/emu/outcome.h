#pragma once

namespace gcnkit::emu {

// How a launch ended.
enum class Outcome { Done, BadLaunch, BadAddress, BadInstruction, Trap, Endless };

}  // namespace gcnkit::emu
