#include "harness/recorded.h"

#include <llvm/Support/JSON.h>

#include <set>

#include "harness/run.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit {

std::vector<Recorded> Recorded::find(const std::filesystem::path& folder, const std::string& prefix) {
  const std::filesystem::path root = currentRun().source.parent_path() / folder;
  std::set<std::filesystem::path> sorted;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(root, missing)) {
    if (entry.is_directory() && entry.path().filename().string().starts_with(prefix))
      sorted.insert(entry.path());
  }
  if (sorted.empty()) throw InputError(root.string() + " has no folder whose name starts with " + prefix);
  std::vector<Recorded> found;
  found.reserve(sorted.size());
  for (const std::filesystem::path& path : sorted) found.push_back(Recorded(path));
  return found;
}

std::uint32_t Recorded::number(const std::string& key, std::size_t index) const {
  const std::filesystem::path file = folder_ / "launch.json";
  const std::vector<std::byte> bytes = readFile(file, 1);
  llvm::StringRef text = asText(bytes);
  text.consume_front("\xef\xbb\xbf");
  llvm::Expected<llvm::json::Value> json = llvm::json::parse(text);
  if (!json) throw InputError(file.string() + ": " + llvm::toString(json.takeError()));
  const llvm::json::Object* object = json->getAsObject();
  const llvm::json::Value* value = object != nullptr ? object->get(key) : nullptr;
  if (const llvm::json::Array* list = value != nullptr ? value->getAsArray() : nullptr)
    value = index < list->size() ? &(*list)[index] : nullptr;
  const std::optional<std::uint64_t> number = value != nullptr ? value->getAsUINT64() : std::nullopt;
  if (!number || *number > UINT32_MAX)
    throw InputError(file.string() + ": '" + key + "' needs a 32-bit count");
  return *number;
}

}  // namespace gcnkit
