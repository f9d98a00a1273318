#include "snippet/dialect.h"

#include <fmt/core.h>

#include <cctype>

#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::snippet {
namespace {

// The first and last target that a target's or a generation's name covers.
std::pair<const Target*, const Target*> targetsNamed(std::string_view name) {
  std::pair<const Target*, const Target*> range;
  for (const Target& target : allTargets()) {
    if (name != target.name && name != fmt::format("gfx{}", static_cast<int>(target.generation))) continue;
    range = {range.first ? range.first : &target, &target};
  }
  if (!range.first) throw InputError(fmt::format("'{}' is not a target, generation or feature", name));
  return range;
}

bool holds(const Dialect& dialect, std::string_view name) {
  if (consume(name, "!")) return !holds(dialect, name);
  if (name == "w32") return dialect.waveSize == 32;
  if (name == "w64") return dialect.waveSize == 64;
  if (name == "emu") return dialect.emulated;
  for (const FeatureRow& row : allFeatures()) {
    if (row.name == name) return dialect.target->has(row.feature);
  }
  const auto dots = name.find("..");
  const auto from = name.substr(0, dots);
  const auto to = dots == name.npos ? name : name.substr(dots + 2);
  const Target* first = dots == 0 ? &allTargets().front() : targetsNamed(from).first;
  const Target* last = to.empty() ? &allTargets().back() : targetsNamed(to).second;
  return first <= dialect.target && dialect.target <= last;
}

std::string waitForAll(const Target& target) {
  if (target.has(Feature::SplitWaitCounters))
    return "s_wait_loadcnt_dscnt 0\ns_wait_storecnt 0\ns_wait_kmcnt 0";
  return target.has(Feature::StoreCounter) ? "s_waitcnt 0\ns_waitcnt_vscnt null, 0" : "s_waitcnt 0";
}

// Before gfx10, the longest hazard is that of a 16-pass MFMA, about 20 wait states. From gfx10 on, hazards
// end with a real VALU instruction or a wait on the dependency counters, and s_nop does not count.
std::string waitStates(const Target& target) {
  if (target.generation < Generation::Gfx10) {
    return target.has(Feature::Mfma) ? "s_nop 7\ns_nop 7\ns_nop 7" : "s_nop 7";
  }
  return "v_nop\ns_waitcnt_depctr depctr_sa_sdst(0) depctr_va_vdst(0) depctr_va_sdst(0) depctr_va_ssrc(0) "
         "depctr_va_vcc(0) depctr_vm_vsrc(0)";
}

std::string spellName(const Dialect& dialect, const std::string& name) {
  const Target& target = *dialect.target;
  const bool wide = dialect.waveSize == 64;
  if (name == "vcc" || name == "exec") return wide ? name : name + "_lo";
  if (name == "b") return wide ? "b64" : "b32";
  if (name == "lanes") return std::to_string(dialect.waveSize);
  if (name == "wait") return waitForAll(target);
  if (name == "nops") return waitStates(target);
  if (name == "barrier") {
    const bool split = target.has(Feature::SplitBarriers);
    return waitForAll(target) + (split ? "\ns_barrier_signal -1\ns_barrier_wait -1" : "\ns_barrier");
  }
  if (name == "buffer") return "s[88:89]";
  if (name == "rsrc") return "s[88:91]";
  if (name == "scratch") return "s[96:99]";
  if (name == "zero") return target.generation >= Generation::Gfx12 ? "null" : "0";
  if (name.size() > 1 && name[0] == 's' && std::isdigit(name[1])) {
    const unsigned first = parseUpTo(name.substr(1), target.sgprs - 2);
    return wide ? fmt::format("s[{}:{}]", first, first + 1) : name;
  }
  throw InputError(fmt::format("${} is not defined", name));
}

}  // namespace

std::string Dialect::text() const { return fmt::format("{} wave{}", target->name, waveSize); }

bool Dialect::satisfies(std::string_view condition) const {
  bool all = true;  // every name is looked at, so that a misspelt one is always found
  for (const std::string& term : words(condition)) {
    bool any = false;
    for (const std::string& name : split(term, ',')) any |= holds(*this, name);
    all &= any;
  }
  return all;
}

std::string Dialect::spell(std::string_view assembly) const {
  return substitute(assembly, [&](const std::string& name) { return spellName(*this, name); });
}

std::vector<Dialect> dialectsOf(const Target& target, bool emulated) {
  if (!target.has(Feature::Wave32)) return {{&target, 64, emulated}};
  return {{&target, 32, emulated}, {&target, 64, emulated}};
}

std::vector<Dialect> allDialects() {
  std::vector<Dialect> dialects;
  for (const Target& target : allTargets()) {
    for (const Dialect& dialect : dialectsOf(target, true)) dialects.push_back(dialect);
  }
  return dialects;
}

std::string substitute(std::string_view text, const std::function<std::string(const std::string&)>& lookUp) {
  std::string result;
  for (auto dollar = text.find('$'); dollar != text.npos; dollar = text.find('$')) {
    result += text.substr(0, dollar);
    text.remove_prefix(dollar + 1);
    const bool braced = consume(text, "{");
    result += lookUp(std::string(takeName(text)));
    if (braced && !consume(text, "}")) throw InputError("'${' has no '}'");
  }
  return result += text;
}

}  // namespace gcnkit::snippet
