// The types and attributes of the `tf_type` dialect. Their textual forms are
// in dialect.cc.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"

def TfType_Dialect : Dialect {
  let name = "tf_type";
  let cppNamespace = "::weir::tf_type";
}

class TfType_Type<string name, string spelling>
    : TypeDef<TfType_Dialect, name> {
  let typeName = "tf_type." # spelling;
}

def TfType_String : TfType_Type<"String", "string"> {
  let summary = "a byte string of any length";
}

def TfType_Quantized : TfType_Type<"Quantized", "quantized"> {
  let summary = "`qint8` and its like: an integer whose range travels apart";
  let parameters = (ins "unsigned":$width, "bool":$isSigned);
}

class TfType_Handle<string name, string spelling>
    : TfType_Type<name, spelling> {
  let parameters = (ins ArrayRefParameter<"::mlir::TensorType">:$subtypes);
  let builders = [
    TypeBuilder<(ins), [{
      return Base::get($_ctxt, ::llvm::ArrayRef<::mlir::TensorType>());
    }]>
  ];
}

def TfType_Resource : TfType_Handle<"Resource", "resource"> {
  let summary = "a handle to mutable state, with what it holds if that is known";
}

def TfType_Variant : TfType_Handle<"Variant", "variant"> {
  let summary = "an opaque value such as a list, with its items' type if known";
}

def TfType_Ref : TfType_Type<"Ref", "ref"> {
  let summary = "`f32ref` and its like: an element of a TensorFlow 1 variable";
  let parameters = (ins "::mlir::Type":$valueType);
  let builders = [
    TypeBuilderWithInferredContext<(ins "::mlir::Type":$valueType), [{
      return Base::get(valueType.getContext(), valueType);
    }]>
  ];
  let skipDefaultBuilders = 1;
}

class TfType_Attr<string name, string spelling, list<Trait> traits = []>
    : AttrDef<TfType_Dialect, name, traits> {
  let attrName = "tf_type." # spelling;
}

def TfType_ShapeAttr : TfType_Attr<"Shape", "shape"> {
  let summary = "a shape; an unknown dimension is `ShapedType::kDynamic`";
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, "bool":$ranked);
  let builders = [
    AttrBuilder<(ins "::llvm::ArrayRef<int64_t>":$shape), [{
      return Base::get($_ctxt, shape, true);
    }]>,
    AttrBuilderWithInferredContext<(ins "::mlir::ShapedType":$type), [{
      if (!type.hasRank()) return getUnranked(type.getContext());
      return Base::get(type.getContext(), type.getShape(), true);
    }]>
  ];
  let skipDefaultBuilders = 1;
  let extraClassDeclaration = [{
    static ShapeAttr getUnranked(::mlir::MLIRContext* context);
    bool hasRank() const { return getRanked(); }

    // The tensor type of this shape.
    ::mlir::TensorType withElementType(::mlir::Type element) const;
  }];
  let extraClassDefinition = [{
    ShapeAttr ShapeAttr::getUnranked(::mlir::MLIRContext* context) {
      return Base::get(context, ::llvm::ArrayRef<int64_t>(), false);
    }

    ::mlir::TensorType ShapeAttr::withElementType(::mlir::Type element) const {
      if (!hasRank()) return ::mlir::UnrankedTensorType::get(element);
      return ::mlir::RankedTensorType::get(getShape(), element);
    }
  }];
}

def TfType_FuncAttr : TfType_Attr<"Func", "func"> {
  let summary = "a function, with the attributes that instantiate it";
  let parameters = (ins "::mlir::SymbolRefAttr":$name,
                        "::mlir::DictionaryAttr":$attrs);
}

def TfType_PlaceholderAttr : TfType_Attr<"Placeholder", "placeholder"> {
  let summary = "stands for an attribute of the enclosing function";
  let parameters = (ins StringRefParameter<>:$value);
}

def TfType_TensorProtoAttr
    : TfType_Attr<"TensorProto", "tensor_proto", [ElementsAttrInterface]> {
  let summary = "a constant that no builtin attribute can hold";
  let description = [{
    The value is `tftensor$` followed by a TensorProto in text format.
  }];
  let parameters = (ins AttributeSelfTypeParameter<"", "::mlir::ShapedType">:$type,
                        StringRefParameter<>:$value);
}
