#include "object/line_table.h"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/Decompressor.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace gcnkit {
namespace {

constexpr std::uint64_t kMaxCompressionRatio = 1000;

void ignore(llvm::Error error) { llvm::consumeError(std::move(error)); }

std::unique_ptr<llvm::MemoryBuffer> contentsOf(std::string_view name, const Section& section) {
  if (!section.compressed) return llvm::MemoryBuffer::getMemBuffer(section.bytes, name, false);
  auto packed = llvm::expectedToOptional(llvm::object::Decompressor::create(name, section.bytes, true, true));
  if (!packed || packed->getDecompressedSize() > section.bytes.size() * kMaxCompressionRatio) return nullptr;
  auto buffer = llvm::WritableMemoryBuffer::getNewMemBuffer(packed->getDecompressedSize());
  if (!buffer) return nullptr;
  const llvm::MutableArrayRef out(reinterpret_cast<std::uint8_t*>(buffer->getBufferStart()),
                                  buffer->getBufferSize());
  if (llvm::errorToBool(packed->decompress(out))) return nullptr;
  return buffer;
}

// The path as its author gave it where that still leads to the file, and otherwise the full one.
std::string fileName(const llvm::DWARFDebugLine::LineTable& table, unsigned index, const char* unitFolder) {
  const llvm::StringRef folder = unitFolder != nullptr ? unitFolder : "";
  using Kind = llvm::DILineInfoSpecifier::FileLineInfoKind;
  std::string given;
  std::string full;
  table.getFileNameByIndex(index, folder, Kind::RelativeFilePath, given);
  table.getFileNameByIndex(index, folder, Kind::AbsoluteFilePath, full);
  std::error_code error;
  return std::filesystem::equivalent(given, full, error) ? given : full;
}

}  // namespace

LineTable::LineTable(const Sections& sections) {
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  for (const std::string_view name : {".debug_info", ".debug_abbrev", ".debug_line", ".debug_line_str",
                                      ".debug_str", ".debug_str_offsets"}) {
    const auto section = sections.find(name);
    if (section == sections.end()) continue;
    if (auto buffer = contentsOf(name, section->second)) buffers[name.substr(1)] = std::move(buffer);
  }
  const auto dwarf = llvm::DWARFContext::create(buffers, 8, true, ignore, ignore);

  std::set<const void*> seen;
  for (const auto& unit : dwarf->compile_units()) {
    const auto* table =
        llvm::expectedToOptional(dwarf->getLineTableForUnit(unit.get(), ignore)).value_or(nullptr);
    if (table == nullptr || !seen.insert(table).second) continue;
    const std::uint32_t unitIndex = files_.size();
    std::vector<std::string>& files = files_.emplace_back();
    for (std::size_t number = 0; number <= table->Prologue.FileNames.size(); ++number) {
      files.push_back(fileName(*table, number, unit->getCompilationDir()));
    }
    for (std::size_t index = 0; index + 1 < table->Rows.size(); ++index) {
      const auto& row = table->Rows[index];
      const std::uint64_t end = table->Rows[index + 1].Address.Address;
      if (row.EndSequence || row.Line == 0 || end <= row.Address.Address) continue;
      ranges_.push_back({row.Address.Address, end, unitIndex, row.File, row.Line, row.Discriminator});
    }
  }
  std::ranges::sort(ranges_, {}, &Range::begin);

  const auto calls = sections.find(CallTable::kSection);
  if (calls != sections.end()) calls_ = CallTable(calls->second.bytes);
}

std::vector<SourceLine> LineTable::linesAt(std::uint64_t address) const {
  const auto after = std::ranges::upper_bound(ranges_, address, {}, &Range::begin);
  if (after == ranges_.begin() || address >= after[-1].end) return {};
  const Range& range = after[-1];
  std::vector<CallTable::Site> sites = calls_.callersOf(range.discriminator);
  sites.insert(sites.begin(), {range.file, range.line});

  const std::vector<std::string>& files = files_[range.unit];
  std::vector<SourceLine> lines;
  for (const CallTable::Site& site : sites) {
    if (site.file >= files.size() || files[site.file].empty()) break;
    lines.push_back({files[site.file], site.line});
  }
  return lines;
}

}  // namespace gcnkit
