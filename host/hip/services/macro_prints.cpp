#include "hip/services/macro_prints.h"

#include <cstdio>
#include <cstring>

namespace gcnkit::hip {
namespace {

PrintRecords recordsSince(std::uint32_t& seen, const emu::Module& module, const char* name) {
  const Variable buffer = module.object().findVariable(name).value_or(Variable{});
  const std::size_t slots = buffer.size / sizeof(PrintRecord);
  if (slots == 0) return {};
  const std::byte* const start = module.image() + buffer.address;
  std::uint32_t asked = 0;
  std::memcpy(&asked, start, sizeof asked);
  PrintRecords records{.asked = asked - seen};
  for (std::size_t slot = std::size_t{seen} + 1; slot <= asked && slot < slots; ++slot)
    std::memcpy(&records.kept.emplace_back(), start + slot * sizeof(PrintRecord), sizeof(PrintRecord));
  seen = asked;
  return records;
}

}  // namespace

void MacroPrints::noteLookUp(std::string_view name) {
  if (name == kPrintedBuffer || name == kFailedBuffer) silent_ = true;
}

std::vector<Diagnostic> MacroPrints::show(const emu::Module& module) {
  if (silent_) return {};
  const CodeObject& object = module.object();
  // Most modules have neither, and are not asked again.
  if (!object.findVariable(kPrintedBuffer) && !object.findVariable(kFailedBuffer)) silent_ = true;
  const std::lock_guard lock(mutex_);
  KernelPrints prints = formatPrints(object, recordsSince(printsSeen_, module, kPrintedBuffer),
                                     recordsSince(failuresSeen_, module, kFailedBuffer));
  std::fwrite(prints.text.data(), 1, prints.text.size(), stdout);
  return std::move(prints.errors);
}

}  // namespace gcnkit::hip
