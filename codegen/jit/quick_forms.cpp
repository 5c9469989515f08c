#include "codegen/jit/quick_forms.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "common/diagnostic.h"

namespace hqlc {
namespace {

using llvm::Instruction;
using llvm::Value;

bool isWide(const Value* value) { return value->getType()->isIntegerTy(128); }

struct Halves {
  Value* low;
  Value* high;
};

class Rewriter {
 public:
  explicit Rewriter(llvm::Function& function) : function_(function), ir_(function.getContext()) {}

  void run() {
    std::vector<Instruction*> replaced;
    for (Instruction& instruction : llvm::instructions(function_)) {
      ir_.SetInsertPoint(&instruction);
      if (isWide(&instruction)) {
        const Halves halves = split(instruction);
        halves_[&instruction] = halves;
      } else if (Value* replacement = replacementOf(instruction)) {
        if (!instruction.use_empty()) instruction.replaceAllUsesWith(replacement);
      } else {
        continue;
      }
      replaced.push_back(&instruction);
    }
    for (Instruction* instruction : replaced) {
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) fillHalves(*phi);
    }
    for (Instruction* instruction : replaced) instruction->dropAllReferences();
    for (Instruction* instruction : replaced) instruction->eraseFromParent();
  }

 private:
  [[noreturn]] static void failOn(const Instruction& instruction) {
    fail("internal error: cannot split a 128-bit {}", instruction.getOpcodeName());
  }

  Halves halvesOf(const Value* value) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
    if (constant != nullptr) {
      const llvm::APInt& bits = constant->getValue();
      return {ir_.getInt(bits.trunc(64)), ir_.getInt(bits.extractBits(64, 64))};
    }
    const auto found = halves_.find(value);
    if (found == halves_.end()) fail("internal error: a 128-bit value is used before it is made");
    return found->second;
  }

  /// For an instruction whose result is wide.
  Halves split(Instruction& instruction) {
    const auto operand = [&](unsigned index) { return instruction.getOperand(index); };
    switch (instruction.getOpcode()) {
      case Instruction::PHI: return {ir_.CreatePHI(word_, 2), ir_.CreatePHI(word_, 2)};
      case Instruction::Load:
        return {ir_.CreateAlignedLoad(word_, operand(0), llvm::Align()),
                ir_.CreateAlignedLoad(word_, highAddress(operand(0)), llvm::Align())};
      case Instruction::ZExt: return {ir_.CreateZExt(operand(0), word_), ir_.getInt64(0)};
      case Instruction::SExt: {
        Value* low = ir_.CreateSExt(operand(0), word_);
        return {low, ir_.CreateAShr(low, 63)};
      }
      case Instruction::Select: {
        const Halves a = halvesOf(operand(1));
        const Halves b = halvesOf(operand(2));
        return {ir_.CreateSelect(operand(0), a.low, b.low),
                ir_.CreateSelect(operand(0), a.high, b.high)};
      }
      default:
        if (!instruction.isBinaryOp()) failOn(instruction);
        return splitBinary(llvm::cast<llvm::BinaryOperator>(instruction), halvesOf(operand(0)),
                           halvesOf(operand(1)));
    }
  }

  Halves splitBinary(const llvm::BinaryOperator& instruction, Halves a, Halves b) {
    const auto op = instruction.getOpcode();
    if (op == Instruction::LShr && b.low == ir_.getInt64(64)) return {a.high, ir_.getInt64(0)};
    Value* low = ir_.CreateBinOp(op, a.low, b.low);
    if (op == Instruction::Mul) {
      Value* across = ir_.CreateMul(a.low, b.high);
      across = ir_.CreateAdd(across, ir_.CreateMul(a.high, b.low));
      return {low, ir_.CreateAdd(across, productHigh(a.low, b.low))};
    }
    Value* high = ir_.CreateBinOp(op, a.high, b.high);
    if (instruction.isBitwiseLogicOp()) return {low, high};
    if (op != Instruction::Add && op != Instruction::Sub) failOn(instruction);
    Value* carries = ir_.CreateICmpULT(op == Instruction::Add ? low : a.low, b.low);
    return {low, ir_.CreateBinOp(op, high, ir_.CreateZExt(carries, word_))};
  }

  /// The high word of an unsigned product, by long multiplication with 32-bit digits.
  Value* productHigh(Value* a, Value* b) {
    const auto digitsOf = [&](Value* word) {
      return Halves{ir_.CreateAnd(word, UINT32_MAX), ir_.CreateLShr(word, 32)};
    };
    const auto timesPlus = [&](Value* x, Value* y, Value* carry) {
      return ir_.CreateAdd(ir_.CreateMul(x, y), carry);
    };
    const Halves x = digitsOf(a);
    const Halves y = digitsOf(b);
    const Halves first =
        digitsOf(timesPlus(x.high, y.low, ir_.CreateLShr(ir_.CreateMul(x.low, y.low), 32)));
    Value* carry = ir_.CreateLShr(timesPlus(x.low, y.high, first.low), 32);
    return ir_.CreateAdd(timesPlus(x.high, y.high, first.high), carry);
  }

  void fillHalves(const llvm::PHINode& phi) {
    const auto [low, high] = halvesOf(&phi);
    for (unsigned index = 0; index < phi.getNumIncomingValues(); ++index) {
      const Halves incoming = halvesOf(phi.getIncomingValue(index));
      llvm::cast<llvm::PHINode>(low)->addIncoming(incoming.low, phi.getIncomingBlock(index));
      llvm::cast<llvm::PHINode>(high)->addIncoming(incoming.high, phi.getIncomingBlock(index));
    }
  }

  /// For any other instruction; null if it will do as it is.
  Value* replacementOf(Instruction& instruction) {
    if (instruction.getNumOperands() == 0) return nullptr;
    Value* first = instruction.getOperand(0);
    if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
      return call->getIntrinsicID() == llvm::Intrinsic::ctpop ? countBits(first) : nullptr;
    if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) return compare(*test);
    if (!isWide(first)) return nullptr;
    const Halves value = halvesOf(first);
    if (llvm::isa<llvm::TruncInst>(instruction))
      return ir_.CreateTrunc(value.low, instruction.getType());
    if (!llvm::isa<llvm::StoreInst>(instruction)) failOn(instruction);
    ir_.CreateAlignedStore(value.low, instruction.getOperand(1), llvm::Align());
    return ir_.CreateAlignedStore(value.high, highAddress(instruction.getOperand(1)),
                                  llvm::Align());
  }

  Value* compare(const llvm::ICmpInst& test) {
    Value* left = test.getOperand(0);
    Value* right = test.getOperand(1);
    if (left->getType()->isIntegerTy(1)) {
      left = ir_.CreateIntCast(left, ir_.getInt32Ty(), test.isSigned());
      return ir_.CreateICmp(test.getPredicate(), left,
                            ir_.CreateIntCast(right, ir_.getInt32Ty(), test.isSigned()));
    }
    if (!isWide(left)) return nullptr;
    const Halves a = halvesOf(left);
    const Halves b = halvesOf(right);
    Value* byLow = ir_.CreateICmp(test.getUnsignedPredicate(), a.low, b.low);
    byLow = ir_.CreateAnd(byLow, ir_.CreateICmpEQ(a.high, b.high));
    if (test.getPredicate() == llvm::CmpInst::ICMP_EQ) return byLow;
    return ir_.CreateOr(byLow, ir_.CreateICmp(test.getStrictPredicate(), a.high, b.high));
  }

  /// Sums the bits in pairs, then in fours, then by bytes.
  Value* countBits(Value* value) {
    const unsigned width = value->getType()->getIntegerBitWidth();
    const auto everyByte = [&](uint8_t byte) {
      return ir_.getInt(llvm::APInt::getSplat(width, llvm::APInt(8, byte)));
    };
    const auto shifted = [&](unsigned bits, uint8_t mask) {
      return ir_.CreateAnd(ir_.CreateLShr(value, bits), everyByte(mask));
    };
    value = ir_.CreateSub(value, shifted(1, 0x55));
    Value* pairs = shifted(2, 0x33);
    value = ir_.CreateAdd(ir_.CreateAnd(value, everyByte(0x33)), pairs);
    value = ir_.CreateAnd(ir_.CreateAdd(value, ir_.CreateLShr(value, 4)), everyByte(0x0F));
    return ir_.CreateLShr(ir_.CreateMul(value, everyByte(1)), width - 8);
  }

  Value* highAddress(Value* address) { return ir_.CreatePtrAdd(address, ir_.getInt64(8)); }

  llvm::Function& function_;
  llvm::IRBuilder<> ir_;
  llvm::Type* word_ = ir_.getInt64Ty();
  llvm::DenseMap<const Value*, Halves> halves_;
};

}  // namespace

void rewriteForFastIsel(LLVMValueRef function) {
  Rewriter(*llvm::unwrap<llvm::Function>(function)).run();
}

}  // namespace hqlc
