// The `host` dialect: what the host does around the compiled clusters. As in TFRT's corert, a
// tensor is an opaque handle, and one op runs any kernel by name.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Host_Dialect : Dialect {
  let name = "host";
  let cppNamespace = "::weir::host";
  let summary = "host kernels, control flow, and runs of compiled clusters";
  let useDefaultTypePrinterParser = 1;
}

def Host_Tensor : TypeDef<Host_Dialect, "Tensor"> {
  let mnemonic = "tensor";
  let summary = "a tensor of any dtype and shape";
}

def Host_Program : TypeDef<Host_Dialect, "Program"> {
  let mnemonic = "program";
  let summary = "a cluster's code for one call, or the finding that there is none";
}

class Host_Op<string mnemonic, list<Trait> traits = []> : Op<Host_Dialect, mnemonic, traits>;

def Host_ConstantOp : Host_Op<"constant", [Pure]> {
  let summary = "a constant tensor of numbers or of strings";
  let arguments = (ins ElementsAttr:$value);
  let results = (outs Host_Tensor:$result);
  let assemblyFormat = "attr-dict $value";
}

def Host_ExecuteOp : Host_Op<"execute"> {
  let summary = "runs the host kernel of a TensorFlow op";
  let description = [{
    The kernel's attributes are complete, with defaults and dtypes. Stateful kernels keep their
    order; the others may run in any order, or side by side.
  }];
  let arguments = (ins StrAttr:$op, Variadic<Host_Tensor>:$inputs,
                       DictionaryAttr:$kernel_attributes, UnitAttr:$stateful);
  let results = (outs Variadic<Host_Tensor>:$outputs);
  let assemblyFormat = [{
    (`stateful` $stateful^)? $op `(` $inputs `)` $kernel_attributes attr-dict
    (`:` type($outputs)^)?
  }];
}

class Host_CallingOp<string mnemonic>
    : Host_Op<mnemonic, [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let results = (outs Variadic<Host_Tensor>:$outputs);
}

def Host_CallOp : Host_CallingOp<"call"> {
  let summary = "calls a function";
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<Host_Tensor>:$inputs);
  let assemblyFormat = "$callee `(` $inputs `)` attr-dict (`:` type($outputs)^)?";
}

def Host_IfOp : Host_CallingOp<"if"> {
  let summary = "calls one of two functions";
  let arguments = (ins Host_Tensor:$condition, Variadic<Host_Tensor>:$inputs,
                       FlatSymbolRefAttr:$then_branch, FlatSymbolRefAttr:$else_branch);
  let assemblyFormat = [{
    $condition `then` $then_branch `else` $else_branch `(` $inputs `)` attr-dict
    (`:` type($outputs)^)?
  }];
}

def Host_CaseOp : Host_CallingOp<"case"> {
  let summary = "calls the function chosen, or the last if there is no such one";
  let arguments = (ins Host_Tensor:$index, Variadic<Host_Tensor>:$inputs,
                       ConfinedAttr<FlatSymbolRefArrayAttr, [ArrayMinCount<1>]>:$branches);
  let assemblyFormat = "$index $branches `(` $inputs `)` attr-dict (`:` type($outputs)^)?";
}

def Host_WhileOp : Host_CallingOp<"while"> {
  let summary = "calls `body` on its own results for as long as `condition` holds";
  let arguments = (ins Variadic<Host_Tensor>:$inputs, FlatSymbolRefAttr:$condition,
                       FlatSymbolRefAttr:$body);
  let assemblyFormat = "$condition `do` $body `(` $inputs `)` attr-dict (`:` type($outputs)^)?";
}

// The next two appear among tf ops too, so their tensors may have any type.

def Host_CompileOp : Host_Op<"compile"> {
  let summary = "finds or makes a cluster's code for these arguments";
  let arguments = (ins FlatSymbolRefAttr:$cluster, Variadic<AnyType>:$inputs);
  let results = (outs Host_Program:$program);
  let assemblyFormat = "$cluster `(` $inputs `)` attr-dict (`:` type($inputs)^)?";
}

def Host_RunOp : Host_Op<"run", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "runs a cluster's code on the arguments that it was compiled for";
  let description = [{
    If the cluster has no compiled form for them, this calls `fallback`, or fails if there is none.
  }];
  let arguments = (ins Host_Program:$program, Variadic<AnyType>:$inputs,
                       OptionalAttr<FlatSymbolRefAttr>:$fallback);
  let results = (outs Variadic<AnyType>:$outputs);
  let assemblyFormat = [{
    $program `(` $inputs `)` (`else` $fallback^)? attr-dict `:` functional-type($inputs, $outputs)
  }];
  let hasVerifier = 1;
}
