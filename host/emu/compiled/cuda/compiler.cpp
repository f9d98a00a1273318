#include "emu/compiled/cuda/compiler.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <span>

#include "emu/compiled/cache.h"
#include "emu/compiled/cuda/library.h"

namespace gcnkit::emu::cuda {
namespace {

const Library& nvrtc() {
  static const Library library = [] {
    const char* chosen = std::getenv("CUDA_PATH");
    std::vector<std::string> files;
    for (const std::string& folder : {chosen != nullptr ? std::string(chosen) + "/lib64/" : "", std::string(),
                                      std::string("/usr/local/cuda/lib64/")}) {
      for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12"}) files.push_back(folder + name);
    }
    return Library(files, "NVRTC 12 or 13 was not found; install the CUDA toolkit, or set CUDA_PATH");
  }();
  return library;
}

// `output` is CUBIN or PTX, as in the names of NVRTC's functions.
std::string runNvrtc(const std::string& source, std::span<const char* const> options, std::string output) {
  void* program = nullptr;
  if (nvrtc().status("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, nullptr, nullptr) != 0)
    throw Failure("NVRTC cannot start");
  const bool failed =
      nvrtc().status("nvrtcCompileProgram", program, static_cast<int>(options.size()), options.data()) != 0;
  if (failed) output = "ProgramLog";
  std::size_t size = 0;
  nvrtc().status(fmt::format("nvrtcGet{}Size", output).c_str(), program, &size);
  std::string bytes(size, '\0');
  nvrtc().status(fmt::format("nvrtcGet{}", output).c_str(), program, bytes.data());
  nvrtc().status("nvrtcDestroyProgram", &program);
  if (failed) throw Failure("NVRTC failed: " + bytes.substr(0, bytes.find_first_of(std::string("\n\0", 2))));
  return bytes;
}

}  // namespace

std::string compilerName() {
  int major = 0;
  int minor = 0;
  nvrtc().status("nvrtcVersion", &major, &minor);
  return fmt::format("NVRTC {}.{}", major, minor);
}

std::string compile(const std::string& source, int capability, bool roundsOtherwise) {
  const std::string arch = fmt::format("-arch={}_{}", roundsOtherwise ? "compute" : "sm", capability);
  const std::array options{arch.c_str(), "-std=c++20", "-default-device", "-fmad=false", "-w"};
  return compiledOnce(fmt::format("{} {}", compilerName(), fmt::join(options, " ")), source, [&] {
    return roundsOtherwise ? setRounding(runNvrtc(source, options, "PTX"))
                           : runNvrtc(source, options, "CUBIN");
  });
}

// Under -fmad=false every instruction that rounds a float says .rn, as in add.rn.f32.
std::string setRounding(std::string_view ptx) {
  constexpr std::string_view kMark = "// gcnkit rounding ";
  constexpr std::string_view kBetweenFunctions = "\n}\n";
  constexpr std::string_view kLetters = "npmz";  // in the order of fp::Rounding
  std::string changed(ptx);
  for (std::size_t mark = ptx.find(kMark); mark != ptx.npos; mark = ptx.find(kMark, mark + 1)) {
    const std::size_t before = ptx.rfind(kBetweenFunctions, mark);
    const std::size_t start = before == ptx.npos ? 0 : before;
    const std::string_view function = ptx.substr(start, ptx.find(kBetweenFunctions, mark) - start);
    if (function.find("\tcall") != ptx.npos || function.find(".maxntid") != ptx.npos)
      throw Failure("NVRTC did not keep an instruction that rounds another way in one function of its own");
    const char letter = kLetters.at(ptx.at(mark + kMark.size()) - '0');
    for (std::size_t at = function.find(".rn."); at != ptx.npos; at = function.find(".rn.", at + 1))
      changed[start + at + 2] = letter;
  }
  return changed;
}

}  // namespace gcnkit::emu::cuda
