#pragma once

#include <string>
#include <string_view>

namespace gcnkit {

// Whether a report about a kernel, static or run-time, can carry this name.
bool isRule(std::string_view name);
// Says that there is no such rule, and which comes nearest.
std::string describeUnknownRule(std::string_view name);

// The environment variable that holds a comma list of waived rules, for code whose source is out of reach.
inline constexpr const char* kAllowVariable = "GCNKIT_ALLOW";
bool isAllowedEverywhere(std::string_view rule);
// Throws InputError if kAllowVariable names something that is no rule.
void checkAllowedRules();

}  // namespace gcnkit
