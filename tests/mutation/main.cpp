// mutate CODE_OBJECT SHARE FOLDER: mutates that share of the waits and nops, chosen at random, and checks
// each mutant. It prints a line for each, with tabs between the fields. Those that draw no error are written
// to the folder, under the number that starts their line. tests/differential/mutation.py drives it.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "check/check.h"
#include "isa/decoder.h"
#include "mutants.h"
#include "support/files.h"

namespace gcnkit::test {
namespace {

// The severity and rule of each report, errors first.
std::multiset<std::string> reportsOn(const CodeObject& object, const std::set<const Kernel*>& kernels) {
  std::multiset<std::string> reports;
  for (const Kernel* kernel : kernels) {
    for (const Diagnostic& diagnostic : checkKernel(object, *object.findKernel(kernel->name)).diagnostics) {
      reports.insert((diagnostic.severity == Severity::Error ? "error " : "warning ") + diagnostic.rule);
    }
  }
  return reports;
}

std::string contextOf(const Mutator& mutator, u64 address) {
  constexpr int kEachSide = 3;
  const auto& sites = mutator.sites();
  auto at = sites.find(address);
  int left = kEachSide + 1;
  for (; left <= 2 * kEachSide && at != sites.begin(); ++left) --at;
  std::string text;
  for (; left-- > 0 && at != sites.end(); ++at) {
    text += (text.empty() ? "" : "; ") + (at->first == address ? "HERE" : at->second.instruction.text);
  }
  return text;
}

void mutate(const CodeObject& object, double share, const char* folder) {
  const isa::CrashGuard guard;
  const Mutator mutator(object);
  std::mt19937 random(mutator.sites().size());
  std::map<std::set<const Kernel*>, std::multiset<std::string>> originalReports;
  unsigned number = 0;
  for (const auto& [address, site] : mutator.sites()) {
    if (!mutator.isWaitOrNop(site) || !std::bernoulli_distribution(share)(random)) continue;
    for (const Mutant& mutant : mutator.mutantsOf(site)) {
      const auto [original, isNew] = originalReports.try_emplace(site.kernels);
      if (isNew) original->second = reportsOn(object, site.kernels);
      std::vector<std::string> added;
      std::ranges::set_difference(reportsOn(*CodeObject::parse(mutant.bytes, "mutant"), site.kernels),
                                  original->second, std::back_inserter(added));
      fmt::print("{}\t{}\t{:#x}\t{}\t{}\t{}\t{}\n", ++number, (*site.kernels.begin())->name, address,
                 site.instruction.text, mutant.change, added.empty() ? "" : added.front(),
                 contextOf(mutator, address));
      if (added.empty() || !added.front().starts_with("error ")) {
        std::ofstream(fmt::format("{}/{}.hsaco", folder, number), std::ios::binary) << asText(mutant.bytes);
      }
    }
  }
}

}  // namespace
}  // namespace gcnkit::test

int main(int argc, char** argv) try {
  if (argc != 4) throw std::runtime_error("usage: mutate CODE_OBJECT SHARE FOLDER");
  gcnkit::test::mutate(*gcnkit::CodeObject::read(argv[1]), std::stod(argv[2]), argv[3]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mutate: %s\n", error.what());
  return 2;
}
