// Asks one LLVM release about every opcode of one target. `opcodes.py` builds and runs it.
//
//     opcodes TRIPLE PASS [PROCESSOR...]
//
// Prints a line an opcode, with tabs between its name, its flags, its latency on each processor, its
// mnemonic on each processor, and for an operand-dependent latency the operands that select it.
// PASS is AMDGPU's pass that removes s_cbranch_execz; other targets ignore it.

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSchedule.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#if LLVM_VERSION_MAJOR >= 14
#include "llvm/MC/TargetRegistry.h"
#else
#include "llvm/Support/TargetRegistry.h"
#endif

using namespace llvm;

#if LLVM_VERSION_MAJOR >= 20
using Machine = TargetMachine;
#else
using Machine = LLVMTargetMachine;
#endif

// AMDGPU's headers are not installed, so the two members that we need are declared here.
namespace llvm {
class SIInstrInfo {
public:
  bool hasUnwantedEffectsWhenEXECEmpty(const MachineInstr &) const;
  int pseudoToMCOpcode(int) const;
};
} // namespace llvm

// A pass's entry point is protected; a member pointer taken through a subclass is not.
struct PassRunner : MachineFunctionPass {
  static void run(MachineFunctionPass &pass, MachineFunction &function) {
    (pass.*&PassRunner::runOnMachineFunction)(function);
  }
};

// An empty function on one processor, to build instructions in.
struct Bench {
  LLVMContext context;
  Module module{"probe", context};
  MachineFunction *function;
  const TargetInstrInfo *instructions;
  TargetSchedModel schedule;
  MCInstPrinter *printer;
  MachineBasicBlock *head, *region, *join;
  unsigned anyRegister;

  Bench(const std::string &tripleName, const std::string &processor, const std::string &tuning = "") {
#if LLVM_VERSION_MAJOR >= 21
    Triple triple(tripleName);
#else
    const std::string &triple = tripleName;
#endif
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(triple, error);
    auto *machine = static_cast<Machine *>(target->createTargetMachine(triple, processor, "", TargetOptions(), {}));
    module.setDataLayout(machine->createDataLayout());
    auto *type = FunctionType::get(Type::getVoidTy(context), false);
    auto *info = new MachineModuleInfo(machine);
    Function *empty = Function::Create(type, Function::ExternalLinkage, "f", module);
    if (!tuning.empty())
      empty->addFnAttr("tune-cpu", tuning);
    function = &info->getOrCreateMachineFunction(*empty);
    instructions = function->getSubtarget().getInstrInfo();
    schedule.init(&function->getSubtarget());
    printer = target->createMCInstPrinter(Triple(tripleName), 0, *machine->getMCAsmInfo(), *machine->getMCInstrInfo(),
                                          *machine->getMCRegisterInfo());
    for (MachineBasicBlock **block : {&head, &region, &join})
      function->push_back(*block = function->CreateMachineBasicBlock());
    region->addSuccessor(join);
    anyRegister = std::max(1u, registerNamed("VGPR0"));
  }

  const SIInstrInfo &amdgpu() const { return *reinterpret_cast<const SIInstrInfo *>(instructions); }

  unsigned registerNamed(StringRef name) const {
    const TargetRegisterInfo *registers = function->getSubtarget().getRegisterInfo();
    for (unsigned number = 1; number < registers->getNumRegs(); ++number)
      if (name == registers->getName(number))
        return number;
    return 0;
  }

  unsigned opcodeNamed(StringRef name) const {
    unsigned opcode = 0;
    while (instructions->getName(opcode) != name)
      ++opcode;
    return opcode;
  }

  // Makes the region hold this one instruction, with made-up operands.
  MachineInstr &place(unsigned opcode, int immediate = 0, unsigned reg = 0) {
    region->clear();
    const MCInstrDesc &description = instructions->get(opcode);
    MachineInstrBuilder builder = BuildMI(region, DebugLoc(), description);
    for (unsigned at = 0; at < description.getNumOperands(); ++at) {
      bool defines = at < description.getNumDefs();
      if (defines || opcode == TargetOpcode::COPY || takesRegister(description, at))
        builder->addOperand(MachineOperand::CreateReg(reg ? reg : anyRegister, defines));
      else
        builder.addImm(immediate);
    }
    if (builder->isInlineAsm())
      builder.addExternalSymbol("").addImm(0);
    return *builder;
  }

  static bool takesRegister(const MCInstrDesc &description, unsigned at) {
    return description.operands().begin()[at].RegClass >= 0;
  }

  // Whether the pass keeps a branch over the region even when the region always runs.
  bool keepsBranch(MachineFunctionPass &pass, unsigned skip) {
    head->clear();
    while (!head->succ_empty())
      head->removeSuccessor(head->succ_begin());
    head->addSuccessor(region, BranchProbability::getOne());
    head->addSuccessor(join, BranchProbability::getZero());
    BuildMI(head, DebugLoc(), instructions->get(skip)).addMBB(join);
    PassRunner::run(pass, *function);
    return !head->empty();
  }

  std::string mnemonic(unsigned opcode) const {
#if LLVM_VERSION_MAJOR >= 12
    int encoded = amdgpu().pseudoToMCOpcode(opcode);
    if (encoded >= 0 && instructions->get(opcode).isPseudo() != (unsigned(encoded) == opcode)) {
      MCInst instruction;
      instruction.setOpcode(encoded);
#if LLVM_VERSION_MAJOR >= 20
      const char *text = printer->getMnemonic(instruction).first;
#else
      const char *text = printer->getMnemonic(&instruction).first;
#endif
      // An opcode that is its own encoding counts only where it has no pseudo, as in old releases.
      if (text)
        return (unsigned(encoded) == opcode ? "=" : "") + StringRef(text).trim().split(' ').first.str();
    }
#endif
    return "";
  }
};

static std::string descriptorFlags(const MachineInstr &instruction) {
  const MCInstrDesc &is = instruction.getDesc();
  std::pair<const char *, bool> flags[] = {
      {"branch", is.isBranch()},
      {"indirect", is.isIndirectBranch()},
      {"barrier", is.isBarrier()},
      {"terminator", is.isTerminator()},
      {"call", is.isCall()},
      {"return", is.isReturn()},
      {"load", is.mayLoad()},
      {"store", is.mayStore()},
      {"convergent", is.isConvergent()},
      {"not-duplicable", is.isNotDuplicable()},
      {"meta", instruction.isMetaInstruction()},
      {"debug", instruction.isDebugInstr()},
  };
  std::string text;
  for (auto [name, set] : flags)
    if (set)
      text += std::string(name) + " ";
  return text;
}

using Benches = std::vector<Bench *>;

static std::string latencies(const Benches &benches, unsigned opcode, int immediate = 0, StringRef reg = "") {
  std::string text;
  for (Bench *bench : benches) {
    MachineInstr &instruction = bench->place(opcode, immediate, reg.empty() ? 0 : bench->registerNamed(reg));
    bool priced = bench->schedule.hasInstrSchedModel() && !instruction.isBundle();
    text += (priced ? std::to_string(bench->schedule.computeInstrLatency(&instruction)) : "-") + " ";
  }
  return text;
}

// "4,5>=2": the latency is the variant's when operands 4 and 5 are both 2 or more.
static std::string variantCondition(const Benches &benches, unsigned opcode, int high) {
  int threshold = 1;
  while (latencies(benches, opcode, threshold) == latencies(benches, opcode, 0))
    ++threshold;
  std::string operands;
  for (unsigned at = 0; at < benches[0]->instructions->get(opcode).getNumOperands(); ++at) {
    bool matters = false;
    for (Bench *bench : benches) {
      MachineInstr &instruction = bench->place(opcode, high);
      unsigned before = bench->schedule.computeInstrLatency(&instruction);
      if (instruction.getOperand(at).isImm())
        instruction.getOperand(at).setImm(0);
      matters |= bench->schedule.computeInstrLatency(&instruction) != before;
    }
    if (matters)
      operands += (operands.empty() ? "" : ",") + std::to_string(at);
  }
  return operands + ">=" + std::to_string(threshold);
}

// x86 prices some opcodes by their operands. `change` makes the instruction that is asked about.
static std::string x86Latencies(const Benches &benches, unsigned opcode, function_ref<void(MachineInstr &)> change) {
  std::string text;
  for (Bench *bench : benches) {
    MachineInstr &instruction = bench->place(opcode, 2);
    unsigned distinct = 0;
    for (MachineOperand &operand : instruction.explicit_operands())
      if (operand.isReg())
        operand.setReg(++distinct);
    change(instruction);
    text += (instruction.isBundle() ? "-" : std::to_string(bench->schedule.computeInstrLatency(&instruction))) + " ";
  }
  return text;
}

static bool dependsOnOperands(const Benches &benches, unsigned opcode) {
  return any_of(benches, [&](Bench *bench) {
    const MCSchedModel &model = *bench->schedule.getMCSchedModel();
    unsigned schedulingClass = bench->instructions->get(opcode).getSchedClass();
    return model.hasInstrSchedModel() && model.getSchedClassDesc(schedulingClass)->isVariant();
  });
}

// The opcode's row, and one for each shape of its operands that changes the latency.
static void printX86(const Benches &benches, unsigned opcode, StringRef name, const std::string &flags) {
  std::string usual = x86Latencies(benches, opcode, [](MachineInstr &) {});
  outs() << name << '\t' << flags << '\t' << usual << "\t\t\n";
  auto variant = [&](const std::string &suffix, function_ref<void(MachineInstr &)> change) {
    std::string cycles = x86Latencies(benches, opcode, change);
    if (cycles != usual)
      outs() << name << '/' << suffix << '\t' << flags << '\t' << cycles << "\t\t\n";
  };
  if (benches.empty())
    return;
  MachineInstr &model = benches[0]->place(opcode);
  unsigned count = model.getNumExplicitOperands();
  if (model.isInlineAsm())
    variant("load", [](MachineInstr &assembly) { assembly.getOperand(1).setImm(InlineAsm::Extra_MayLoad); });
  if (!dependsOnOperands(benches, opcode))
    return;
  if (name.substr(0, 3) == "LEA") {
    for (unsigned shape = 0; shape < 16; ++shape) {
      bool base = shape & 1, scale = shape & 2, index = shape & 4, offset = shape & 8;
      std::string parts = std::string(base ? "b" : "") + (scale ? "s" : "") + (index ? "i" : "") + (offset ? "o" : "");
      variant("address-" + parts, [&](MachineInstr &lea) {
        lea.getOperand(1).ChangeToRegister(base ? 1 : 0, false);
        lea.getOperand(2).setImm(scale ? 2 : 1);
        lea.getOperand(3).ChangeToRegister(index ? 2 : 0, false);
        lea.getOperand(4).setImm(offset);
      });
    }
    return;
  }
  int lastImmediate = -1;
  for (unsigned at = 0; at < count; ++at)
    if (model.getOperand(at).isImm())
      lastImmediate = at;
  if (count > 2 && model.getOperand(1).isReg() && model.getOperand(2).isReg())
    variant("same", [](MachineInstr &idiom) { idiom.getOperand(2).setReg(idiom.getOperand(1).getReg()); });
  for (int value = 0; lastImmediate >= 0 && value < 16; ++value)
    variant("=" + std::to_string(value), [&](MachineInstr &with) { with.getOperand(lastImmediate).setImm(value); });
}

int main(int count, char **arguments) {
#define INITIALISE(name)                                                                                               \
  LLVMInitialize##name##TargetInfo(), LLVMInitialize##name##Target(), LLVMInitialize##name##TargetMC()
  INITIALISE(AMDGPU), INITIALISE(X86), INITIALISE(AArch64);

  bool amdgpu = Triple(arguments[1]).getArch() == Triple::amdgcn;
  bool x86 = Triple(arguments[1]).getArch() == Triple::x86_64;
  Bench main(arguments[1], amdgpu ? "gfx900" : "");
  Benches benches;
  for (int at = 3; at < count; ++at)
    benches.push_back(x86 ? new Bench(arguments[1], "x86-64", arguments[at]) : new Bench(arguments[1], arguments[at]));
  Pass *pass = amdgpu ? PassRegistry::getPassRegistry()->getPassInfo(StringRef(arguments[2]))->createPass() : nullptr;
  unsigned skip = amdgpu ? main.opcodeNamed("S_CBRANCH_EXECZ") : 0;

  for (unsigned opcode = 0; opcode < main.instructions->getNumOpcodes(); ++opcode) {
    StringRef name = main.instructions->getName(opcode);
    MachineInstr &instruction = main.place(opcode);
    std::string flags = descriptorFlags(instruction);
    if (x86) {
      printX86(benches, opcode, name, flags);
      continue;
    }
    if (amdgpu && main.amdgpu().hasUnwantedEffectsWhenEXECEmpty(instruction))
      flags += "acts-without-exec ";
    bool jumps = instruction.isBranch() && !instruction.isIndirectBranch();
    if (amdgpu && !jumps && main.keepsBranch(*static_cast<MachineFunctionPass *>(pass), skip))
      flags += "keeps-execz ";
    std::string usual = latencies(benches, opcode, 0, opcode == TargetOpcode::COPY ? "SGPR0" : "");
    outs() << name << '\t' << flags << '\t' << usual << '\t';
    for (Bench *bench : benches)
      outs() << bench->mnemonic(opcode) << ',';
    outs() << "\t\n";

    const int high = 4;
    auto variant = [&](StringRef suffix, const std::string &cycles, const std::string &condition) {
      outs() << name << suffix << '\t' << flags << '\t' << cycles << "\t\t" << condition << '\n';
    };
    if (amdgpu && opcode == TargetOpcode::COPY) {
      std::string wide = "VGPR0";
      for (int at = 1; at < 16; ++at)
        wide += "_VGPR" + std::to_string(at);
      variant("/vector", latencies(benches, opcode, 0, "VGPR0"), "");
      variant("/wide", latencies(benches, opcode, 0, wide), "");
    } else if (name.contains("MFMA") && latencies(benches, opcode, high) != usual) {
      variant("/narrow", latencies(benches, opcode, high), variantCondition(benches, opcode, high));
    }
  }
  if (x86 && !benches.empty()) {
    outs() << "JCC_1/mispredicted\t\t";
    for (Bench *bench : benches)
      outs() << bench->schedule.getMCSchedModel()->MispredictPenalty << ' ';
    outs() << "\t\t\n";
  }
  outs().flush();
  std::_Exit(0);
}
