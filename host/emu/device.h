#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "check/diagnostic.h"
#include "emu/memory.h"
#include "emu/outcome.h"
#include "object/code_object.h"
#include "target/target.h"

namespace gcnkit::emu {

inline constexpr std::uint64_t kDefaultInstructionBudget = 1'000'000'000;
inline constexpr unsigned kMaxGroupSize = 1024;

enum class Checks { All, Bounds };

// Automatic is the interpreter, which hands a long launch to Native if only bounds are checked.
enum class Engine { Automatic, Interpreter, Native, Cuda };

class Observer;

struct Settings {
  unsigned threads = 0;         // 0: one for each CPU that the process may use
  Checks checks = Checks::All;  // Native and Cuda need Bounds
  Engine engine = Engine::Automatic;
  std::uint64_t instructionBudget = kDefaultInstructionBudget;  // of one workgroup
  std::uint32_t stackBytes = 1024;  // of scratch for each work-item, if a kernel's stack is dynamic
  bool globalRaces = false;         // also look for races between workgroups, which is slow
  std::span<Observer* const> observers;

  // Whether the code is lowered with guards, which only the interpreter can run.
  bool instrumented() const { return checks == Checks::All || globalRaces || !observers.empty(); }
};

class Services;

struct Launch {
  std::array<std::uint32_t, 3> workItems{1, 1, 1};  // of the whole grid; the last groups may be partial
  std::array<std::uint32_t, 3> groupSize{1, 1, 1};
  std::uint32_t dynamicLdsBytes = 0;
  std::span<const std::byte> arguments;  // the start of the kernarg segment; hidden ones are filled in
  Services* services = nullptr;
};

struct LaunchResult {
  Outcome outcome = Outcome::Done;
  std::vector<Diagnostic> diagnostics;  // unless the outcome is Done, the last is the error that stopped it
  std::uint64_t instructions = 0;       // executed, counted once a wave; Cuda does not count
  Engine engine = Engine::Interpreter;  // that ended the launch
  double cardSeconds = 0;               // of the kernel alone, on Cuda
};

class Program;

// A code object in device memory.
class Module {
 public:
  Module(Memory& memory, std::shared_ptr<const CodeObject> object);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  const CodeObject& object() const { return *object_; }
  std::byte* image() const { return image_; }
  Program& program(const Kernel& kernel) const;

 private:
  Memory& memory_;
  std::shared_ptr<const CodeObject> object_;
  std::byte* image_;
  std::vector<std::unique_ptr<Program>> programs_;  // one for each kernel
};

// The emulated GPU. Several host threads may use it at once.
class Device {
 public:
  explicit Device(const TargetId& id) : id_(id) {}

  const TargetId& id() const { return id_; }
  Memory& memory() { return memory_; }

  // Throws InputError if the code was built for another target.
  std::unique_ptr<Module> load(std::shared_ptr<const CodeObject> object);
  // Returns when the kernel has ended or been stopped.
  LaunchResult launch(const Module& module, const Kernel& kernel, const Launch& launch,
                      const Settings& settings);

 private:
  TargetId id_;
  Memory memory_;
};

}  // namespace gcnkit::emu
