#include "harness/builds.h"

#include <map>
#include <mutex>
#include <tuple>

#include "harness/object_cache.h"
#include "object/elf_file.h"
#include "object/needs.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

struct Build {
  std::once_flag once;
  std::shared_ptr<const CodeObject> object;
  std::string error;
  std::string unmetNeeds;
  std::map<int, Module> modules;  // by device
};

Build& build(const std::filesystem::path& source, const AssemblyOptions& options) {
  static std::mutex mutex;
  static std::map<std::tuple<std::string, std::string, bool, std::vector<std::string>>, Build> builds;
  std::unique_lock lock(mutex);
  Build& found = builds[{source.string(), options.target.text(), options.wave64, options.definitions}];
  lock.unlock();
  std::call_once(found.once, [&] {
    try {
      found.unmetNeeds = unmetNeeds(source, *options.target.target);
      if (!found.unmetNeeds.empty()) return;
      const std::filesystem::path file =
          cachedCodeObject(source, options, programPath().parent_path() / ".gcnkit-cache");
      found.object = CodeObject::parse(readFile(file, kMaxCodeObjectBytes >> 20), source);
    } catch (const std::runtime_error& error) {
      found.error = error.what();
    }
  });
  return found;
}

}  // namespace

void prepareModule(const std::filesystem::path& source, const AssemblyOptions& options) {
  build(source, options);
}

const Module& loadModule(const std::filesystem::path& source, const AssemblyOptions& options,
                         const Platform& platform) {
  Build& built = build(source, options);
  if (!built.unmetNeeds.empty()) throw TestSkipped(built.unmetNeeds);
  if (!built.object) throw InputError(built.error);
  return built.modules.try_emplace(platform.device, built.object, !platform.emulated).first->second;
}

}  // namespace gcnkit
