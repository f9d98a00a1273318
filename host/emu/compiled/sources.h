#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

namespace gcnkit::emu {

// A header that compiled kernels include. The build puts a copy of each into the library.
struct EmbeddedHeader {
  std::string_view name;
  std::string_view text;
};
std::span<const EmbeddedHeader> embeddedHeaders();

// Source text that needs no files: each header is put in once, in place of the line that includes it.
class Source {
 public:
  void include(std::string_view header);
  void append(std::string_view text) { text_ += text; }
  const std::string& text() const { return text_; }

 private:
  std::set<std::string_view> included_;
  std::string text_;
};

}  // namespace gcnkit::emu
