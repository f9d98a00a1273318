#include "object/call_table.h"

#include <llvm/Support/DataExtractor.h>

namespace gcnkit {

CallTable::CallTable(std::string_view section) {
  llvm::DataExtractor data(llvm::StringRef(section), true, 8);
  llvm::DataExtractor::Cursor cursor(0);
  const bool known = data.getU32(cursor) == kVersion;
  while (known && cursor && !data.eof(cursor)) {
    const std::uint16_t kind = data.getU16(cursor);
    const std::uint16_t length = data.getU16(cursor);
    const llvm::DataExtractor payload(data.getBytes(cursor, length), true, 8);
    std::uint64_t offset = 0;
    const Site site{payload.getU32(&offset), payload.getU32(&offset)};
    if (kind == Waiver) {
      waivers_.emplace(site, payload.getData().substr(offset));
    } else if (kind == Kernel && length >= 20) {
      offset = 0;
      const std::uint64_t entry = payload.getU64(&offset);
      kernels_[entry] = {payload.getU32(&offset), payload.getU32(&offset), payload.getU32(&offset) != 0};
    } else if (kind == Call) {
      frames_.push_back({site, open_.back()});
      open_.push_back(frames_.size() - 1);
    } else if (kind == Return) {
      open_.push_back(frames_[open_.back()].caller);
    }
  }
  llvm::consumeError(cursor.takeError());
}

std::vector<CallTable::Site> CallTable::callersOf(std::uint32_t discriminator) const {
  std::vector<Site> sites;
  if (discriminator >= open_.size()) return sites;
  for (std::uint32_t frame = open_[discriminator]; frame != 0; frame = frames_[frame].caller) {
    sites.push_back(frames_[frame].site);
  }
  return sites;
}

void CallTable::addWaivedRules(Site site, std::vector<std::string>& rules) const {
  for (auto [waiver, end] = waivers_.equal_range(site); waiver != end; ++waiver)
    rules.push_back(waiver->second);
}

}  // namespace gcnkit
