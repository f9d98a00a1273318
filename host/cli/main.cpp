#include "cli/commands.h"

int main(int argc, char** argv) {
  using namespace gcnkit::cli;
  std::vector<CommandEntry> commands;
  commands.emplace_back("build", "Assemble a kernel into a code object", buildCommand());
  commands.emplace_back("check", "Look for faults in kernels without running them", checkCommand());
  commands.emplace_back("run", "Launch a kernel with the arguments given, and show its results",
                        runCommand());
  commands.emplace_back("eval", "Run a few instructions, and show the registers that change", evalCommand());
  commands.emplace_back("profile", "Launch a kernel, and count what each source line does", profileCommand());
  commands.emplace_back("disasm", "Turn code objects into source that assembles again", disasmCommand());
  commands.emplace_back("exec", "Run a HIP program on the emulator or on a card", execCommand());
  commands.emplace_back("bind", "Write a C++ launcher that holds its code objects", bindCommand());
  commands.emplace_back("new", "Make a kernel and its test", newCommand());
  commands.emplace_back("targets", "List the targets that a source can be built for", targetsCommand());
  commands.emplace_back("doctor", "Show the toolchain, runtimes and devices found", doctorCommand());
  return runCommandLine(commands, {argv + 1, argv + argc});
}
