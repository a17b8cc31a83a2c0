// The `tf` ops that give a program its structure. Every other op is registered
// from the op table (table_op.h).

include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tf_Dialect : Dialect {
  let name = "tf";
  let cppNamespace = "::weir::tf";
}

class Tf_Op<string mnemonic, list<Trait> traits = []>
    : Op<Tf_Dialect, mnemonic, traits>;

def Tf_ConstOp : Tf_Op<"Const", [ConstantLike, Pure]> {
  let summary = "a constant tensor";
  let arguments = (ins ElementsAttr:$value);
  let results = (outs AnyTensor:$output);
  let builders = [
    OpBuilder<(ins "::mlir::ElementsAttr":$value), [{
      build($_builder, $_state, value.getType(), value);
    }]>
  ];
  let hasFolder = 1;
  let hasVerifier = 1;
}

// An op that runs other functions of the module.
class Tf_CallingOp<string mnemonic, list<Trait> traits = []>
    : Tf_Op<mnemonic,
            traits # [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let results = (outs Variadic<AnyTensor>:$output);
}

// TensorFlow's StatelessIf, StatelessCase and StatelessWhile are these ops with
// `is_stateless` set.
class Tf_FunctionalOp<string mnemonic>
    : Tf_CallingOp<mnemonic,
                   [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]>;

def Tf_IfOp : Tf_FunctionalOp<"If"> {
  let summary = "calls one of two functions";
  let description = [{
    A scalar condition is true unless it is zero or an empty string; any other
    is true unless it has no elements.
  }];
  let arguments = (ins AnyTensor:$cond, Variadic<AnyTensor>:$input,
                       FlatSymbolRefAttr:$then_branch,
                       FlatSymbolRefAttr:$else_branch, BoolAttr:$is_stateless);
}

def Tf_CaseOp : Tf_FunctionalOp<"Case"> {
  let summary = "calls the function chosen, or the last if there is no such one";
  let arguments = (ins TensorOf<[I32]>:$branch_index, Variadic<AnyTensor>:$input,
                       ConfinedAttr<FlatSymbolRefArrayAttr,
                                    [ArrayMinCount<1>]>:$branches,
                       BoolAttr:$is_stateless);
}

def Tf_WhileOp : Tf_FunctionalOp<"While"> {
  let summary = "calls `body` on its own results for as long as `cond` holds";
  let description = [{
    With `shape_invariant`, a value's shape may change between iterations, within
    what the result's type allows.
  }];
  let arguments = (ins Variadic<AnyTensor>:$input, FlatSymbolRefAttr:$cond,
                       FlatSymbolRefAttr:$body,
                       DefaultValuedOptionalAttr<I64Attr, "10">:$parallel_iterations,
                       BoolAttr:$is_stateless, UnitAttr:$shape_invariant);
}

class Tf_CallOp<string mnemonic, list<Trait> traits = []>
    : Tf_CallingOp<mnemonic, traits # [CallOpInterface]> {
  dag callArguments = (ins Variadic<AnyTensor>:$args, FlatSymbolRefAttr:$f,
                           OptionalAttr<DictArrayAttr>:$arg_attrs,
                           OptionalAttr<DictArrayAttr>:$res_attrs);
  let extraClassDeclaration = [{
    operand_range getArgOperands() { return getArgs(); }
    ::mlir::MutableOperandRange getArgOperandsMutable() {
      return getArgsMutable();
    }
    ::mlir::CallInterfaceCallable getCallableForCallee() { return getFAttr(); }
    void setCalleeFromCallable(::mlir::CallInterfaceCallable callee) {
      setFAttr(::llvm::cast<::mlir::FlatSymbolRefAttr>(
          ::llvm::cast<::mlir::SymbolRefAttr>(callee)));
    }
  }];
}

class Tf_PartitionedCallOp<string mnemonic, list<Trait> traits = []>
    : Tf_CallOp<mnemonic, traits> {
  let arguments = !con(callArguments, (ins OptionalAttr<StrAttr>:$config,
                                           OptionalAttr<StrAttr>:$config_proto,
                                           OptionalAttr<StrAttr>:$executor_type));
}

def Tf_PartitionedCallOp
    : Tf_PartitionedCallOp<"PartitionedCall", [NoMemoryEffect]> {
  let summary = "calls a function that has no effects";
}

def Tf_StatefulPartitionedCallOp
    : Tf_PartitionedCallOp<"StatefulPartitionedCall"> {
  let summary = "calls a function";
}

def Tf_LegacyCallOp : Tf_CallOp<"LegacyCall"> {
  let summary = "a node whose op type is the name of a function";
  let arguments = !con(callArguments,
                       (ins OptionalAttr<BoolAttr>:$_disable_call_shape_inference));
}

def Tf_YieldOp : Tf_Op<"Yield", [Terminator, Pure]> {
  let summary = "ends a region of control flow";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* No operands. */ }]>];
}

// Control flow whose regions may use any value that is in scope.
class Tf_RegionOp<string mnemonic, list<Trait> traits = []>
    : Tf_Op<mnemonic, traits # [SingleBlockImplicitTerminator<"YieldOp">,
                                RecursiveMemoryEffects]> {
  let results = (outs Variadic<AnyTensor>:$output);
  let hasRegionVerifier = 1;
}

def Tf_IfRegionOp : Tf_RegionOp<"IfRegion", [NoRegionArguments]> {
  let summary = "runs one of two regions";
  let arguments = (ins 0DTensorOf<[I1]>:$cond, BoolAttr:$is_stateless,
                       OptionalAttr<StrAttr>:$_then_func_name,
                       OptionalAttr<StrAttr>:$_else_func_name);
  let regions = (region SizedRegion<1>:$then_branch, SizedRegion<1>:$else_branch);
}

def Tf_CaseRegionOp : Tf_RegionOp<"CaseRegion", [NoRegionArguments]> {
  let summary = "runs the region chosen, or the last if there is no such one";
  let arguments = (ins TensorOf<[I32]>:$branch_index, BoolAttr:$is_stateless);
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
}

def Tf_WhileRegionOp : Tf_RegionOp<"WhileRegion"> {
  let summary = "runs `body` on its own results for as long as `cond` yields true";
  let description = [{
    After its predicate, `cond` may also yield its own arguments unchanged.
  }];
  let arguments = (ins Variadic<AnyTensor>:$input,
                       DefaultValuedOptionalAttr<I64Attr, "10">:$parallel_iterations,
                       BoolAttr:$is_stateless, UnitAttr:$shape_invariant);
  let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$body);
}
