#include "object/instrument.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "object/call_table.h"
#include "object/runaway_calls.h"
#include "support/text.h"

namespace gcnkit {
namespace {

constexpr unsigned kMaxRepeats = 1 << 22;  // of all .rept blocks together
constexpr unsigned kMaxRecursiveCalls = 1 << 14;
constexpr unsigned kMaxIncludeDepth = 64;

constexpr std::string_view kCounters = R"(.set .Lgcnkit_records, 0
.set .Lgcnkit_repeats, 0
.set .Lgcnkit_recursions, 0
.set .Lgcnkit_depth, 0)";

// With .loc directives clang writes the line table but no compile unit, and tools find the one by the other.
constexpr std::string_view kCompileUnit = R"(.pushsection .debug_abbrev, "", @progbits
.byte 1, 0x11, 0                   ; abbreviation 1: DW_TAG_compile_unit, no children
.byte 0x03, 0x08, 0x1b, 0x08       ; DW_AT_name, DW_AT_comp_dir: strings
.byte 0x13, 0x05, 0x10, 0x17       ; DW_AT_language: data2; DW_AT_stmt_list: sec_offset
.byte 0x11, 0x01, 0x12, 0x06       ; DW_AT_low_pc: addr; DW_AT_high_pc: data4
.byte 0, 0, 0
.popsection
.pushsection .debug_info, "", @progbits
.long .Lgcnkit_unit_end - .Lgcnkit_unit
.Lgcnkit_unit:
.short 5                           ; DWARF 5
.byte 1, 8                         ; DW_UT_compile, address size
.long .debug_abbrev
.byte 1
.asciz {name}, {folder}
.short 0x8001                      ; DW_LANG_Mips_Assembler, which stands for any assembly
.long 0
.quad 0
.long 0xffffffff
.Lgcnkit_unit_end:
.popsection
.pushsection {calls}, "", @progbits
.long {version}
.popsection
.file 0 {folder} {name})";

// Directives that steer the assembler. They emit nothing, and what follows one may be skipped or repeated.
bool steers(const Statement& statement) {
  constexpr std::array<std::string_view, 17> kDirectives = {
      ".macro", ".endm", ".endmacro", ".exitm", ".purgem", ".rept", ".rep", ".irp",  ".irpc",
      ".endr",  ".else", ".elseif",   ".endif", ".end",    ".set",  ".equ", ".equiv"};
  constexpr std::array<std::string_view, 16> kConditions = {
      ".if",   ".ifeq", ".ifne", ".ifge",  ".ifgt",  ".ifle",  ".iflt",   ".ifb",
      ".ifnb", ".ifc",  ".ifnc", ".ifeqs", ".ifnes", ".ifdef", ".ifndef", ".ifnotdef"};
  const auto matches = [&](std::string_view directive) { return statement.is(directive); };
  return std::ranges::any_of(kDirectives, matches) || std::ranges::any_of(kConditions, matches) ||
         (statement.word.starts_with(".if") && statement.word.find('\\') != std::string::npos);
}

class Writer {
 public:
  Writer(const Program& program, const std::filesystem::path& folder, bool findUndeclared)
      : program_(program),
        findUndeclared_(findUndeclared),
        runaways_(findRunawayCalls(program)),
        recording_(!program.hasOwnLineTable()) {
    fileNumbers_[program.files().front().path.string()] = 0;
    for (const Program::File& file : program.files()) {
      out_.copies.push_back({.path = folder / fmt::format("gcnkit_copy_{}.s", out_.copies.size())});
      for (const Statement& statement : file.statements) {
        fileNumbers_.try_emplace(statement.origin.file, fileNumbers_.size());
      }
    }
  }

  Instrumented run() {
    copy_ = out_.copies.data();
    writePrologue();
    for (const Program::File& file : program_.files()) {
      file_ = &file;
      for (const Statement& statement : file.statements) write(statement);
      ++copy_;
    }
    return std::move(out_);
  }

 private:
  void writePrologue() {
    add(kCounters);
    if (!recording_) return;
    std::error_code ignored;
    add(fmt::format(kCompileUnit, fmt::arg("name", stringLiteral(program_.files().front().path.string())),
                    fmt::arg("folder", stringLiteral(std::filesystem::current_path(ignored).string())),
                    fmt::arg("calls", CallTable::kSection), fmt::arg("version", CallTable::kVersion)));
    for (const auto& [name, number] : fileNumbers_) {
      if (number != 0) add(fmt::format(".file {} {}", number, stringLiteral(name)));
    }
    for (const Program::File& file : program_.files()) {
      for (const Statement& statement : file.statements) recordWaivers(statement);
    }
  }

  void recordWaivers(const Statement& statement) {
    for (const std::string& rule : statement.waivedRules()) {
      add(fmt::format(".pushsection {}\n.short {}, {}\n.long {}, {}\n.ascii \"{}\"\n.popsection",
                      CallTable::kSection, unsigned{CallTable::Waiver}, 8 + rule.size(),
                      fileNumbers_[statement.origin.file], statement.origin.line, rule));
    }
  }

  void recordKernel() {
    if (statement_->word == ".amdhsa_next_free_vgpr") kernel_.vgprs = statement_->operands;
    if (statement_->word == ".amdhsa_next_free_sgpr") kernel_.sgprs = statement_->operands;
    if (statement_->word != ".end_amdhsa_kernel") return;
    const auto [name, vgprs, sgprs] = std::exchange(kernel_, {});
    if (!recording_ || name.empty() || vgprs.empty() || sgprs.empty()) return;
    add(fmt::format(".pushsection {}\n.short {}, 20\n.quad {}\n.long {}, {}", CallTable::kSection,
                    unsigned{CallTable::Kernel}, name, vgprs, sgprs));
    add(".ifdef gcnkit_wave64\n.long gcnkit_wave64\n.else\n.long 0\n.endif\n.popsection");
  }

  void write(const Statement& statement) {
    statement_ = &statement;
    if (statement.block == Statement::Block::Metadata) return append(statement.text);
    if (statement.is(".rept") || statement.is(".rep")) {
      limitRepeats();
    } else if (statement.is(".endr") && !sureRepeats_.empty()) {
      sureRepeats_.pop_back();
    } else if (steers(statement) && !statement.is(".set")) {
      sureRepeats_.clear();
    }
    if (runaways_.recursive.contains(&statement)) limitRecursion();
    if (runaways_.tooMany.contains(&statement))
      refuse(fmt::format("this macro leads to more than {} calls of macros", kMaxMacroCalls));
    const bool onlyLabels = statement.word.empty() && statement.operands.empty();
    const bool emitsNothing = onlyLabels || statement.operands.starts_with('=') || steers(statement);
    if (statement.block == Statement::Block::Closed || emitsNothing) {
      keep(statement.text);
      return recordKernel();
    }
    if (statement.word == ".amdhsa_kernel") kernel_ = {.name = statement.operands};

    const bool opensBlock = statement.word == ".amdhsa_kernel" || statement.word == ".amdgpu_metadata";
    if (statement.is(".include")) {
      recordCall([&] { writeInclude(); });
    } else if (!opensBlock && program_.mayBeMacro(statement.word)) {
      recordCall([&] { keep(statement.text); });
    } else {
      locate();
      padToWord();
      keep(statement.text);
    }
    if (findUndeclared_ && !statement.word.starts_with('.')) requireDeclared();
  }

  // These symbols are those of macros/kernel.inc and macros/registers.inc.
  void requireDeclared() {
    add(".ifdef .Lgcnkit.stage\n.if .Lgcnkit.stage == .Lgcnkit.in_body");
    require(".amdgcn.next_free_vgpr <= .Lgcnkit.v.used", "this uses a VGPR that is not declared above it");
    require(".amdgcn.next_free_sgpr <= .Lgcnkit.s.used", "this uses an SGPR that is not declared above it");
    add(".endif\n.endif");
  }

  // LLVM pads code with whole words, and never ends if odd bytes came before.
  void padToWord() {
    const bool power = statement_->is(".p2align");
    if (!power && !statement_->is(".balign") && !statement_->is(".align")) return;
    if (statement_->labels.find(':') != std::string::npos) return;
    if (statement_->operands.empty() || statement_->operands.find(',') != std::string::npos) return;
    add(fmt::format(".if 1\n.if ({}) >= {}\n.balign 4, 0\n.endif\n.endif", statement_->operands,
                    power ? 2 : 4));
  }

  void locate() {
    if (!recording_) return;
    const std::string location = fmt::format(".loc {} {} 0 discriminator .Lgcnkit_records",
                                             fileNumbers_[statement_->origin.file], statement_->origin.line);
    // A row is made at the next instruction, data or .loc. Padding makes none, so directives get two.
    if (statement_->word.starts_with('.')) append(location);
    append(location);
  }

  void recordCall(auto writeStatement) {
    if (!recording_) return writeStatement();
    constexpr std::string_view kCount = ".set .Lgcnkit_records, .Lgcnkit_records + 1";
    add(fmt::format(".pushsection {}\n.short {}, 8\n.long {}, {}\n.popsection", CallTable::kSection,
                    unsigned{CallTable::Call}, fileNumbers_[statement_->origin.file],
                    statement_->origin.line));
    locate();  // before the count: if the statement is an instruction after all, it is not its own caller
    add(kCount);
    writeStatement();
    add(fmt::format(".pushsection {}\n.short {}, 0\n.popsection", CallTable::kSection,
                    unsigned{CallTable::Return}));
    add(kCount);
  }

  void writeInclude() {
    add(".set .Lgcnkit_depth, .Lgcnkit_depth + 1");
    require(fmt::format(".Lgcnkit_depth <= {}", kMaxIncludeDepth),
            fmt::format(".include nests more than {} deep; does a file include itself?", kMaxIncludeDepth));
    const std::optional<std::string> name = includedName(*statement_);
    if (name && name->find('\\') != std::string::npos) {
      writeComputedInclude(*name);
    } else if (name && file_->includes.contains(*name)) {
      includeCopy(file_->includes.at(*name));
    } else {
      keep(statement_->text);  // for clang to report
    }
    add(".set .Lgcnkit_depth, .Lgcnkit_depth - 1");
  }

  // A name that is not known yet is reported, and is known when the program is instrumented again.
  void writeComputedInclude(const std::string& pattern) {
    for (const auto& [name, index] : file_->includes) {
      add(fmt::format(".ifc \"{}\",\"{}\"", pattern, name));
      includeCopy(index);
      add(".else");
    }
    add(fmt::format(".warning \"{}{}\"", kIncludeMark, pattern));
    keep(statement_->text);
    for (std::size_t left = file_->includes.size(); left > 0; --left) add(".endif");
  }

  void includeCopy(std::size_t index) {
    const std::string& unreadable = program_.files()[index].unreadable;
    if (!unreadable.empty()) return refuse(unreadable);
    // By name alone: under .altmacro a folder called tmp would be taken for a parameter of that name.
    keep(statement_->labels + ".include " + stringLiteral(out_.copies[index].path.filename().string()));
  }

  void limitRepeats() {
    add(fmt::format(".set .Lgcnkit_repeats, .Lgcnkit_repeats + ({})", statement_->operands));
    // Nested blocks multiply, which is known on the first pass through them.
    const std::string outer =
        sureRepeats_.empty() ? "1" : fmt::format(".Lgcnkit_times{}", sureRepeats_.back());
    const std::size_t number = sureRepeats_.emplace_back(out_.origins.size());
    add(fmt::format(".set .Lgcnkit_times{}, {} * ({})", number, outer, statement_->operands));
    require(fmt::format("(.Lgcnkit_repeats <= {0}) && (.Lgcnkit_times{1} <= {0})", kMaxRepeats, number),
            fmt::format(".rept blocks repeat more than {} times in all", kMaxRepeats));
  }

  void limitRecursion() {
    add(".set .Lgcnkit_recursions, .Lgcnkit_recursions + 1");
    require(fmt::format(".Lgcnkit_recursions <= {}", kMaxRecursiveCalls),
            fmt::format("macros call themselves more than {} times in all", kMaxRecursiveCalls));
  }

  // A condition that cannot be evaluated takes the outcome of the enclosing one, so the user's error is the
  // one shown.
  void require(std::string_view condition, std::string_view otherwise) {
    add(fmt::format(".if 1\n.if {}\n.else", condition));
    refuse(otherwise);
    add(".endif\n.endif");
  }

  void refuse(std::string_view reason) {
    std::string message = std::string(kRefusalMark) + std::string(reason);
    std::ranges::replace_if(message, [](char letter) { return letter == '"' || letter == '\\'; }, '?');
    keep(fmt::format(".error \"{}\"", message));
    add(".end");
  }

  void keep(std::string_view text) {
    append(fmt::format("{}{}{}", text, kOriginMark, out_.origins.size()));
    out_.origins.push_back(statement_);
  }

  void add(std::string_view lines) {
    for (std::size_t start = 0; start < lines.size();) {
      const std::string_view line = lines.substr(start, lines.find('\n', start) - start);
      append(line.find(kAddedMark) == std::string::npos ? fmt::format("{};{}", line, kAddedMark) : line);
      start += line.size() + 1;
    }
  }

  void append(std::string_view text) {
    copy_->text.append(text).push_back('\n');
    copy_->lines.insert(copy_->lines.end(), std::ranges::count(text, '\n') + 1, statement_);
  }

  const Program& program_;
  const bool findUndeclared_;
  const RunawayCalls runaways_;
  const bool recording_;
  std::map<std::string, std::size_t> fileNumbers_;
  // The .rept blocks around this statement with nothing between that could skip it, as their symbols'
  // numbers.
  std::vector<std::size_t> sureRepeats_;
  struct {
    std::string name, vgprs, sgprs;
  } kernel_;  // as the open .amdhsa_kernel block writes them
  Instrumented out_;
  const Program::File* file_ = nullptr;
  const Statement* statement_ = nullptr;
  Instrumented::Copy* copy_ = nullptr;
};

}  // namespace

Instrumented instrument(const Program& program, const std::filesystem::path& folder, bool findUndeclared) {
  return Writer(program, folder, findUndeclared).run();
}

}  // namespace gcnkit
