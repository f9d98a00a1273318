#include "emu/checks/site.h"

#include "emu/lower/families.h"

namespace gcnkit::emu::checks {

Site::Site(const Setting& setting, const isa::Instruction& instruction) : instruction(instruction) {
  Lowering lowering(setting, instruction, block);
  facts = factsOf(lowering);
  usage.add(facts);
  endsBlock = lowerInstruction(setting, instruction, block) == BlockState::Ended;
  lowering.append([](Wave&, const Step*) {}, nullptr);
}

Wave& spareWave(const Wave& like) {
  thread_local std::unique_ptr<Wave> spare;
  if (!spare) spare = std::make_unique<Wave>();
  spare->size = like.size;
  spare->allLanes = like.allLanes;
  spare->group = like.group;
  return *spare;
}

}  // namespace gcnkit::emu::checks
