#include "check/json_text.h"
#include "cli/profile/profile.h"

namespace gcnkit::cli {
namespace {

void writeTotals(llvm::json::OStream& json, const Totals& totals) {
  json.attribute("instructions", totals.instructions);
  json.attribute("never_run", totals.neverRun);
  json.attributeObject("executed", [&] {
    for (unsigned unit = 0; unit < kUnits; ++unit) {
      std::string key = llvm::StringRef(kUnitNames[unit]).lower();
      std::ranges::replace(key, ' ', '_');
      json.attribute(key, totals.executed[unit]);
    }
  });
  json.attribute("active_lanes", totals.activeLanes);
  json.attribute("lanes", totals.lanes);
  json.attribute("lds_cycles", totals.ldsCycles);
  json.attribute("least_lds_cycles", totals.leastLdsCycles);
  json.attribute("segments", totals.segments);
  json.attribute("least_segments", totals.leastSegments);
  json.attribute("dropped_lanes", totals.droppedLanes);
  json.attribute("live_vector_registers", totals.live.vector);
  json.attribute("live_scalar_registers", totals.live.scalar);
}

void writeOccupancy(llvm::json::OStream& json, const Profile& profile) {
  json.attribute("waves_per_simd", profile.occupancy.wavesPerSimd);
  json.attribute("most_waves_per_simd", profile.occupancy.mostWavesPerSimd);
  json.attribute("limit", jsonTextOrNull(profile.occupancy.limit));
  json.attribute("next_waves_per_simd", profile.nextStep.wavesPerSimd);
  json.attributeArray("to_free", [&] {
    for (const auto& [resource, used, allowed] : profile.nextStep.savings)
      json.value(
          llvm::json::Object{{"resource", jsonText(resource)}, {"used", used}, {"free", used - allowed}});
  });
}

void writeLines(llvm::json::OStream& json, const Listing& listing) {
  for (std::size_t index = 0; index < listing.lines.size(); ++index) {
    const Listing::Line& line = listing.lines[index];
    if (line.totals.instructions == 0) continue;
    json.object([&] {
      json.attribute(listing.isSource ? "file" : "symbol", jsonText(listing.name));
      listing.isSource ? json.attribute("line", index + 1) : json.attribute("offset", line.label);
      json.attribute("text", jsonText(line.text));
      writeTotals(json, line.totals);
    });
  }
}

}  // namespace

std::string renderJson(const Profile& profile) {
  return jsonLine([&](llvm::json::OStream& json) {
    json.attribute("target", profile.target);
    json.attribute("device", profile.device);
    json.attribute("kernel", jsonText(profile.kernel));
    json.attribute("wave_size", profile.waveSize);
    json.attributeObject("totals", [&] { writeTotals(json, profile.totals); });
    json.attributeObject("occupancy", [&] { writeOccupancy(json, profile); });
    json.attributeArray("lines", [&] {
      for (const Listing& listing : profile.listings) writeLines(json, listing);
    });
  });
}

}  // namespace gcnkit::cli
