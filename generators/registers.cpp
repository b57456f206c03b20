// Asks one LLVM release about the register classes of one target. `registers.py` builds and runs it.
//
//     registers TRIPLE
//
// Prints `index NAME OFFSET SIZE` for each subregister index and `class NAME SUBCLASS...` for each class,
// both in LLVM's order, and `part WHOLE INDEX PART` where that subregister of class WHOLE always lies in PART.

#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#if LLVM_VERSION_MAJOR >= 14
#include "llvm/MC/TargetRegistry.h"
#else
#include "llvm/Support/TargetRegistry.h"
#endif

using namespace llvm;

int main(int, char **arguments) {
  InitializeAllTargetInfos(), InitializeAllTargets(), InitializeAllTargetMCs();
#if LLVM_VERSION_MAJOR >= 21
  Triple triple(arguments[1]);
#else
  std::string triple(arguments[1]);
#endif
  std::string error;
  auto *machine = TargetRegistry::lookupTarget(triple, error)->createTargetMachine(triple, "", "", TargetOptions(), {});
  LLVMContext context;
  Module module("probe", context);
  auto *type = FunctionType::get(Type::getVoidTy(context), false);
  auto *function = Function::Create(type, Function::ExternalLinkage, "f", module);
  const TargetRegisterInfo *info = machine->getSubtargetImpl(*function)->getRegisterInfo();

  for (unsigned index = 1; index < info->getNumSubRegIndices(); ++index)
    outs() << "index " << info->getSubRegIndexName(index) << ' ' << info->getSubRegIdxOffset(index) << ' '
           << info->getSubRegIdxSize(index) << '\n';
  for (const TargetRegisterClass *own : info->regclasses()) {
    outs() << "class " << StringRef(info->getRegClassName(own)).lower();
    for (BitMaskClassIterator subclass(own->getSubClassMask(), *info); subclass.isValid(); ++subclass)
      outs() << ' ' << subclass.getID();
    outs() << '\n';
    for (SuperRegClassIterator index(own, info); index.isValid(); ++index)
      for (BitMaskClassIterator whole(index.getMask(), *info); whole.isValid(); ++whole)
        outs() << "part " << whole.getID() << ' ' << index.getSubReg() - 1 << ' ' << own->getID() << '\n';
  }
  outs().flush();
  std::_Exit(0);
}
