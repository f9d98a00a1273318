#include "snippet/dialect.h"

#include <fmt/core.h>

#include <cctype>

#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::snippet {
namespace {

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

std::string Dialect::spell(std::string_view assembly) const {
  return substitute(assembly, [&](const std::string& name) { return spellName(*this, name); });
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
