#include "isa/encoder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>

#include "isa/decoder.h"
#include "isa/llvm_machine.h"

namespace gcnkit::isa {
namespace {

std::string encoderFeatures(const EncoderOptions& options) {
  const TargetId& id = options.target;
  std::string features = "+wavefrontsize" + std::to_string(options.waveSize);
  if (options.registerHalves && id.target->has(Feature::True16)) features += ",+real-true16";
  if (id.xnack) features += *id.xnack ? ",+xnack" : ",-xnack";
  if (id.sramecc) features += *id.sramecc ? ",+sramecc" : ",-sramecc";
  return features;
}

void keepError(const llvm::SMDiagnostic& diagnostic, void* encoded) {
  if (diagnostic.getKind() != llvm::SourceMgr::DK_Error) return;
  static_cast<Encoded*>(encoded)->errors.push_back(
      {static_cast<unsigned>(std::max(diagnostic.getLineNo(), 0)),
       static_cast<unsigned>(diagnostic.getColumnNo() + 1), diagnostic.getMessage().str(),
       diagnostic.getLineContents().str()});
}

void runAssembler(std::string_view source, const LlvmMachine& machine, Encoded& encoded) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source), {});
  sources.setDiagHandler(keepError, &encoded);
  const llvm::Target& factory = machine.factory;
  const llvm::MCSubtargetInfo& subtarget = *machine.subtarget;
  llvm::MCContext context(subtarget.getTargetTriple(), machine.syntax.get(), machine.registers.get(),
                          &subtarget, &sources);
  context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic& diagnostic, auto&&...) { keepError(diagnostic, &encoded); });
  const std::unique_ptr<llvm::MCObjectFileInfo> sections(factory.createMCObjectFileInfo(context, true));
  context.setObjectFileInfo(sections.get());

  llvm::SmallString<0> output;
  llvm::raw_svector_ostream stream(output);
  std::unique_ptr<llvm::MCAsmBackend> backend(
      factory.createMCAsmBackend(subtarget, *machine.registers, machine.options));
  auto writer = backend->createObjectWriter(stream);
  const std::unique_ptr<llvm::MCStreamer> streamer(factory.createMCObjectStreamer(
      subtarget.getTargetTriple(), context, std::move(backend), std::move(writer),
      std::unique_ptr<llvm::MCCodeEmitter>(factory.createMCCodeEmitter(*machine.instructions, context)),
      subtarget));
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *machine.syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> instructions(
      factory.createMCAsmParser(subtarget, *parser, *machine.instructions, machine.options));
  parser->setTargetParser(*instructions);
  if (!parser->Run(false) && encoded.errors.empty()) encoded.objectFile = output.str();
}

}  // namespace

std::string_view Encoded::section(std::string_view name) const {
  if (objectFile.empty()) return {};
  const auto elf = llvm::cantFail(llvm::object::ELF64LEFile::create(objectFile));
  for (const auto& header : llvm::cantFail(elf.sections())) {
    if (llvm::cantFail(elf.getSectionName(header)) == llvm::StringRef(name))
      return llvm::toStringRef(llvm::cantFail(elf.getSectionContents(header)));
  }
  return {};
}

Encoded encode(std::string_view source, const EncoderOptions& options) {
  const LlvmMachine machine(*options.target.target, encoderFeatures(options));
  static std::once_flag started;
  std::call_once(started, LLVMInitializeAMDGPUAsmParser);
  Encoded encoded;
  const CrashGuard guard;
  llvm::CrashRecoveryContext().RunSafely([&] { runAssembler(source, machine, encoded); });
  if (encoded.objectFile.empty() && encoded.errors.empty())
    encoded.errors.push_back({0, 0, "LLVM's assembler crashed", ""});
  return encoded;
}

}  // namespace gcnkit::isa
