#pragma once

#include <fmt/core.h>

#include <random>
#include <string>
#include <vector>

namespace gcnkit::test {

// A short kernel over a few registers, some of them unset, in the spelling of cases/prelude.inc. It branches
// and loops as a compiler's code does.
class RandomKernel {
 public:
  enum class Theme { Registers, Lds };

  RandomKernel(unsigned seed, unsigned waveSize, Theme theme);

  std::vector<std::string> lines;

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    lines.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  unsigned below(unsigned limit) { return random_() % limit; }
  std::string oneOf(std::initializer_list<std::string> choices) {
    return choices.begin()[below(choices.size())];
  }
  std::string vector() { return fmt::format("v{}", 4 + below(4)); }
  std::string scalar() { return fmt::format("s{}", 20 + below(2)); }
  std::string maskAt(unsigned first) const;
  std::string mask() { return maskAt(30 + 2 * below(2)); }
  std::string label() { return fmt::format(".L{}_{}", seed_, labels_++); }

  void addStatements(unsigned depth, unsigned count);
  void addArithmetic();
  void addLdsAccess();
  void addCondition(const std::string& to);
  void addIf(unsigned depth);
  void addLoop(unsigned depth);
  void addUniformIf(unsigned depth);

  std::mt19937 random_;
  unsigned seed_;
  unsigned size_;
  Theme theme_;
  std::string exec_;
  unsigned labels_ = 0;
};

}  // namespace gcnkit::test
