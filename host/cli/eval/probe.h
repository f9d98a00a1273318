#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/eval/usage.h"
#include "object/assembler.h"
#include "support/scratch_folder.h"

namespace gcnkit::cli {

// What the command line asks of every target.
struct Question {
  std::string text;
  std::vector<std::string> inputs;
  std::vector<std::string> shown;
  std::vector<std::string> modes;
  std::optional<Format> format;
};

// A snippet in its kernel, for one target.
class Probe {
 public:
  static constexpr const char* kKernel = "snippet";

  // Throws InputError if the target rejects it.
  Probe(const Question& question, const AssemblyOptions& options);

  const snippet::Snippet& snippet() const { return snippet_; }
  const std::vector<std::byte>& codeObject() const { return codeObject_; }
  const std::vector<View>& givenViews() const { return givenViews_; }
  const std::vector<View>& resultViews() const { return resultViews_; }
  bool showsChanges() const { return showsChanges_; }
  // What the snippet reads and nothing sets. These start as zero.
  std::vector<std::string> unset() const;
  // The inputs, over zeros in what is read and `fill` in every other register.
  snippet::Launch launchWith(std::uint32_t fill) const;
  // Messages name the snippet's file by a short name that is the same for every target.
  std::string withoutFolder(std::string messages) const;

 private:
  std::vector<std::byte> codeOfSnippet() const;
  void chooseViews(const Question& question);
  void buildKernel();
  bool isGiven(snippet::Register reg) const;

  AssemblyOptions options_;
  ScratchFolder folder_;
  snippet::Snippet snippet_;
  std::string text_;
  bool plain_ = false;
  bool showsChanges_ = true;
  snippet::Launch inputs_;
  Usage usage_;
  std::vector<View> givenViews_;
  std::vector<View> resultViews_;
  std::vector<std::byte> codeObject_;
};

// Each in its default wave size. None for a snippet with directives, of which the assembler says this itself.
std::vector<TargetId> targetsThatAssemble(const std::string& text);

}  // namespace gcnkit::cli
