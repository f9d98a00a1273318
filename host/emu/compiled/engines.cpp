#include "emu/compiled/engines.h"

#include <fmt/core.h>

#include "emu/compiled/cuda/kernel.h"
#include "emu/compiled/native.h"
#include "emu/scheduler.h"

namespace gcnkit::emu {
namespace {

// The interpreter takes about a second over this many, which is several times what most kernels take to
// compile.
constexpr double kWorthCompiling = 200e6;

void noteFallback(Dispatch& dispatch, Engine engine, const Untranslatable& why) {
  dispatch.findings.add({dispatch.kernel.entryAddress, "engine"}, 0, [&] {
    return Diagnostic{
        .severity = Severity::Note,
        .rule = "engine",
        .place = dispatch.object.place(why.address.value_or(dispatch.kernel.entryAddress)),
        .message = fmt::format("{} runs on the interpreter, and not on the {} engine: {}",
                               dispatch.kernel.name, engine == Engine::Cuda ? "cuda" : "native", why.what())};
  });
}

}  // namespace

Engines::Engines() = default;
Engines::~Engines() = default;

void Engines::compileNatively(Dispatch& dispatch) {
  std::call_once(nativeTried_, [&] {
    try {
      native_ = std::make_unique<NativeKernel>(dispatch);
      isNative_ = true;
    } catch (const Untranslatable& why) {
      noteFallback(dispatch, Engine::Native, why);
    }
  });
}

void Engines::promoteIfLong(Dispatch& dispatch, u64 executed, double started) {
  if (dispatch.settings.engine != Engine::Automatic || dispatch.settings.instrumented()) return;
  const auto done = static_cast<double>(executed);
  if (done >= kWorthCompiling || done * (1 - started) >= kWorthCompiling * started) compileNatively(dispatch);
}

LaunchResult Engines::run(Dispatch& dispatch) {
  const Engine asked = dispatch.settings.engine;
  if (dispatch.settings.instrumented()) {
    if (asked == Engine::Native || asked == Engine::Cuda)
      noteFallback(dispatch, asked,
                   Untranslatable("only the interpreter can trace, profile or look for races"));
    return runWorkgroups(dispatch);
  }
  if (asked == Engine::Cuda) {
    std::call_once(cardMade_, [&] { card_ = std::make_unique<cuda::CardKernel>(); });
    try {
      return card_->run(dispatch);
    } catch (const Untranslatable& why) {
      noteFallback(dispatch, Engine::Cuda, why);
    }
  }
  if (asked == Engine::Native) compileNatively(dispatch);
  LaunchResult result = runWorkgroups(dispatch);
  result.engine = isNative_ ? Engine::Native : Engine::Interpreter;
  return result;
}

}  // namespace gcnkit::emu
