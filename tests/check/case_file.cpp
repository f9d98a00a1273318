#include "check/case_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace gcnkit::test {
namespace {

std::string rest(std::istream& words) {
  std::string text;
  std::getline(words >> std::ws, text);
  return text;
}

std::vector<std::string> restAsWords(std::istream& words) {
  std::vector<std::string> list;
  for (std::string word; words >> word;) list.push_back(word);
  return list;
}

Expectation readExpectation(const std::string& kind, unsigned line, std::istream& words) {
  Expectation expectation{.line = line, .kind = kind};
  if (kind != "note") words >> expectation.rule;
  for (std::string word; !(words >> std::ws).eof();) {
    const bool isPhrase = words.peek() == '"';
    words >> std::quoted(word);
    if (word != "on") (isPhrase ? expectation.phrases : expectation.targets).push_back(word);
  }
  return expectation;
}

void readComment(const std::string& comment, unsigned line, Case& into) {
  std::istringstream words(comment);
  std::string key;
  words >> key;
  if (key == "rules:" || key == "options:") {
    const std::vector<std::string> list = restAsWords(words);
    (key == "rules:" ? into.rules : into.options) = {list.begin(), list.end()};
  } else if (key == "targets:") {
    into.targets = restAsWords(words);
  } else if (key == "metadata:") {
    words >> key;
    into.metadata[key] = rest(words);
  } else if (key == "error:" || key == "warning:" || key == "note:") {
    key.pop_back();
    into.expectations.push_back(readExpectation(key, line, words));
  }
}

bool matches(const std::string& word, const Target& target) {
  if (word == "all") return true;
  for (const FeatureRow& row : allFeatures()) {
    if (row.name == word) return target.has(row.feature);
  }
  const std::size_t dots = word.find("..");
  const Target* first = findTarget(word.substr(0, dots));
  const Target* last = dots == std::string::npos ? first : findTarget(word.substr(dots + 2));
  if (first == nullptr || last == nullptr) throw std::runtime_error("not a target or a feature: " + word);
  return first <= &target && &target <= last;
}

std::string settings(std::map<std::string, std::string> own, std::map<std::string, std::string> defaults,
                     std::string_view indent) {
  own.merge(defaults);
  std::string text;
  for (const auto& [key, value] : own) text += fmt::format("{}{} {}\n", indent, key, value);
  return text;
}

std::string descriptorOf(const Case& one, const Target& target, bool wave32) {
  std::map<std::string, std::string> defaults{{".amdhsa_next_free_vgpr", "256"},
                                              {".amdhsa_next_free_sgpr", "96"},
                                              {".amdhsa_user_sgpr_kernarg_segment_ptr", "1"},
                                              {".amdhsa_kernarg_size", "64"},
                                              {".amdhsa_group_segment_fixed_size", "4096"}};
  if (target.has(Feature::UnifiedVgprFile)) {
    const bool ownCount = one.descriptor.contains(".amdhsa_next_free_vgpr");
    defaults[".amdhsa_accum_offset"] =
        ownCount ? "(" + one.descriptor.at(".amdhsa_next_free_vgpr") + " + 3) & ~3" : "256";
    defaults[".amdhsa_next_free_vgpr"] = "512";
  }
  if (target.has(Feature::Wave32)) defaults[".amdhsa_wavefront_size32"] = wave32 ? "1" : "0";
  return settings(one.descriptor, defaults, "");
}

// It agrees with the descriptor unless the case says otherwise.
std::string metadataOf(const Case& one, std::size_t index, bool wave32) {
  const auto declared = [&](const char* key, const char* otherwise) {
    return one.descriptor.contains(key) ? one.descriptor.at(key) : otherwise;
  };
  return fmt::format("- .name: k{0}\n  .symbol: k{0}.kd\n", index) +
         settings(one.metadata,
                  {{".kernarg_segment_size:", declared(".amdhsa_kernarg_size", "64")},
                   {".kernarg_segment_align:", "8"},
                   {".group_segment_fixed_size:", declared(".amdhsa_group_segment_fixed_size", "4096")},
                   {".private_segment_fixed_size:", declared(".amdhsa_private_segment_fixed_size", "0")},
                   {".wavefront_size:", wave32 ? "32" : "64"},
                   {".sgpr_count:", declared(".amdhsa_next_free_sgpr", "96")},
                   {".vgpr_count:", declared(".amdhsa_next_free_vgpr", "256")},
                   {".max_flat_workgroup_size:", "256"}},
                  "  ");
}

}  // namespace

std::vector<Case> readCases(const std::filesystem::path& file) {
  std::vector<Case> cases(1);  // the first holds the file's defaults
  std::ifstream stream(file);
  unsigned number = 0;
  for (std::string line; std::getline(stream, line);) {
    ++number;
    if (line.starts_with("; case: ")) {
      Case next = cases.front();
      next.file = file.string();
      next.line = number;
      next.title = line.substr(8);
      next.body.clear();
      cases.push_back(next);
      continue;
    }
    std::istringstream parts(line);
    std::string code;
    std::getline(parts, code, ';');
    for (std::string comment; std::getline(parts, comment, ';');) readComment(comment, number, cases.back());
    std::istringstream words(code);
    std::string word;
    words >> word;
    if (word.starts_with(".amdhsa_")) cases.back().descriptor[word] = rest(words);
    cases.back().body.push_back(word.starts_with(".amdhsa_") ? "" : line);
  }
  return {cases.begin() + 1, cases.end()};
}

std::vector<Case> readCaseFolder(const std::filesystem::path& folder) {
  std::vector<Case> all;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".s") continue;
    for (Case& one : readCases(entry.path())) all.push_back(std::move(one));
  }
  return all;
}

bool selects(const std::vector<std::string>& targets, const Target& target) {
  bool selected = targets.empty() || targets.front().starts_with('!');
  for (const std::string& word : targets) {
    const bool removes = word.starts_with('!');
    if (matches(word.substr(removes ? 1 : 0), target)) selected = !removes;
  }
  return selected;
}

Batch writeBatch(const std::vector<const Case*>& cases, const AssemblyOptions& options) {
  const Target& target = *options.target.target;
  const bool wave32 = target.has(Feature::Wave32) && !options.wave64;
  Batch batch;
  std::string descriptors = ".rodata\n";
  std::string metadata = ".amdgpu_metadata\n---\namdhsa.version: [1, 2]\namdhsa.kernels:\n";
  unsigned lines = 0;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case& one = *cases[index];
    std::string text = fmt::format(".text\n.globl k{0}\n.p2align 8\n.type k{0},@function\nk{0}:\n", index);
    batch.headingLines.push_back(lines + 5);
    for (const std::string& line : one.body) text += line + '\n';
    if (!one.options.contains("no-end")) text += "s_endpgm\n";
    lines += std::ranges::count(text, '\n');
    batch.source += text;
    descriptors += fmt::format(".p2align 6\n.amdhsa_kernel k{}\n{}.end_amdhsa_kernel\n", index,
                               descriptorOf(one, target, wave32));
    metadata += metadataOf(one, index, wave32);
  }
  batch.source += descriptors + metadata + "...\n.end_amdgpu_metadata\n";
  return batch;
}

}  // namespace gcnkit::test
