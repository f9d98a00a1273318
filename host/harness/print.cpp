#include "harness/print.h"

#include <cstdio>
#include <utility>

namespace gcnkit {
namespace {

PrintCapture* newest = nullptr;

}  // namespace

PrintCapture::PrintCapture() : outer_(std::exchange(newest, this)) {}
PrintCapture::~PrintCapture() { newest = outer_; }

void PrintCapture::show(const std::string& printed) {
  if (newest != nullptr) {
    newest->text += printed;
  } else {
    std::fwrite(printed.data(), 1, printed.size(), stdout);
  }
}

}  // namespace gcnkit
