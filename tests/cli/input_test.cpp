// What holds for every command.
#include <fmt/core.h>

#include "cli/command.h"

namespace gcnkit {
namespace {

TEST_F(Command, EveryCommandsHelpHasAnExample) {
  expect(R"(commands=$(gcnkit --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
            for name in $commands; do gcnkit $name --help | grep -A1 '^Example' | grep -q "gcnkit $name" || echo "no $name"; done
            echo $commands)",
         0, testing::MatchesRegex("build check run eval [a-z ]*\n"));
}

TEST_F(Command, SourcesSavedInOtherWaysGiveTheSameResultsAndLines) {
  const std::string script = R"sh(
    cp "$SOURCE/asm/saxpy/saxpy.s" clean.s
    sed 's/$/\r/' clean.s >crlf.s
    { printf '\357\273\277'; cat clean.s; } >bom.s
    printf %s "$(cat clean.s)" >unended.s
    LC_ALL=C sed 's/;/; µ → \xff/' clean.s >accents.s
    LC_ALL=C sed 's/ /\xc2\xa0/g' clean.s >pasted.s; gcnkit run pasted.s n=2 a=2 x=1,2 y=x | grep -q '3  6'
    LC_ALL=C sed 's/ /\xc2\xa0/g' kernel.s >pasted.s; gcnkit build pasted.s --arch gfx900 -o pasted
    cp clean.s upper.S
    mkdir "it's \"a\" \$x"; cp clean.s "it's \"a\" \$x/a b.s"
    try() {
      gcnkit run "$1" n=2 a=2 x=1,2 y=x
      gcnkit check "$1" --arch gfx942
      gcnkit disasm "$1" --arch gfx942 --lines | sed 's/^  ; .*:/line /'
      gcnkit run "$1" n=3 a=2 x=1,2 y=x 2>&1 | grep -a -A1 -F "$1:" | sed 's/.*\.[sS]:/line /'
    }
    try clean.s >expected
    for file in crlf.s bom.s unended.s accents.s upper.S it*/*; do try "$file" | diff expected -; done
    cat expected)sh";
  expect(
      script, 0,
      AllOf(HasSubstr("x[0]  3  6"), HasSubstr("line 18: error"), HasSubstr("18 |   buffer_load dword, xi")));
}

TEST_F(Command, ADamagedFileIsStatus2AndIsNamed) {
  expect("gcnkit build kernel.s --arch gfx900 -o whole", 0, "");
  const std::string whole = read("whole");
  const std::string bundle = bundleOf({{"gfx900", whole}});
  for (const std::string& bytes :
       {std::string(), whole.substr(0, 4), whole.substr(0, 900), bundle.substr(0, 40), bundle.substr(0, 5000),
        bundleOf({{"gfx900", "junk"}}), std::string("CCOB\2\0\0\0", 8), std::string("\0\1\2", 3)}) {
    folder.write("bad.hsaco", bytes);
    for (const char* command : {"run", "check", "disasm"})
      expect(fmt::format("gcnkit {} bad.hsaco --arch gfx900", command), 2, "", HasSubstr("bad.hsaco"));
  }
  expect("mkfifo pipe; gcnkit run pipe", 2, "", HasSubstr("pipe: not a regular file"));
  expect(": >empty.npy; gcnkit run whole --kernel mark value=1 out=empty.npy", 2, "",
         HasSubstr("empty.npy: this is not"));
  expect("truncate -s 300M huge.s; gcnkit run huge.s", 2, "",
         HasSubstr("huge.s: larger than the limit of 256 MiB"));
  expect("cp whole huge; truncate -s 5G huge; gcnkit run huge", 2, "",
         HasSubstr("huge: larger than the limit"));
}

TEST_F(Command, ColourAndProgressAreForATerminalOnly) {
  // A clang that takes over a second makes any build long work.
  folder.write("slow", "#!/bin/sh\nsleep 1.3\nexec \"$CLANG\" \"$@\"\n");
  const std::string onTerminal =
      "unset NO_COLOR; export TERM=xterm; python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' </dev/null "
      "env ";
  const std::string fault = "gcnkit eval 'flat_load_dword v0, v[0:1]'";
  expect(onTerminal + fault, 0, HasSubstr("\033[31merror:\033[0m"));
  expect(onTerminal + "NO_COLOR=1 " + fault, 0, AllOf(HasSubstr("error:"), Not(HasSubstr("\033"))));
  expect(fault, 1, Not(HasSubstr("\033")), Not(HasSubstr("\033")));
  expect("chmod +x slow; " + onTerminal + "GCNKIT_CLANG=./slow gcnkit run kernel.s", 0,
         HasSubstr("assembling: 1 s\r"));
}

}  // namespace
}  // namespace gcnkit
