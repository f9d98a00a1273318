#include "cli/input_file.h"

#include <fmt/core.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <filesystem>

#include "object/elf_file.h"
#include "object/source_text.h"
#include "object/statements.h"
#include "target/input_error.h"

namespace gcnkit::cli {

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  std::error_code missing;
  if (std::filesystem::exists(path_, missing) && !std::filesystem::is_regular_file(path_, missing)) {
    throw InputError(path_ + ": not a regular file");
  }
  auto mapping = llvm::MemoryBuffer::getFile(path_, false, false);
  if (!mapping) throw InputError(fmt::format("{}: {}", path_, mapping.getError().message()));
  mapping_ = std::move(*mapping);
  bytes_ = std::as_bytes(std::span(mapping_->getBufferStart(), mapping_->getBufferSize()));
  if (bytes_.empty()) throw InputError(path_ + ": the file is empty");
  try {
    if (const auto bundles = isBundle(bytes_) ? bytes_ : bundlesOfHostFile(bytes_)) {
      bytes_ = *bundles;
      kind_ = Kind::Bundles;
    } else if (mapping_->getBuffer().starts_with("\177ELF")) {
      if (bytes_.size() > kMaxCodeObjectBytes)
        throw InputError(fmt::format("larger than the limit of {} GiB", kMaxCodeObjectBytes >> 30));
      kind_ = Kind::CodeObject;
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path_, error.what()));
  }
}

InputFile::~InputFile() = default;

void InputFile::forEachBundled(const BundleVisitor& visit) const try {
  gcnkit::forEachBundled(bytes_, visit);
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", path_, error.what()));
}

std::optional<TargetId> InputFile::declaredTarget() const {
  for (const Statement& statement : splitStatements(readSourceText(path_), path_)) {
    const llvm::StringRef id = llvm::StringRef(statement.operands).trim('"');
    if (statement.is(".amdgcn_target") && id.contains("gfx"))
      return TargetId::parse(id.substr(id.find("gfx")));
  }
  return std::nullopt;
}

bool isChosen(const TargetId& id, std::span<const TargetId> chosen) {
  return chosen.empty() ||
         std::ranges::any_of(chosen, [&](const TargetId& one) { return id.runsOn(one) || one.runsOn(id); });
}

}  // namespace gcnkit::cli
