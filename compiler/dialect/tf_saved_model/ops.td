// The `tf_saved_model` dialect.

include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"

def TfSavedModel_Dialect : Dialect {
  let name = "tf_saved_model";
  let cppNamespace = "::weir::tf_saved_model";
  let summary = "what a SavedModel holds besides its functions";
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
}

class TfSavedModel_Op<string mnemonic, list<Trait> traits = []>
    : Op<TfSavedModel_Dialect, mnemonic,
         traits # [HasParent<"::mlir::ModuleOp">]>;

def TfSavedModel_GlobalTensorOp : TfSavedModel_Op<"global_tensor"> {
  let summary = "a variable, which functions take through bound inputs";
  let description = [{
    `type` covers every value that the variable may ever hold.
  }];
  let arguments = (ins StrAttr:$sym_name, OptionalAttr<ElementsAttr>:$value,
                       TypeAttr:$type, UnitAttr:$is_mutable);
  let hasVerifier = 1;
}

def TfSavedModel_AssetOp : TfSavedModel_Op<"asset", [Symbol]> {
  let summary = "a file of the model, whose path functions take through bound inputs";
  let arguments = (ins StrAttr:$sym_name, StrAttr:$filename);
}

def TfSavedModel_SessionInitializerOp
    : TfSavedModel_Op<"session_initializer",
                      [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "the functions that run once, in order, before any other";
  let arguments = (ins SymbolRefArrayAttr:$initializers);
}
