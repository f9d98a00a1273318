#include "object/line_table.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/Decompressor.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace gcnkit {
namespace {

constexpr std::uint8_t kAddressBytes = 8;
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

// Skips a DWARF 5 list of directories or files, if each of its fields has a form that DWARF allows there.
bool skipEntries(const llvm::DataExtractor& data, std::uint64_t& offset, llvm::dwarf::FormParams parameters) {
  using namespace llvm::dwarf;
  constexpr std::array kAllowed = {DW_FORM_string, DW_FORM_line_strp, DW_FORM_strp,  DW_FORM_udata,
                                   DW_FORM_data1,  DW_FORM_data2,     DW_FORM_data4, DW_FORM_data8,
                                   DW_FORM_data16, DW_FORM_block};
  if (!data.isValidOffset(offset)) return false;
  std::vector<Form> forms(data.getU8(&offset));
  for (Form& form : forms) {
    data.getULEB128(&offset);
    const std::uint64_t code = data.getULEB128(&offset);
    if (std::ranges::count(kAllowed, code) == 0) return false;
    form = static_cast<Form>(code);
  }
  const std::uint64_t count = data.getULEB128(&offset);
  if (count > 0 && forms.empty()) return false;
  for (std::uint64_t entry = 0; entry < count; ++entry) {
    for (const Form form : forms) {
      const std::uint64_t start = offset;
      llvm::DWARFFormValue::skipValue(form, data, &offset, parameters);
      if (offset <= start || offset > data.size()) return false;
    }
  }
  return true;
}

// LLVM's parser crashes on an unknown form in a table's header, so look before it does.
bool hasSoundHeader(const llvm::DWARFDataExtractor& data, std::uint64_t offset) {
  const llvm::dwarf::DwarfFormat format = data.getInitialLength(&offset).second;
  const llvm::dwarf::FormParams parameters{data.getU16(&offset), kAddressBytes, format};
  if (parameters.Version < 5) return true;
  if (data.getU8(&offset) != kAddressBytes) return false;
  offset += parameters.getDwarfOffsetByteSize() + 6;  // from segment_selector_size to line_range
  const unsigned opcodeBase = data.getU8(&offset);
  offset += std::max(opcodeBase, 1U) - 1;
  return skipEntries(data, offset, parameters) && skipEntries(data, offset, parameters);
}

// The tables are walked in order. Finding them through .debug_info is not safe from damage in LLVM.
void forEachTable(const Sections& sections, auto visit) {
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  for (const std::string_view name : {".debug_line", ".debug_line_str", ".debug_str"}) {
    const auto section = sections.find(name);
    if (section == sections.end()) continue;
    if (auto buffer = contentsOf(name, section->second)) buffers[name.substr(1)] = std::move(buffer);
  }
  const auto dwarf = llvm::DWARFContext::create(buffers, kAddressBytes, true, ignore, ignore);
  const llvm::StringRef bytes = dwarf->getDWARFObj().getLineSection().Data;
  for (std::uint64_t start = 0, end = 0; start < bytes.size(); start = end) {
    const std::uint64_t length =
        llvm::DWARFDataExtractor(bytes, true, kAddressBytes).getInitialLength(&end).first;
    if (end == start || length > bytes.size() - end) return;
    end += length;
    llvm::DWARFDataExtractor data(bytes.take_front(end), true, kAddressBytes);
    llvm::DWARFDebugLine::LineTable table;
    if (!hasSoundHeader(data, start)) continue;
    if (!llvm::errorToBool(table.parse(data, &start, *dwarf, nullptr, ignore))) visit(table);
  }
}

// The path as its author gave it where that still leads to the file, and otherwise the full one.
std::string fileName(const llvm::DWARFDebugLine::LineTable& table, unsigned index) {
  using Kind = llvm::DILineInfoSpecifier::FileLineInfoKind;
  std::string given;
  std::string full;
  table.getFileNameByIndex(index, "", Kind::RelativeFilePath, given);
  table.getFileNameByIndex(index, "", Kind::AbsoluteFilePath, full);
  std::error_code error;
  return std::filesystem::equivalent(given, full, error) ? given : full;
}

}  // namespace

LineTable::LineTable(const Sections& sections) {
  forEachTable(sections, [&](const llvm::DWARFDebugLine::LineTable& table) {
    const std::uint32_t tableIndex = files_.size();
    std::vector<std::string>& files = files_.emplace_back();
    for (std::size_t number = 0; number <= table.Prologue.FileNames.size(); ++number) {
      files.push_back(fileName(table, number));
    }
    for (std::size_t index = 0; index + 1 < table.Rows.size(); ++index) {
      const auto& row = table.Rows[index];
      const std::uint64_t end = table.Rows[index + 1].Address.Address;
      if (row.EndSequence || row.Line == 0 || end <= row.Address.Address) continue;
      ranges_.push_back({row.Address.Address, end, tableIndex, row.File, row.Line, row.Discriminator});
    }
  });
  std::ranges::sort(ranges_, {}, &Range::begin);

  const auto calls = sections.find(CallTable::kSection);
  if (calls != sections.end()) calls_ = CallTable(calls->second.bytes);
}

SourceFacts LineTable::sourceFacts() const {
  SourceFacts facts{.kernels = calls_.kernels()};
  for (const auto& [site, rule] : calls_.waivers()) {
    if (!files_.empty() && site.file < files_.front().size())
      facts.waivers.push_back({{files_.front()[site.file], site.line}, rule});
  }
  return facts;
}

SourcePlace LineTable::placeOf(std::uint64_t address) const {
  SourcePlace place{.offset = address};
  const auto after = std::ranges::upper_bound(ranges_, address, {}, &Range::begin);
  if (after == ranges_.begin() || address >= after[-1].end) return place;
  const Range& range = after[-1];
  std::vector<CallTable::Site> sites = calls_.callersOf(range.discriminator);
  sites.insert(sites.begin(), {range.file, range.line});

  const std::vector<std::string>& files = files_[range.table];
  for (const CallTable::Site& site : sites) {
    if (site.file >= files.size() || files[site.file].empty()) break;
    place.lines.push_back({files[site.file], site.line});
    calls_.addWaivedRules(site, place.waivedRules);
  }
  return place;
}

}  // namespace gcnkit
