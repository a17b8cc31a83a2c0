// The `tf_device` dialect.

include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TfDevice_Dialect : Dialect {
  let name = "tf_device";
  let cppNamespace = "::weir::tf_device";
  let summary = "groups of `tf` ops, and where and how many times they run";
}

class TfDevice_Op<string mnemonic, list<Trait> traits = []>
    : Op<TfDevice_Dialect, mnemonic, traits>;

def TfDevice_ReturnOp : TfDevice_Op<"return", [Terminator, Pure]> {
  let summary = "a group's results";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* No operands. */ }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

class TfDevice_Group<string mnemonic, list<Trait> traits = []>
    : TfDevice_Op<mnemonic, traits # [SingleBlockImplicitTerminator<"ReturnOp">,
                                      RecursiveMemoryEffects]> {
  let results = (outs Variadic<AnyType>:$results);
  let hasRegionVerifier = 1;
}

def TfDevice_LaunchOp : TfDevice_Group<"launch", [NoRegionArguments]> {
  let summary = "runs its body on a device";
  let arguments = (ins StrAttr:$device);
  let regions = (region SizedRegion<1>:$bodyRegion);
}

def TfDevice_ClusterOp : TfDevice_Group<"cluster", [NoRegionArguments]> {
  let summary = "ops that are compiled together";
  let arguments = (ins OptionalAttr<StrAttr>:$policy);
  let regions = (region SizedRegion<1>:$bodyRegion);
}

def TfDevice_ParallelExecuteOp
    : TfDevice_Group<"parallel_execute", [NoRegionArguments]> {
  let summary = "runs its regions side by side, and returns all their results";
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
}

def TfDevice_ReplicateOp
    : TfDevice_Group<"replicate", [AttrSizedOperandSegments]> {
  let summary = "runs its body once for each of `n` replicas";
  let description = [{
    Each `n` replicated inputs in a row give one argument of the body, and each
    packed input gives one more, which all replicas share. Each value returned
    gives `n` results in a row. `devices` maps an alias to `n` device names.

    ```mlir
    %r:2 = tf_device.replicate([%a, %b] as %x: tensor<f32>,
                               %c as %y: tensor<f32>) {n = 2 : i32} { ... }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$replicated_inputs,
                       Variadic<AnyType>:$packed_inputs,
                       ConfinedAttr<I32Attr, [IntMinValue<2>]>:$n,
                       OptionalAttr<DictionaryAttr>:$devices);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let hasCustomAssemblyFormat = 1;
}

class TfDevice_OutlinedGroup<string mnemonic>
    : TfDevice_Op<mnemonic, [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let results = (outs Variadic<AnyType>:$results);
}

def TfDevice_LaunchFuncOp : TfDevice_OutlinedGroup<"launch_func"> {
  let summary = "calls a function on a device";
  let arguments = (ins StrAttr:$device, FlatSymbolRefAttr:$func,
                       Variadic<AnyType>:$args);
}

def TfDevice_ClusterFuncOp : TfDevice_OutlinedGroup<"cluster_func"> {
  let summary = "calls a function that is compiled as a whole";
  let arguments = (ins FlatSymbolRefAttr:$func, Variadic<AnyType>:$args);
}
