#pragma once

#include <string>
#include <vector>

#include "check/check.h"
#include "check/graph.h"
#include "object/source_facts.h"

namespace gcnkit::check {

// A diagnostic whose places are still addresses.
struct Finding {
  struct Remark {
    u64 address;
    std::string message;
  };

  Severity severity = Severity::Error;
  std::string_view rule;
  u64 address = 0;
  std::string message;
  std::vector<Remark> notes;
  std::string fix;
};

// One kernel, as a family of rules sees it.
struct Subject {
  const CodeObject& object;
  const Kernel& kernel;
  const Target& target;
  const CheckOptions& options;
  const Graph& graph;

  // Null unless gcnkit assembled it.
  const SourceFacts::Kernel* source() const;
  // The same for all the copies that .rept makes of one instruction. Advice must hold for every one.
  std::string statementOf(const Node& node) const;
  // "on line 30", or "at kernel+0x40", for use in a message about the instruction at `from`.
  std::string where(u64 address, u64 from) const;
  // Waived findings are dropped anyway. This is for a rule that reports a fault only where it first shows.
  bool waives(std::string_view rule, u64 address) const;
  // For what the manual forbids and compilers emit all the same, which their users cannot mend.
  Severity errorUnlessCompiled() const { return object.isCompiled() ? Severity::Warning : Severity::Error; }
};

// Of the findings for one rule at one site, the first error is shown, or else the first warning.
using Findings = std::vector<Finding>;

// The families, which check.cpp lists.
void checkFlow(const Subject& subject, Findings& findings);
void checkWaits(const Subject& subject, Findings& findings);
void checkGdsData(const Subject& subject, Findings& findings);
void checkSpareWaits(const Subject& subject, Findings& findings);
void checkBarrierStores(const Subject& subject, Findings& findings);
void checkDescriptor(const Subject& subject, Findings& findings);
void checkRegisterCounts(const Subject& subject, Findings& findings);
void checkWaveSize(const Subject& subject, Findings& findings);
void checkValues(const Subject& subject, Findings& findings);
void checkXnack(const Subject& subject, Findings& findings);
void checkHazards(const Subject& subject, Findings& findings);

}  // namespace gcnkit::check
