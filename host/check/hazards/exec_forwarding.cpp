#include <algorithm>

#include "check/hazards/distances.h"
#include "check/hazards/in_flight.h"
#include "check/hazards/walk_back.h"

// RDNA 3 in wave64 forwards wrongly to an instruction whose sources were written on either side of a scalar
// write of EXEC.
namespace gcnkit::check::hazards {
namespace {

using namespace tag;

// The most vector instructions that may lie in between, for the hazard to arise.
constexpr unsigned kAfterNewerWrite = 4;
constexpr unsigned kBetweenWrites = 2;

struct Path {
  const Node* newerWrite = nullptr;
  const Node* execWrite = nullptr;
  u8 written = 0;  // one bit for each touch of the reader
  u8 passed = 0;   // vector instructions, since the reader or the newer write

  bool operator==(const Path&) const = default;
  bool covers(const Path& other) const { return *this == other; }
};

// The reader's vector sources that `writer` writes.
u8 sourcesWritten(const Profile& reader, const Profile& writer) {
  u8 written = 0;
  for (const Touch& write : writer.touches) {
    if (!write.has(Write | Vector)) continue;
    for (unsigned index = 0; index < std::min<std::size_t>(reader.touches.size(), 8); ++index) {
      const Touch& source = reader.touches[index];
      if (source.has(Read) && source.overlaps(write)) written |= 1U << index;
    }
  }
  return written;
}

bool writesExec(const Profile& profile) {
  return std::ranges::any_of(profile.touches,
                             [](const Touch& touch) { return touch.has(Salu | Write | Exec); });
}

Finding describe(const Subject& subject, const Node& reader, const Node& olderWrite, const Path& path) {
  return {.rule = "hazard-exec-forwarding",
          .address = reader.address,
          .message = "two sources are read too soon after being written on either side of a change of EXEC",
          .notes = {{olderWrite.address, "one is written here"},
                    {path.execWrite->address, "EXEC changes here"},
                    {path.newerWrite->address, "the other is written here"}},
          .fix = depctr::spell(depctr::kVaVdst, subject.target)};
}

}  // namespace

void checkExecForwarding(const Subject& subject, const Distances& distances, Findings& findings) {
  if (familyOf(subject.target) != family::Rdna3 || subject.kernel.descriptor.waveSize != 64) return;
  const std::vector<bool> soonAfterExec = findSoonAfter(
      subject.graph, distances.profiles(), Salu | Write | Exec, kBetweenWrites + kAfterNewerWrite + 2);
  for (const Node& node : subject.graph.nodes()) {
    if (!soonAfterExec[subject.graph.indexOf(node)]) continue;
    const Profile& reader = distances.profile(node);
    const auto isSource = [](const Touch& touch) { return touch.has(Valu | Read | Vector); };
    if (std::ranges::count_if(reader.touches, isSource) < 2) continue;
    walkBack(subject.graph, node, Path{}, [&](Path& path, const Node& earlier, const Node&) {
      const Profile& profile = distances.profile(earlier);
      if (distances.compiledCalls().contains(earlier) || (profile.tags & Drains) != 0) return false;
      if ((profile.tags & Valu) == 0) {
        if (path.newerWrite != nullptr && path.execWrite == nullptr && writesExec(profile))
          path.execWrite = &earlier;
        return true;
      }
      const u8 fresh = sourcesWritten(reader, profile) & ~path.written;
      path.written |= fresh;
      if (fresh != 0 && path.execWrite != nullptr) {
        findings.push_back(describe(subject, node, earlier, path));
        return false;
      }
      if (fresh != 0 && path.newerWrite == nullptr) {
        path.newerWrite = &earlier;
        path.passed = 0;
        return true;
      }
      return ++path.passed <= (path.newerWrite != nullptr ? kBetweenWrites : kAfterNewerWrite);
    });
  }
}

}  // namespace gcnkit::check::hazards
