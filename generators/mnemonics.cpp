// Asks LLVM how it spells one target's instructions, and what each does to control. `mnemonics.py` builds and runs it.
//
//     mnemonics TRIPLE PROCESSOR FEATURES SYNTAX
//
// Prints a line for each mnemonic of each opcode, with tabs between the opcode, its flags and a sample.
// An opcode's mnemonic depends on its operands, so it is printed with many. Some are decoded from bytes, which
// reaches the aliases of rare values. Others are made up, which reaches the opcodes that only the compiler uses.

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

#include <csignal>
#include <random>
#include <set>
#include <sys/time.h>

using namespace llvm;

using Bytes = std::array<uint8_t, 16>;

constexpr int MADE_UP_FOR_CONTROL = 3000, MADE_UP_FOR_OTHERS = 6, DECODED = 1000000;
// ARM's condition that always holds. The reader takes the others off a mnemonic.
constexpr int ALWAYS = 14;

// LLVM may crash or hang on operands that no instruction can have. Says whether it came back.
static bool survives(function_ref<void()> work) {
  itimerval limit = {{0, 0}, {0, 50000}}, none = {};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  bool hasReturned = CrashRecoveryContext().RunSafely(work);
  setitimer(ITIMER_VIRTUAL, &none, nullptr);
  return hasReturned;
}

struct Speller {
  Triple triple;
  int syntax;
  const Target *target;
  const MCRegisterInfo *registers;
  const MCInstrInfo *instructions;
  const MCSubtargetInfo *subtarget;
  const MCAsmInfo *assembly;
  MCInstPrinter *printer;
  MCDisassembler *decoder;
  std::mt19937 random;
  std::set<std::pair<unsigned, std::string>> seen;
  std::set<std::string> realMnemonics, refusedSamples;

  Speller(const char *tripleName, const char *processor, const char *features, int syntax)
      : triple(tripleName), syntax(syntax) {
    std::string error;
    target = TargetRegistry::lookupTarget(triple, error);
    if (!target)
      reportFatalUsageError(StringRef(error));
    registers = target->createMCRegInfo(triple);
    instructions = target->createMCInstrInfo();
    subtarget = target->createMCSubtargetInfo(triple, processor, features);
    assembly = target->createMCAsmInfo(*registers, triple, MCTargetOptions());
    printer = target->createMCInstPrinter(triple, syntax, *assembly, *instructions, *registers);
    decoder = target->createMCDisassembler(*subtarget, *new MCContext(triple, assembly, registers, subtarget));
  }

  bool isArm() const { return triple.isARM() || triple.isThumb(); }

  static bool transfersControl(const MCInstrDesc &is) { return is.isBranch() || is.isCall() || is.isReturn(); }

  std::string flags(const MCInstrDesc &is) const {
    std::pair<const char *, bool> all[] = {
        {"branch", is.isBranch()},   {"indirect", is.isIndirectBranch()},
        {"barrier", is.isBarrier()}, {"call", is.isCall()},
        {"return", is.isReturn()},   {"delayed", is.hasDelaySlot()},
        {"trap", is.isTrap()},       {"predicable", isArm() && is.findFirstPredOperandIdx() >= 0},
    };
    std::string text;
    for (auto [name, set] : all)
      if (set)
        text += std::string(name) + " ";
    return text;
  }

  // Whether the assembler takes `sample`, or would on a processor with more features.
  bool assembles(StringRef sample) const {
    std::string complaints;
    SourceMgr source;
    source.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(sample.str() + "\n"), SMLoc());
    MCContext context(triple, assembly, registers, subtarget, &source);
    auto complain = [](const SMDiagnostic &said, void *all) { *static_cast<std::string *>(all) += said.getMessage(); };
    source.setDiagHandler(complain, &complaints);
    context.setDiagnosticHandler([&](const SMDiagnostic &said, auto &&...) { complain(said, &complaints); });
    std::unique_ptr<MCObjectFileInfo> sections(target->createMCObjectFileInfo(context, false));
    context.setObjectFileInfo(sections.get());
    std::unique_ptr<MCStreamer> streamer(target->createNullStreamer(context));
    std::unique_ptr<MCAsmParser> parser(createMCAsmParser(source, context, *streamer, *assembly));
    parser->setAssemblerDialect(syntax);
    MCTargetOptions options;
    std::unique_ptr<MCTargetAsmParser> own(target->createMCAsmParser(*subtarget, *parser, *instructions, options));
    parser->setTargetParser(*own);
    bool hasFailed = parser->Run(false, true);
    return !hasFailed || StringRef(complaints).contains("instruction requires");
  }

  // A printer that is given an impossible condition writes whatever it finds in memory.
  bool isReal(const std::string &mnemonic, const std::string &sample) {
    if (realMnemonics.count(mnemonic))
      return true;
    if (!isAlpha(sample[0]) || !all_of(mnemonic, isPrint) || refusedSamples.count(sample))
      return false;
    bool isTaken = false;
    survives([&] { isTaken = assembles(sample); });
    if (!isTaken)
      refusedSamples.insert(sample);
    return isTaken;
  }

  // Says whether the spelling is a new one.
  bool print(MCInst instruction, bool isDecoded) {
    unsigned opcode = instruction.getOpcode();
    const MCInstrDesc &description = instructions->get(opcode);
    int predicate = isArm() ? description.findFirstPredOperandIdx() : -1;
    if (predicate >= 0 && unsigned(predicate) < instruction.getNumOperands())
      instruction.getOperand(predicate) = MCOperand::createImm(ALWAYS);
    std::string text;
    raw_string_ostream stream(text);
    if (!survives([&] { printer->printInst(&instruction, 0, "", *subtarget, stream); }))
      return false;
    std::string sample = StringRef(text).trim().split('\n').first.str();
    std::string mnemonic = sample.substr(0, sample.find_first_of(" \t"));
    if (sample.empty() || seen.count({opcode, mnemonic}))
      return false;
    bool isFixed = StringRef(printer->getMnemonic(instruction).first).trim() == mnemonic;
    if (!isDecoded && !isFixed && !isReal(mnemonic, sample))
      return false;
    seen.emplace(opcode, mnemonic);
    realMnemonics.insert(mnemonic);
    outs() << instructions->getName(opcode) << '\t' << flags(description) << '\t' << sample << '\n';
    return true;
  }

  MCOperand madeUp(const MCOperandInfo &operand) {
    if (operand.RegClass >= 0 && unsigned(operand.RegClass) < registers->getNumRegClasses()) {
      const MCRegisterClass &choices = registers->getRegClass(operand.RegClass);
      // Aliases are mostly for the first registers of a class.
      unsigned among = random() % 2 ? choices.getNumRegs() : std::min(2u, choices.getNumRegs());
      return MCOperand::createReg(among ? choices.getRegister(random() % among) : MCRegister());
    }
    return MCOperand::createImm(random() % (1 << random() % 8));
  }

  void printMadeUp() {
    for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); ++opcode) {
      const MCInstrDesc &description = instructions->get(opcode);
      int tries = transfersControl(description) ? MADE_UP_FOR_CONTROL : MADE_UP_FOR_OTHERS;
      for (int attempt = 0; attempt < tries; ++attempt) {
        MCInst instruction;
        instruction.setOpcode(opcode);
        for (const MCOperandInfo &operand : description.operands())
          instruction.addOperand(madeUp(operand));
        print(instruction, false);
      }
    }
  }

  // Bytes that gave a new spelling are changed a little, since its relatives are encoded nearby.
  void printDecoded() {
    std::vector<std::pair<Bytes, uint64_t>> fruitful;
    for (int attempt = 0; decoder && attempt < DECODED; ++attempt) {
      Bytes bytes;
      uint64_t size = 0;
      if (fruitful.empty() || attempt % 4 == 0) {
        for (uint8_t &byte : bytes)
          byte = random() % 4 ? random() : 0;
      } else {
        std::tie(bytes, size) = fruitful[random() % fruitful.size()];
        for (int flips = 1 + random() % 4; flips > 0; --flips)
          bytes[random() % size] ^= 1 << random() % 8;
      }
      MCInst instruction;
      bool isValid = false;
      survives([&] {
        isValid = decoder->getInstruction(instruction, size, bytes, 0, nulls()) == MCDisassembler::Success;
      });
      if (isValid && size > 0 && size <= bytes.size() && print(instruction, true))
        fruitful.emplace_back(bytes, size);
    }
  }
};

int main(int, char **arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();
  InitializeAllAsmParsers();
  CrashRecoveryContext::Enable();
  struct sigaction onHang = {};
  onHang.sa_handler = [](int) { std::abort(); };
  onHang.sa_flags = SA_NODEFER;
  sigaction(SIGVTALRM, &onHang, nullptr);
  Speller speller(arguments[1], arguments[2], arguments[3], std::atoi(arguments[4]));
  speller.printDecoded();
  speller.printMadeUp();
  outs().flush();
  std::_Exit(0);
}
