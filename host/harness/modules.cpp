#include "harness/modules.h"

#include <map>
#include <mutex>
#include <tuple>

#include "harness/hip_call.h"
#include "harness/object_cache.h"
#include "object/needs.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

struct Build {
  std::once_flag once;
  std::filesystem::path file;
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
      found.file = cachedCodeObject(source, options, programPath().parent_path() / ".gcnkit-cache");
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

const Module& loadModule(const std::filesystem::path& source, const AssemblyOptions& options, int device) {
  Build& built = build(source, options);
  if (!built.unmetNeeds.empty()) throw TestSkipped(built.unmetNeeds);
  if (built.file.empty()) throw InputError(built.error);
  Module& module = built.modules[device];
  if (module.handle == nullptr) {
    module.codeObject = CodeObject::read(built.file);
    hipCall(hipModuleLoad(&module.handle, built.file.c_str()), "hipModuleLoad of " + built.file.string());
  }
  return module;
}

}  // namespace gcnkit
