#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "target/target.h"

namespace gcnkit::cli {

// Gathers the targets of which there is the same to say, in the order that they came.
class TargetGroups {
 public:
  struct Group {
    std::string text;
    std::vector<TargetId> targets;
  };

  void add(const TargetId& target, std::string text) {
    const auto same = std::ranges::find(groups_, text, &Group::text);
    (same != groups_.end() ? *same : groups_.emplace_back(std::move(text))).targets.push_back(target);
  }
  const std::vector<Group>& groups() const { return groups_; }

 private:
  std::vector<Group> groups_;
};

// Each line two spaces in, and the last one ended.
inline std::string indented(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (result.empty() || result.back() == '\n') result += "  ";
    result += letter;
  }
  return result.empty() || result.back() == '\n' ? result : result + '\n';
}

}  // namespace gcnkit::cli
