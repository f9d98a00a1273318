#pragma once

#include "emu/access/transfer.h"
#include "emu/checks/site.h"

// Where a marked value does harm, and is reported.
namespace gcnkit::emu::checks {

// As an address, a buffer resource, the lanes of a store, or what decides a branch.
void checkUses(Wave& wave, const Site& site);
// As the data that these lanes store to global memory.
void checkStored(Wave& wave, const Site& site, const Transfer& transfer, u64 lanes);

}  // namespace gcnkit::emu::checks
