// The `tf_executor` dialect. Textual forms are in syntax.cc, verifiers in
// ops.cc.

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TfExecutor_Dialect : Dialect {
  let name = "tf_executor";
  let cppNamespace = "::weir::tf_executor";
  let summary = "TensorFlow's dataflow graphs, with control edges and dead tensors";
  let useDefaultTypePrinterParser = 1;
}

def TfExecutor_Control : TypeDef<TfExecutor_Dialect, "Control"> {
  let mnemonic = "control";
  let summary = "a control edge";
}

def TfExecutor_Token : TypeDef<TfExecutor_Dialect, "Token"> {
  let mnemonic = "token";
  let summary = "the link between the two halves of a NextIteration node";
}

class TfExecutor_Op<string mnemonic, list<Trait> traits = []>
    : Op<TfExecutor_Dialect, mnemonic, traits>;

// A node of a graph.
class TfExecutor_Node<string mnemonic, list<Trait> traits = []>
    : TfExecutor_Op<mnemonic, traits # [HasParent<"GraphOp">]> {
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

class TfExecutor_Terminator<string mnemonic, string parent>
    : TfExecutor_Op<mnemonic, [Terminator, HasParent<parent>]> {
  let arguments = (ins Variadic<AnyType>:$fetches);
  let builders = [OpBuilder<(ins), [{ /* No operands. */ }]>];
  let assemblyFormat = "($fetches^ `:` type($fetches))? attr-dict";
}

def TfExecutor_FetchOp : TfExecutor_Terminator<"fetch", "GraphOp"> {
  let summary = "a graph's results, then the nodes that must run for their effects";
}

def TfExecutor_GraphOp
    : TfExecutor_Op<"graph", [SingleBlockImplicitTerminator<"FetchOp">]> {
  let summary = "nodes in topological order, each run once its inputs are ready";
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    FetchOp getFetch() { return ::llvm::cast<FetchOp>(getBody()->back()); }
  }];
}

def TfExecutor_YieldOp : TfExecutor_Terminator<"yield", "IslandOp"> {
  let summary = "an island's results";
}

def TfExecutor_IslandOp
    : TfExecutor_Node<"island", [SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "a node made of ordinary ops, which run in program order";
  let description = [{
    The values that the body takes from the graph are the node's data inputs. If
    any input is dead, the body does not run and every result is dead.
  }];
  let arguments = (ins Variadic<TfExecutor_Control>:$controlInputs);
  let results = (outs Variadic<AnyType>:$outputs, TfExecutor_Control:$control);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let hasVerifier = 0;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    YieldOp getYield();

    // The body's only op if the island yields exactly its results, else null.
    ::mlir::Operation* getWrappedOp();

    // Puts `op`, which may be in any block or none, into a new island at the
    // builder's insertion point. Users of `op` are left for the caller to mend.
    static IslandOp wrap(::mlir::OpBuilder& builder, ::mlir::Operation* op,
                         ::mlir::ValueRange controls = {});

    // Moves the body's ops to `position` in `block`, and gives the users of the
    // island's outputs the values yielded. The emptied island stays.
    void spill(::mlir::Block* block, ::mlir::Block::iterator position);
  }];
}

def TfExecutor_SwitchOp : TfExecutor_Node<"Switch"> {
  let summary = "forwards its data to one output and leaves the other dead";
  let arguments = (ins AnyTensor:$data, TensorOf<[I1]>:$predicate,
                       Variadic<TfExecutor_Control>:$controlInputs);
  let results = (outs AnyTensor:$falseOutput, AnyTensor:$trueOutput,
                      TfExecutor_Control:$control);
}

def TfExecutor_SwitchNOp : TfExecutor_Node<"_SwitchN"> {
  let summary = "forwards its data to the output chosen, or else to the last";
  let arguments = (ins AnyTensor:$data, TensorOf<[I32]>:$index,
                       Variadic<TfExecutor_Control>:$controlInputs,
                       I64Attr:$num_outs);
  let results = (outs Variadic<AnyTensor>:$outputs, TfExecutor_Control:$control);
}

def TfExecutor_MergeOp : TfExecutor_Node<"Merge"> {
  let summary = "forwards whichever data input is alive, with its position";
  let arguments = (ins Variadic<AnyType>:$inputsAndControls);
  let results = (outs AnyTensor:$output, TensorOf<[I32]>:$value_index,
                      TfExecutor_Control:$control);
  let extraClassDeclaration = [{
    ::mlir::OperandRange getInputs();
    ::mlir::OperandRange getControlInputs();
  }];
}

def TfExecutor_EnterOp : TfExecutor_Node<"Enter"> {
  let summary = "passes a value to a loop's first iteration, or if constant to all";
  let arguments = (ins AnyTensor:$data, StrAttr:$frame_name,
                       DefaultValuedAttr<BoolAttr, "false">:$is_constant,
                       DefaultValuedAttr<I64Attr, "10">:$parallel_iterations,
                       Variadic<TfExecutor_Control>:$controlInputs);
  let results = (outs AnyTensor:$output, TfExecutor_Control:$control);
}

def TfExecutor_ExitOp : TfExecutor_Node<"Exit"> {
  let summary = "passes a value out of a loop";
  let arguments = (ins AnyTensor:$data,
                       Variadic<TfExecutor_Control>:$controlInputs);
  let results = (outs AnyTensor:$output, TfExecutor_Control:$control);
}

def TfExecutor_LoopCondOp : TfExecutor_Node<"LoopCond"> {
  let summary = "marks the predicate that keeps a loop going";
  let arguments = (ins TensorOf<[I1]>:$input,
                       Variadic<TfExecutor_Control>:$controlInputs);
  let results = (outs TensorOf<[I1]>:$output, TfExecutor_Control:$control);
  let hasVerifier = 0;
}

def TfExecutor_NextIterationSinkOp : TfExecutor_Node<"NextIteration.Sink"> {
  let summary = "takes a value for the next iteration";
  let arguments = (ins TfExecutor_Token:$token, AnyTensor:$input,
                       Variadic<TfExecutor_Control>:$controlInputs);
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = [{
    `[` $token `]` $input (`,` $controlInputs^)? `:` type($input) attr-dict
  }];
}

def TfExecutor_NextIterationSourceOp : TfExecutor_Node<"NextIteration.Source"> {
  let summary = "gives the value that its sink took in the iteration before";
  let description = [{
    A NextIteration node is split in two so that the graph has no cycle.
  }];
  let results = (outs AnyTensor:$output, TfExecutor_Token:$token,
                      TfExecutor_Control:$control);
  let hasCustomAssemblyFormat = 0;
  let assemblyFormat = "`:` type($output) attr-dict";
  let extraClassDeclaration = [{
    NextIterationSinkOp getSink() {
      return ::llvm::cast<NextIterationSinkOp>(*getToken().user_begin());
    }
  }];
}

def TfExecutor_ControlTriggerOp : TfExecutor_Node<"ControlTrigger"> {
  let summary = "waits for its inputs, and is alive even if they are dead";
  let arguments = (ins Variadic<TfExecutor_Control>:$controlInputs);
  let results = (outs TfExecutor_Control:$control);
  let hasCustomAssemblyFormat = 0;
  let hasVerifier = 0;
  let assemblyFormat = "$controlInputs attr-dict";
}
