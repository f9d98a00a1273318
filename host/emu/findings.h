#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include "check/diagnostic.h"
#include "isa/types.h"

namespace gcnkit::emu {

// What a launch reports while it goes on: one diagnostic for each rule at each instruction, with a count.
class Findings {
 public:
  struct Site {
    u64 address;
    std::string_view rule;  // a string literal

    auto operator<=>(const Site&) const = default;
  };

  // The lowest workgroup's description is kept, so that the report does not depend on the threads' timing.
  void add(Site site, u64 group, const std::function<Diagnostic()>& describe);
  // In the order of the code, without those that the source waives.
  std::vector<Diagnostic> take();

 private:
  struct Entry {
    u64 group = ~u64{0};
    u64 count = 0;
    Diagnostic diagnostic;
  };

  std::mutex lock_;
  std::map<Site, Entry> entries_;
};

}  // namespace gcnkit::emu
