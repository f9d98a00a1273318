#pragma once

#include <memory>

#include "cli/command_line.h"

namespace gcnkit::cli {

std::unique_ptr<Command> buildCommand();
std::unique_ptr<Command> checkCommand();
std::unique_ptr<Command> runCommand();
std::unique_ptr<Command> evalCommand();
std::unique_ptr<Command> profileCommand();
std::unique_ptr<Command> disasmCommand();
std::unique_ptr<Command> execCommand();
std::unique_ptr<Command> bindCommand();
std::unique_ptr<Command> newCommand();
std::unique_ptr<Command> targetsCommand();
std::unique_ptr<Command> doctorCommand();

}  // namespace gcnkit::cli
