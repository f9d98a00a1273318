#include "cli/input_file.h"

#include <fmt/core.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <filesystem>

#include "check/colour.h"
#include "object/bundle.h"
#include "object/elf_file.h"
#include "object/source_text.h"
#include "object/statements.h"
#include "target/input_error.h"

namespace gcnkit::cli {

namespace {

std::vector<TargetId> targetsOf(std::string_view builtFor, std::span<const TargetId> chosen) {
  std::vector<TargetId> targets;
  const auto add = [&](const TargetId& id) {
    if (std::ranges::count(targets, id.target, &TargetId::target) == 0) targets.push_back(id);
  };
  if (const auto own = knownTargetId(builtFor); own && chosen.empty()) add(*own);
  for (const TargetId& one : chosen) {
    if (const auto id = knownTargetId(builtFor, one.target); id && id->runsOn(one)) add(*id);
  }
  return targets;
}

}  // namespace

std::shared_ptr<const CodeObject> HeldObject::parse(const TargetId& target) const {
  return CodeObject::parse({bytes.begin(), bytes.end()}, name, target.target);
}

InputFile::InputFile(std::string path, std::span<const std::byte> codeObject)
    : path_(std::move(path)), bytes_(codeObject), kind_(Kind::CodeObject) {}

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

void InputFile::forEachObject(std::span<const TargetId> chosen,
                              const std::function<void(const HeldObject&)>& visit, unsigned only) const try {
  if (kind_ == Kind::CodeObject) {
    const std::string builtFor = ElfFile::parse(bytes_).builtFor();
    const HeldObject object{1, path_, builtFor, bytes_, targetsOf(builtFor, chosen)};
    if (object.targets.empty())
      throw InputError(fmt::format("{} is for {}, not {}", path_, builtFor, listTargets(chosen)));
    if (only <= 1) visit(object);
    return;
  }
  unsigned number = 0;
  forEachBundled(bytes_, [&](std::string_view builtFor, std::span<const std::byte> bytes) {
    if (++number != only && only != 0) return;
    const HeldObject object{number, fmt::format("code object {}", number), std::string(builtFor), bytes,
                            targetsOf(builtFor, chosen)};
    if (!object.targets.empty()) {
      visit(object);
    } else if (chosen.empty() && targetsNoted_.emplace(builtFor).second) {
      printMessages(
          fmt::format("gcnkit: note: the code for {} is left out, as gcnkit lacks that target\n", builtFor));
    }
  });
} catch (const InputError& error) {
  const std::string_view message = error.what();
  if (message.starts_with(path_ + ": ") || message.starts_with(path_ + " is for ")) throw;
  throw InputError(fmt::format("{}: {}", path_, message));
}

std::optional<TargetId> InputFile::declaredTarget() const {
  for (const Statement& statement : splitStatements(readSourceText(path_), path_)) {
    const llvm::StringRef id = llvm::StringRef(statement.operands).trim('"');
    if (statement.is(".amdgcn_target") && id.contains("gfx"))
      return TargetId::parse(id.substr(id.find("gfx")));
  }
  return std::nullopt;
}

std::string listTargets(std::span<const TargetId> targets) {
  std::string list;
  for (const TargetId& target : targets) list += (list.empty() ? "" : ", ") + target.text();
  return list;
}

}  // namespace gcnkit::cli
