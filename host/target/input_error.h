#pragma once

#include <stdexcept>

namespace gcnkit {

// Input that cannot be built, loaded or understood. The message names the cause and is fit for a user.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gcnkit
