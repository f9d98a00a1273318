#include "harness/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <utility>

#include "check/diagnostic.h"
#include "harness/hip_call.h"
#include "harness/modules.h"
#include "harness/print_format.h"
#include "support/files.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

constexpr std::size_t kFailuresShown = 5;

// macros/print.inc describes these two.
struct Record {
  std::uint32_t site;
  std::array<std::uint32_t, 7> values;
};

struct SiteHeader {
  std::int32_t distanceToCode;
  std::uint32_t values;
};

struct Drained {
  std::vector<Record> records;
  std::uint32_t asked = 0;  // with those that did not fit
};

// Reads a buffer and leaves it empty.
Drained drain(const Module& module, const char* name) {
  Drained drained;
  if (!module.codeObject->findVariable(name)) return drained;
  hipDeviceptr_t buffer = nullptr;
  std::size_t bytes = 0;
  hipCall(hipModuleGetGlobal(&buffer, &bytes, module.handle, name), "hipModuleGetGlobal");
  if (bytes < sizeof(Record)) throw TestFailure(fmt::format("{} is not a buffer made by the macros", name));
  hipCall(hipMemcpy(&drained.asked, buffer, sizeof drained.asked, hipMemcpyDeviceToHost), "reading prints");
  if (drained.asked == 0) return drained;
  drained.records.resize(std::min<std::size_t>(drained.asked, bytes / sizeof(Record) - 1));
  hipCall(hipMemcpy(drained.records.data(), static_cast<Record*>(buffer) + 1,
                    drained.records.size() * sizeof(Record), hipMemcpyDeviceToHost),
          "reading prints");
  const std::uint32_t none = 0;
  hipCall(hipMemcpy(buffer, &none, sizeof none, hipMemcpyHostToDevice), "clearing prints");
  return drained;
}

// The printf and assert statements of a code object.
class Sites {
 public:
  explicit Sites(const CodeObject& object)
      : object_(object),
        table_(object.findVariable("gcnkit_print_sites").value_or(Variable{})),
        image_(object.imageSize()) {
    object.load(image_);
  }

  std::string text(const Record& record) const {
    const SiteHeader site = header(record);
    const std::string_view format = table().substr(record.site + sizeof site);
    try {
      return formatWords(format.substr(0, format.find('\0')), std::span(record.values).first(site.values));
    } catch (const InputError& error) {
      throw TestFailure(errorAt(record, error.what(), "printf"));
    }
  }

  std::string errorAt(const Record& record, const std::string& message, const char* rule) const {
    Diagnostic error;
    error.rule = rule;
    error.message = message;
    error.place = object_.place(table_.address + record.site + header(record).distanceToCode);
    // The statement is the place, and not the macros that it expands to.
    std::vector<SourceLine>& lines = error.place->lines;
    const auto outermost = std::find_if(lines.rbegin(), lines.rend(), [](const SourceLine& line) {
      return line.file.ends_with("print.inc");
    });
    if (outermost != lines.rbegin()) lines.erase(lines.begin(), outermost.base());
    return render(error);
  }

 private:
  std::string_view table() const { return asText(image_).substr(table_.address, table_.size); }

  SiteHeader header(const Record& record) const {
    SiteHeader site{};
    const bool inside = record.site + sizeof site < table().size();
    if (inside) std::memcpy(&site, table().data() + record.site, sizeof site);
    if (!inside || site.values > record.values.size())
      throw TestFailure("the kernel overwrote its print buffer");
    return site;
  }

  const CodeObject& object_;
  Variable table_;
  std::vector<std::byte> image_;
};

PrintCapture* capture = nullptr;

void show(const Drained& printed, const Sites& sites) {
  std::string text;
  for (const Record& record : printed.records) text += sites.text(record);
  if (printed.asked > printed.records.size()) {
    text += fmt::format("[{} more prints did not fit; raise gcnkit_print_records]\n",
                        printed.asked - printed.records.size());
  }
  if (capture != nullptr) {
    capture->text += text;
  } else {
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
}

void report(const Module& module, const Drained& printed, const Drained& failed) {
  if (printed.asked == 0 && failed.asked == 0) return;
  const Sites sites(*module.codeObject);
  show(printed, sites);
  if (failed.asked == 0) return;
  std::string message = fmt::format("an assertion failed in {}:\n", counted(failed.asked, "lane"));
  for (const Record& record :
       std::span(failed.records).first(std::min(kFailuresShown, failed.records.size()))) {
    const std::string text = sites.text(record);
    const std::string error =
        sites.errorAt(record, text.empty() ? "the assertion does not hold" : text, "assert");
    if (message.find(error) == std::string::npos) message += error;
  }
  throw TestFailure(message);
}

}  // namespace

PrintCapture::PrintCapture() : outer_(std::exchange(capture, this)) {}
PrintCapture::~PrintCapture() { capture = outer_; }

double withPrints(const Module& module, const std::function<double()>& launch) {
  double result = 0;
  std::exception_ptr fault;
  try {
    result = launch();
  } catch (const TestFailure&) {
    fault = std::current_exception();  // what was printed before a fault may explain it
  }
  Drained printed;
  Drained failed;
  try {
    printed = drain(module, "gcnkit_printed");
    failed = drain(module, "gcnkit_failed");
  } catch (const TestFailure&) {
    if (!fault) throw;  // a card's memory may be out of reach after a fault
  }
  report(module, printed, failed);
  if (fault) std::rethrow_exception(fault);
  return result;
}

}  // namespace gcnkit
