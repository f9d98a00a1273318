#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "isa/types.h"
#include "object/code_object.h"

namespace gcnkit::check {
class Graph;
}

namespace gcnkit::emu::checks {

// An acquiring or relaxed atomic load of LDS compiles to a plain one. Only the code around it tells them
// apart.
struct LoadRole {
  // Whether a loop repeats it, at one address, until its value lets the wave out. An address that is reloaded
  // from scratch, as at -O0, may or may not change, and is taken for a flag's if all lanes share it.
  enum class Polling : u8 { Never, IfUniform, Always };

  Polling polling = Polling::Never;
  bool steersAtomic = false;  // its value is an atomic's data, or decides whether one happens
  u64 earlyUse = 0;  // the address of an instruction that reads its value with no wait for LDS between

  bool polls(bool uniform) const { return polling >= (uniform ? Polling::IfUniform : Polling::Always); }
};

// Of one kernel. Nothing is worked out until a load is in question.
class LoadRoles {
 public:
  LoadRoles(const CodeObject& object, const Kernel& kernel);
  ~LoadRoles();

  // Of a load, or an atomic that returns a value.
  LoadRole of(u64 address);

 private:
  const CodeObject& object_;
  const Kernel& kernel_;
  std::mutex lock_;
  std::unique_ptr<check::Graph> graph_;
  std::map<u64, LoadRole> known_;
};

}  // namespace gcnkit::emu::checks
