#include "mutants.h"

#include <algorithm>
#include <cstring>

#include "check/waits/counters.h"
#include "isa/decoder.h"

namespace gcnkit::test {
namespace {

constexpr unsigned kWordBytes = 4;

check::Wait waitOf(isa::Instruction instruction, const Target& target, unsigned waveSize) {
  isa::Effects effects = isa::effectsOf(instruction, target, waveSize);
  return check::Counters(target).useBy({std::move(instruction), std::move(effects)}).wait;
}

bool isBranch(const isa::Instruction& instruction) {
  const std::string& name = instruction.mnemonic;
  return name == "s_branch" || name == "s_call_b64" || name.starts_with("s_cbranch_");
}

bool isOneWeaker(const check::Wait& weaker, const check::Wait& wait) {
  int difference = 0;
  for (unsigned counter = 0; counter < check::kCounters; ++counter) {
    if (weaker.limits[counter] < wait.limits[counter]) return false;
    difference += weaker.limits[counter] - wait.limits[counter];
  }
  return difference == 1;
}

}  // namespace

Mutator::Mutator(const CodeObject& object) : object_(object) {
  for (const Kernel& kernel : object.kernels()) {
    const check::Graph graph(object, kernel);
    for (const check::Node& node : graph.nodes()) {
      Site& site = sites_[node.address];
      if (site.kernels.empty()) {
        site.instruction = isa::parseInstruction(node.instruction().text);
        site.instruction.address = node.address;
        site.instruction.size = node.instruction().size;
        site.instruction.words = node.instruction().words;
      }
      site.kernels.insert(&kernel);
    }
  }
}

template <class Word>
void Mutator::add(std::vector<std::byte>& bytes, u64 address, i64 change) const {
  Word word = 0;
  std::memcpy(&word, &bytes[offsetOf(address)], sizeof word);
  word += change;
  std::memcpy(&bytes[offsetOf(address)], &word, sizeof word);
}

// The rest of its function moves up, as a filler would count as a wait state.
Mutant Mutator::deleted(const Site& site) const {
  const u64 gap = site.instruction.address;
  const std::string function = object_.place(gap).symbol;
  u64 end = gap;
  for (auto next = sites_.find(gap); next != sites_.end() && object_.place(next->first).symbol == function;
       ++next) {
    end = next->second.instruction.nextAddress();
  }
  const auto moves = [&](u64 address) { return gap < address && address < end; };

  std::vector<std::byte> bytes(object_.bytes().begin(), object_.bytes().end());
  bool needsOffset = false;  // an s_getpc_b64 has moved, and what it is for lies outside the function
  for (const auto& [address, other] : sites_) {
    const isa::Instruction& instruction = other.instruction;
    const std::string& name = instruction.mnemonic;
    if (isBranch(instruction)) {
      add<u16>(bytes, address, i64{moves(address)} - i64{moves(instruction.branchTarget())});
    }
    if (name == "s_getpc_b64") needsOffset = moves(address);
    if (needsOffset && name.starts_with("s_add_") && instruction.size > kWordBytes) {
      add<u32>(bytes, address + kWordBytes, kWordBytes);
      needsOffset = false;
    }
  }
  std::byte* first = &bytes[offsetOf(gap)];
  std::rotate(first, first + kWordBytes, first + (end - gap));
  return {"deleted", std::move(bytes)};
}

// Where each counter lies in the immediate is found by trying each bit.
std::vector<Mutant> Mutator::weakened(const Site& site) const {
  const isa::Instruction& instruction = site.instruction;
  const Target& target = *object_.targetId().target;
  const unsigned waveSize = (*site.kernels.begin())->descriptor.waveSize;
  const auto changedBy = [&](int change) {
    const u32 word = (instruction.words[0] & 0xffff0000) | static_cast<u16>(instruction.words[0] + change);
    return isa::decode(target, waveSize, std::as_bytes(std::span(&word, 1)), 0).value_or(isa::Instruction{});
  };
  std::vector<Mutant> mutants;
  const auto keep = [&](int change) {
    mutants.push_back({changedBy(change).text, {object_.bytes().begin(), object_.bytes().end()}});
    add<u16>(mutants.back().bytes, instruction.address, change);
  };

  if (instruction.mnemonic == "s_nop" && instruction.immediate16() > 0) keep(-1);
  const check::Wait wait = waitOf(changedBy(0), target, waveSize);
  std::set<decltype(wait.limits)> seen;
  for (unsigned bit = 0; bit < 16 && wait.waits(); ++bit) {
    const check::Wait weaker = waitOf(changedBy(1 << bit), target, waveSize);
    if (isOneWeaker(weaker, wait) && seen.insert(weaker.limits).second) keep(1 << bit);
  }
  return mutants;
}

// clang puts the head of an RDNA loop at the start of a cache line.
bool Mutator::alignsLoop(u64 address) const {
  constexpr unsigned kLineBytes = 64;
  if (object_.targetId().target->generation < Generation::Gfx10) return false;
  while (sites_.contains(address) && sites_.at(address).instruction.text == "s_nop 0") address += kWordBytes;
  return address % kLineBytes == 0 &&
         std::any_of(sites_.lower_bound(address), sites_.end(), [&](const auto& later) {
           return isBranch(later.second.instruction) && later.second.instruction.branchTarget() == address;
         });
}

bool Mutator::isWaitOrNop(const Site& site) const {
  const std::string& name = site.instruction.mnemonic;
  return name.starts_with("s_wait") || name == "v_nop" ||
         (name == "s_nop" && !alignsLoop(site.instruction.address));
}

std::vector<Mutant> Mutator::mutantsOf(const Site& site) const {
  std::vector<Mutant> mutants = weakened(site);
  mutants.push_back(deleted(site));
  return mutants;
}

}  // namespace gcnkit::test
