#include "harness/module.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/colour.h"
#include "check/kernel_prints.h"
#include "harness/hip_call.h"
#include "harness/print.h"
#include "support/text.h"

namespace gcnkit {
namespace {

class Event {
 public:
  Event() { hipCall(hipEventCreate(&event_), "hipEventCreate"); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() { static_cast<void>(hipEventDestroy(event_)); }

  void record() { hipCall(hipEventRecord(event_, nullptr), "hipEventRecord"); }
  double secondsSince(const Event& start) const {
    float milliseconds = 0;
    hipCall(hipEventElapsedTime(&milliseconds, start.event_, event_), "hipEventElapsedTime");
    return milliseconds / 1e3;
  }

 private:
  hipEvent_t event_ = nullptr;
};

double runToEnd(hipFunction_t function, const Grid& grid, std::vector<Argument>& arguments) {
  std::vector<void*> parameters;
  parameters.reserve(arguments.size());
  for (Argument& argument : arguments) parameters.push_back(argument.bytes.data());
  Event start;
  Event end;
  start.record();
  hipCall(hipModuleLaunchKernel(function, grid.groups.x, grid.groups.y, grid.groups.z, grid.groupSize.x,
                                grid.groupSize.y, grid.groupSize.z, grid.ldsBytes, nullptr, parameters.data(),
                                nullptr),
          "the launch");
  end.record();
  hipCall(hipDeviceSynchronize(), "the kernel");
  return end.secondsSince(start);
}

// A buffer of the printf or the assert macro, if the module has it.
class PrintBuffer {
 public:
  PrintBuffer(const Module& module, const char* name) {
    if (module.object()->findVariable(name))
      hipCall(hipModuleGetGlobal(&start_, &bytes_, module.handle(), name), "hipModuleGetGlobal");
  }

  // Leaves it empty.
  PrintRecords drain() const {
    PrintRecords records;
    if (bytes_ < sizeof(PrintRecord)) return records;
    hipCall(hipMemcpy(&records.asked, start_, sizeof records.asked, hipMemcpyDeviceToHost), "reading prints");
    if (records.asked == 0) return records;
    records.kept.resize(std::min<std::size_t>(records.asked, bytes_ / sizeof(PrintRecord) - 1));
    hipCall(hipMemcpy(records.kept.data(), static_cast<PrintRecord*>(start_) + 1,
                      records.kept.size() * sizeof(PrintRecord), hipMemcpyDeviceToHost),
            "reading prints");
    const std::uint32_t none = 0;
    hipCall(hipMemcpy(start_, &none, sizeof none, hipMemcpyHostToDevice), "clearing prints");
    return records;
  }

 private:
  hipDeviceptr_t start_ = nullptr;
  std::size_t bytes_ = 0;
};

std::string renderAll(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render(diagnostic);
  return text;
}

void showPrints(const CodeObject& object, const PrintRecords& printed, const PrintRecords& failed) {
  const KernelPrints prints = formatPrints(object, printed, failed);
  PrintCapture::show(prints.text);
  if (prints.errors.empty()) return;
  throw TestFailure((failed.asked == 0 ? "a printf cannot be shown"
                                       : "an assertion failed in " + counted(failed.asked, "lane")) +
                    ":\n" + renderAll(prints.errors));
}

}  // namespace

Module::Module(std::shared_ptr<const CodeObject> object, bool onCard)
    : object_(std::move(object)), onCard_(onCard) {
  hipCall(hipModuleLoadData(&handle_, object_->bytes().data()), "loading " + object_->name());
}

void Module::checkForCard(const Kernel& kernel, const Grid& grid) const {
  if (!onCard_) return;
  const CheckResult result = gate_.check(*object_, kernel, grid.ldsBytes);
  if (result.hasErrors())
    throw TestFailure("the checker keeps the kernel off the card:\n" + renderAll(result.diagnostics));
  printMessages(renderAll(result.diagnostics));
}

double Module::run(const Kernel& kernel, const Grid& grid, std::vector<Argument>& arguments) const {
  checkForCard(kernel, grid);
  hipFunction_t function = nullptr;
  hipCall(hipModuleGetFunction(&function, handle_, kernel.name.c_str()), "hipModuleGetFunction");
  // Found before the launch, or the emulator's runtime would show the prints too.
  const PrintBuffer printBuffer(*this, kPrintedBuffer), failureBuffer(*this, kFailedBuffer);

  double seconds = 0;
  std::exception_ptr fault;
  PrintRecords printed, failed;
  try {
    seconds = runToEnd(function, grid, arguments);
  } catch (const TestFailure&) {
    fault = std::current_exception();  // what was printed before a fault may explain it
  }
  try {
    printed = printBuffer.drain();
    failed = failureBuffer.drain();
  } catch (const TestFailure&) {
    if (!fault) throw;  // a card's memory may be out of reach after a fault
  }
  showPrints(*object_, printed, failed);
  if (fault) std::rethrow_exception(fault);

  for (const Argument& argument : arguments) {
    const std::string damage = argument.allocation ? argument.allocation->damage() : "";
    if (!damage.empty()) throw TestFailure("the kernel wrote " + damage);
  }
  return seconds;
}

}  // namespace gcnkit
