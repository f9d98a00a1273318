#include "snippet/expression.h"

#include <fmt/core.h>

#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <string>

#include "snippet/text.h"
#include "target/input_error.h"

namespace gcnkit::snippet {
namespace {

struct Operator {
  std::string_view text;
  int precedence;
};

// An operator comes before those that are a prefix of it.
constexpr auto kOperators = std::to_array<Operator>({
    {"||", 1},
    {"&&", 2},
    {"|", 3},
    {"^", 4},
    {"&", 5},
    {"==", 6},
    {"!=", 6},
    {"<<", 8},
    {">>", 8},  //
    {"<=", 7},
    {">=", 7},
    {"<", 7},
    {">", 7},
    {"+", 9},
    {"-", 9},
    {"*", 10},
    {"/", 10},
    {"%", 10},
});

Number integer(std::uint64_t value) { return {.integer = value}; }
Number real(double value) { return {.isReal = true, .real = value}; }
bool isTrue(const Number& number) { return number.asReal() != 0; }

class Evaluator {
 public:
  Evaluator(std::string_view text, const Variables& variables)
      : whole_(text), rest_(text), variables_(variables) {}

  Number whole() {
    const Number result = conditional();
    if (!rest_.empty()) fail(fmt::format("unexpected '{}'", rest_));
    return result;
  }

 private:
  [[noreturn]] void fail(std::string_view why) const {
    throw InputError(fmt::format("{} in '{}'", why, whole_));
  }

  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    return consume(rest_, token);
  }

  Number conditional() {
    const Number condition = binary(1);
    if (!accept("?")) return condition;
    const Number whenTrue = conditional();
    if (!accept(":")) fail("missing ':'");
    const Number whenFalse = conditional();
    return isTrue(condition) ? whenTrue : whenFalse;
  }

  const Operator* nextOperator() {
    rest_ = trim(rest_);
    if (rest_.empty()) return nullptr;
    for (const Operator& op : kOperators) {
      if (rest_.starts_with(op.text)) return &op;
    }
    return nullptr;
  }

  Number binary(int precedence) {
    Number left = unary();
    for (const Operator* op = nextOperator(); op && op->precedence >= precedence; op = nextOperator()) {
      rest_.remove_prefix(op->text.size());
      left = apply(op->text, left, binary(op->precedence + 1));
    }
    return left;
  }

  Number apply(std::string_view op, const Number& left, const Number& right) const {
    if (op == "||") return integer(isTrue(left) || isTrue(right));
    if (op == "&&") return integer(isTrue(left) && isTrue(right));
    const bool isReal = left.isReal || right.isReal;
    const auto signedLeft = static_cast<std::int64_t>(left.integer);
    const auto signedRight = static_cast<std::int64_t>(right.integer);
    const std::partial_ordering order =
        isReal ? left.asReal() <=> right.asReal() : signedLeft <=> signedRight;
    if (op == "==") return integer(order == 0);
    if (op == "!=") return integer(order != 0);
    if (op == "<=") return integer(order <= 0);
    if (op == ">=") return integer(order >= 0);
    if (op == "<") return integer(order < 0);
    if (op == ">") return integer(order > 0);
    if (op == "+")
      return isReal ? real(left.asReal() + right.asReal()) : integer(left.integer + right.integer);
    if (op == "-")
      return isReal ? real(left.asReal() - right.asReal()) : integer(left.integer - right.integer);
    if (op == "*")
      return isReal ? real(left.asReal() * right.asReal()) : integer(left.integer * right.integer);
    if (op == "/" && isReal) return real(left.asReal() / right.asReal());
    if (isReal) fail(fmt::format("'{}' needs integers", op));
    if (op == "|") return integer(left.integer | right.integer);
    if (op == "^") return integer(left.integer ^ right.integer);
    if (op == "&") return integer(left.integer & right.integer);
    if (op == "<<") return integer(right.integer < 64 ? left.integer << right.integer : 0);
    if (op == ">>") return integer(signedLeft >> (right.integer < 64 ? right.integer : 63));
    if (signedRight == 0) fail("division by zero");
    if (signedRight == -1)
      return integer(op == "/" ? -left.integer : 0);  // the host traps on the one overflow
    return integer(op == "/" ? signedLeft / signedRight : signedLeft % signedRight);
  }

  Number unary() {
    if (accept("-")) return apply("*", integer(-1), unary());
    if (accept("~")) return apply("^", integer(-1), unary());
    if (accept("!")) return integer(!isTrue(unary()));
    if (accept("(")) {
      const Number inner = conditional();
      if (!accept(")")) fail("missing ')'");
      return inner;
    }
    return !rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_[0])) ? literal() : variable();
  }

  // A literal is a float when reading it as one takes more of the text.
  Number literal() {
    const std::string text(rest_);
    char* realEnd = nullptr;
    const double asReal = std::strtod(text.c_str(), &realEnd);
    const int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : 10;
    std::uint64_t asInteger = 0;
    const auto [end, error] =
        std::from_chars(text.data() + (base == 10 ? 0 : 2), text.data() + text.size(), asInteger, base);
    const bool isReal = realEnd > end;
    if (!isReal && error != std::errc()) fail("not a 64-bit number");
    rest_.remove_prefix((isReal ? realEnd : end) - text.data());
    return isReal ? real(asReal) : integer(asInteger);
  }

  Number variable() {
    const auto name = takeName(rest_);
    if (name == "lane") return integer(variables_.lane);
    if (name == "lanes") return integer(variables_.lanes);
    if (name == "wave") return integer(variables_.wave);
    if (name == "i") return integer(variables_.element);
    if (name == "buffer") return integer(variables_.buffer);
    if (name == "word3") return integer(variables_.word3);
    if (name == "inf") return real(std::numeric_limits<double>::infinity());
    fail(name.empty() ? "missing value" : fmt::format("unknown name '{}'", name));
  }

  std::string_view whole_;
  std::string_view rest_;
  const Variables& variables_;
};

}  // namespace

Number evaluate(std::string_view expression, const Variables& variables) {
  constexpr std::size_t kLongest = 2000;  // which bounds the recursion
  if (expression.size() > kLongest)
    throw InputError(fmt::format("a value is longer than {} characters", kLongest));
  return Evaluator(expression, variables).whole();
}

bool mentions(std::string_view expression, std::string_view variable) {
  while (!expression.empty()) {
    const auto name = takeName(expression);
    if (name == variable) return true;
    if (name.empty()) expression.remove_prefix(1);
  }
  return false;
}

}  // namespace gcnkit::snippet
