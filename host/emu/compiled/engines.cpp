#include "emu/compiled/engines.h"

#include <fmt/core.h>

#include "emu/compiled/cuda/kernel.h"
#include "emu/compiled/native/kernel.h"
#include "emu/dispatch.h"
#include "emu/scheduler.h"
#include "support/text.h"

namespace gcnkit::emu {
namespace {

// The interpreter takes about a second over this many, which is several times what most kernels take to
// compile.
constexpr double kWorthCompiling = 200e6;
constexpr double kEnoughToJudge = 10e6;
// Up to here, plain code takes a few milliseconds at most.
constexpr double kWorthTuning = 250e3;

double wavesOf(const Dispatch& dispatch) {
  const auto [x, y, z] = dispatch.launch.groupSize;
  const unsigned ofGroup = (x * y * z - 1) / dispatch.kernel.descriptor.waveSize + 1;
  return static_cast<double>(dispatch.groups) * ofGroup;
}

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

void prepareEngine(const Settings& settings) {
  if (settings.engine == Engine::Cuda) cuda::prepareCard();
}

Engines::Engines() = default;
Engines::~Engines() = default;

void Engines::compileNatively(Dispatch& dispatch, double work, double waves) {
  const auto worthTuning = [&] { return work + waves * static_cast<double>(length_) >= kWorthTuning; };
  const auto isDone = [&] { return stage_ == Stage::Final || (stage_ == Stage::Plain && !worthTuning()); };
  if (isDone()) return;
  const std::lock_guard guard(compiling_);
  if (isDone()) return;
  try {
    auto& build =
        *builds_.emplace_back(std::make_unique<native::NativeKernel>(dispatch.module, dispatch.kernel));
    length_ = build.instructions();
    const bool tunes = worthTuning() || environmentVariable(kAlwaysTuneVariable) == "1";
    build.install(tunes ? native::Effort::Tuned : native::Effort::Plain, dispatch);
    stage_ = tunes ? Stage::Final : Stage::Plain;
  } catch (const Untranslatable& why) {
    if (stage_.exchange(Stage::Final) == Stage::Interpreted) noteFallback(dispatch, Engine::Native, why);
  }
}

void Engines::review(Dispatch& dispatch, u64 executed, double started) {
  if (dispatch.settings.instrumented()) return;
  const auto done = static_cast<double>(executed);
  const bool isLong = done >= kWorthCompiling ||
                      (done >= kEnoughToJudge && done * (1 - started) >= kWorthCompiling * started);
  const Engine asked = dispatch.settings.engine;
  if (asked == Engine::Native || (asked == Engine::Automatic && isLong))
    compileNatively(dispatch, done + static_cast<double>(executed_), 0);
}

LaunchResult Engines::run(Dispatch& dispatch) {
  const Engine asked = dispatch.settings.engine;
  if (dispatch.settings.instrumented()) {
    if (asked == Engine::Native || asked == Engine::Cuda)
      noteFallback(dispatch, asked,
                   Untranslatable("only the interpreter can trace, profile, watch stores or look for races"));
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
  if (asked == Engine::Native) compileNatively(dispatch, static_cast<double>(executed_), wavesOf(dispatch));
  LaunchResult result = runWorkgroups(dispatch);
  executed_ += result.instructions;
  result.engine = dispatch.program.compiled() != nullptr ? Engine::Native : Engine::Interpreter;
  return result;
}

}  // namespace gcnkit::emu
