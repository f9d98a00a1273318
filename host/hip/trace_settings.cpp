#include "hip/trace_settings.h"

#include <fmt/core.h>

#include <charconv>
#include <climits>
#include <ranges>

#include "hip/environment.h"
#include "target/input_error.h"

namespace gcnkit::hip {
namespace {

using Range = emu::TraceFilter::Range;

// One variable, and how to say that it is wrong.
struct Setting {
  const char* name;
  std::string_view option;
  std::string_view form;
  std::string_view text = variable(name);

  [[noreturn]] void refuse() const {
    throw InputError(fmt::format("{} ({}) takes {}, not '{}'", option, name, form, variable(name)));
  }

  unsigned number(std::string_view digits, unsigned most) const {
    unsigned value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end() || value > most) refuse();
    return value;
  }

  std::vector<std::string_view> parts() const {
    std::vector<std::string_view> found;
    for (const auto part : std::views::split(text, ',')) found.emplace_back(part.begin(), part.end());
    return found;
  }

  std::vector<Range> ranges(unsigned most) const {
    std::vector<Range> found;
    for (const std::string_view part : parts()) {
      const std::size_t dash = part.find('-');
      const unsigned first = number(part.substr(0, dash), most);
      found.push_back({first, dash == std::string_view::npos ? first : number(part.substr(dash + 1), most)});
      if (found.back().last < first) refuse();
    }
    if (found.empty()) refuse();
    return found;
  }
};

}  // namespace

std::optional<emu::TraceFilter> traceFromEnvironment() {
  const Setting group{kTraceGroupVariable, "--trace-group", "X, X,Y or X,Y,Z"};
  const Setting wave{kTraceWaveVariable, "--trace-wave", "a number from 0 to 31"};
  const Setting lanes{kTraceLanesVariable, "--trace-lanes", "lanes from 0 to 63, as in 0-3,17"};
  Setting lines{kTraceLinesVariable, "--trace-lines", "lines as in 10-20,25 or FILE:10-20"};
  emu::TraceFilter filter{.kernel = std::string(variable(kTraceKernelVariable))};
  if (variable(kTraceVariable) != "1" && filter.kernel.empty() && group.text.empty() && wave.text.empty() &&
      lanes.text.empty() && lines.text.empty())
    return std::nullopt;

  if (const std::vector<std::string_view> ids = group.parts(); !ids.empty()) {
    auto& id = filter.group.emplace();
    if (ids.size() > id.size()) group.refuse();
    for (std::size_t axis = 0; axis < ids.size(); ++axis) id[axis] = group.number(ids[axis], UINT_MAX);
  }
  if (!wave.text.empty()) filter.wave = wave.number(wave.text, 31);
  if (!lanes.text.empty()) {
    filter.lanes = 0;
    for (const auto [first, last] : lanes.ranges(63)) filter.lanes |= (2ULL << last) - (1ULL << first);
  }
  if (!lines.text.empty()) {
    if (const std::size_t colon = lines.text.rfind(':'); colon != std::string_view::npos) {
      filter.file = lines.text.substr(0, colon);
      lines.text.remove_prefix(colon + 1);
    }
    filter.lines = lines.ranges(UINT_MAX);
  }
  return filter;
}

}  // namespace gcnkit::hip
