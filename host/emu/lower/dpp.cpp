#include "emu/lower/lane_routing.h"

namespace gcnkit::emu {

RoutedSource applyDpp(Lowering& lowering, LaneArgument, unsigned) { lowering.refuse("DPP is not modelled"); }

}  // namespace gcnkit::emu
