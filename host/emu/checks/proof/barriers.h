#pragma once

#include "check/graph.h"
#include "emu/checks/proof/proof.h"

namespace gcnkit::emu::checks {

// Whether LDS takes the place of its data register.
bool isDirect(const check::Node& node);
bool mayReachLds(const check::Node& node);
// On every path, and for a split barrier from its signal to its wait. A direct access makes it false.
bool finishesLdsBeforeBarriers(const check::Graph& graph, const Target& target);
// As Proof::epochs.
std::vector<std::pair<u64, Directions>> listEpochs(const check::Graph& graph);

}  // namespace gcnkit::emu::checks
