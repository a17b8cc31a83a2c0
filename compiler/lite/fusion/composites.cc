#include "compiler/lite/fusion/composites.h"

#include <algorithm>

#include "compiler/dialect/tf_type/attributes.h"
#include "compiler/lite/builder/custom_op.h"
#include "compiler/lite/builder/layers.h"
#include "compiler/lite/rewriting.h"
#include "compiler/transforms/rewriting/call_graph.h"

namespace weir::lite {
namespace {

using mlir::func::FuncOp;

constexpr llvm::StringLiteral kImplements = "tf._implements";
constexpr llvm::StringLiteral kApiImplements = "tf.api_implements";
constexpr llvm::StringLiteral kFusable = "tfl_fusable_op";

// A function, what it says of itself, and a builder at its end.
struct Composite : Builder {
  explicit Composite(FuncOp of) : Builder(of.front().getTerminator()), function(of) {
    const mlir::Attribute claim =
        of->hasAttr(kImplements) ? of->getAttr(kImplements) : of->getAttr(kApiImplements);
    if (auto text = llvm::dyn_cast<mlir::StringAttr>(claim)) name = text.getValue();
    if (auto instance = llvm::dyn_cast<tf_type::FuncAttr>(claim)) {
      name = instance.getName().getLeafReference().getValue();
      attributes = instance.getAttrs();
    }
  }

  Value In(unsigned index) { return function.getArgument(index); }

  void Expect(size_t least_inputs, size_t outputs) {
    Require(function.getNumArguments() >= least_inputs && function.getNumResults() == outputs,
            "it has the wrong number of inputs or outputs");
  }

  void ExpectText() {
    Require(function.getNumArguments() > 0 && DTypeOf(In(0)) == DType::kString,
            "it must take strings");
  }

  Values Custom(llvm::StringRef code, llvm::StringRef options) {
    return CustomOp(*this, code, function.getResultTypes(), function.getArguments(), options);
  }

  // The custom op of the composite's own name, with these of its attributes.
  Values CustomWith(std::initializer_list<llvm::StringRef> required) {
    mlir::NamedAttrList options;
    for (const llvm::StringRef option : required) {
      Require(attributes.get(option) != nullptr, "it lacks '", option.str(), "'");
      options.set(option, attributes.get(option));
    }
    return Custom(name, EncodeCustomOptions(options));
  }

  FuncOp function;
  llvm::StringRef name;
  mlir::NamedAttrList attributes;
};

// Its results are the tokens, and the row splits of each axis of the input.
Values WhitespaceTokenizer(Composite& c) {
  c.ExpectText();
  c.Expect(1, HasRank(c.In(0)) ? RankOf(c.In(0)) + 1 : c.function.getNumResults());
  return c.Custom(c.name, "");
}

Values Ngrams(Composite& c) {
  c.ExpectText();
  c.Expect(1, c.function.getNumArguments());
  return c.CustomWith({"width", "string_separator", "axis", "reduction_type"});
}

Values SkipGramProjection(Composite& c) {
  c.ExpectText();
  c.Expect(2, 1);
  return c.CustomWith({"hash_seed", "buckets"});
}

Values EmbeddingLookup(Composite& c) {
  c.Expect(2, 1);
  Require(RankOf(c.In(0)) >= 2 && RankOf(c.In(1)) == 1, "it must take a table and a vector");
  return c.Ops(Kind::kEmbeddingLookup, c.function.getResultTypes(), {c.AsInt32(c.In(1)), c.In(0)});
}

Values PaddedSuppression(Composite& c) {
  constexpr size_t kOperands = 5;
  c.Expect(kOperands, 2);
  Require(RankOf(c.In(0)) == 2, "the kernel takes no batch");
  return c.Ops(Kind::kNonMaxSuppressionV4, c.function.getResultTypes(),
               c.function.getArguments().take_front(kOperands));
}

Values DetectionPostProcess(Composite& c) {
  c.Expect(3, 4);
  return c.CustomWith({"max_detections", "max_classes_per_detection", "num_classes",
                       "nms_score_threshold", "nms_iou_threshold", "y_scale", "x_scale", "h_scale",
                       "w_scale", "use_regular_nms"});
}

Values DenseImageWarp(Composite& c) {
  c.Expect(2, 1);
  return c.Custom("DenseImageWarp", "");
}

// Its options are the bytes of LiteRT's parameters of a pool.
Values MaxUnpooling(Composite& c) {
  c.Expect(2, 1);
  const auto pair = [&](llvm::StringRef name, unsigned index) {
    auto list = llvm::dyn_cast_if_present<mlir::ArrayAttr>(c.attributes.get(name));
    Require(list && list.size() == 2 && llvm::isa<mlir::IntegerAttr>(list[index]), "it lacks '",
            name.str(), "'");
    return static_cast<int32_t>(llvm::cast<mlir::IntegerAttr>(list[index]).getInt());
  };
  auto padding = llvm::dyn_cast_if_present<mlir::StringAttr>(c.attributes.get("padding"));
  Require(padding && (padding == "SAME" || padding == "VALID"), "it lacks 'padding'");
  constexpr int kFields = 10;
  const int32_t fields[kFields] = {padding == "SAME" ? 1 : 2, pair("strides", 1),
                                   pair("strides", 0), pair("pool_size", 1), pair("pool_size", 0)};
  return c.Custom("MaxUnpooling2D", {reinterpret_cast<const char*>(fields), sizeof(fields)});
}

// Keras 2's takes (x, h, c, kernel, recurrent kernel, bias), and gives (last output, outputs, h, c,
// the kind of device). The kernel does not give c.
Values KerasLstm(Composite& c, bool cell_is_used) {
  constexpr size_t kInputs = 6;
  constexpr size_t kOutputs = 5;
  c.Expect(kInputs, kOutputs);
  Require(c.function.getNumArguments() == kInputs && !cell_is_used,
          "it has a mask, or its cell is used");
  const auto flag = [&](llvm::StringRef name) {
    auto value = c.function->getAttrOfType<mlir::BoolAttr>(name);
    return value && value.getValue();
  };
  const int64_t time = flag("tf.time_major") ? 0 : 1;
  const Value sequence = flag("tf.go_backwards") ? c.Reverse(c.In(0), time) : c.In(0);
  const Value outputs =
      RunLstm(c, {sequence, time == 0, c.In(1), c.In(2), c.In(3), c.In(4), c.In(kInputs - 1)});
  const Value last =
      c.Gather(outputs, c.Int(c.Combine(Kind::kSub, c.SizesOf(outputs)[time], 1)), time);

  // Without `return_sequences`, the outputs are only the last.
  const Value declared = c.function.front().back().getOperand(1);
  Sizes one_step = c.SizesOf(outputs);
  one_step[time] = 1;
  const bool keeps_one = HasRank(declared) && RankOf(declared) == 3 && ShapeOf(declared)[time] == 1;
  return {last, keeps_one ? c.Reshape(last, one_step) : outputs, last, c.In(2),
          c.Scalar(DType::kFloat32, 0)};
}

constexpr std::pair<llvm::StringRef, Values (*)(Composite&)> kComposites[] = {
    {"addons:DenseImageWarp", DenseImageWarp},
    {"addons:MaxUnpooling2D", MaxUnpooling},
    {"embedding_matmul", EmbeddingLookup},
    {"non_max_suppression_padded_v2", PaddedSuppression},
    {"TFLite_Detection_PostProcess", DetectionPostProcess},
    {"tftext:custom:SgnnProjection", SkipGramProjection},
    {"tftext:Ngrams", Ngrams},
    {"tftext:WhitespaceTokenizer", WhitespaceTokenizer},
};

Values Fuse(Composite& c, bool cell_is_used) {
  for (const auto& [name, fuse] : kComposites) {
    if (name == c.name) return fuse(c);
  }
  if (c.name.starts_with("lstm_")) return KerasLstm(c, cell_is_used);

  // Any function may ask to be a custom op.
  auto fusable = llvm::dyn_cast_if_present<mlir::BoolAttr>(c.attributes.erase(kFusable));
  Require(fusable && fusable.getValue(), "there is no such fused op");
  return c.Custom(c.name, EncodeCustomOptions(c.attributes));
}

bool IsComposite(FuncOp function) {
  return function.getBody().hasOneBlock() &&
         (function->hasAttr(kImplements) || function->hasAttr(kApiImplements));
}

void FuseInModule(mlir::ModuleOp module) {
  constexpr unsigned kCellResult = 3;
  const mlir::SymbolTable symbols(module);
  llvm::DenseSet<Operation*> cell_is_used;
  for (Operation* op : OpsIn(module)) {
    if (op->getNumResults() <= kCellResult || op->getResult(kCellResult).use_empty()) continue;
    for (const FuncOp callee : CalleesOf(op, symbols)) cell_is_used.insert(callee);
  }

  for (FuncOp function : llvm::make_filter_range(module.getOps<FuncOp>(), IsComposite)) {
    mlir::Block& body = function.front();
    const llvm::SmallVector<Operation*> old(llvm::make_pointer_range(body.without_terminator()));
    Composite composite(function);
    const Result<Values> results =
        Capture([&] { return Fuse(composite, cell_is_used.contains(function)); });
    if (!results.ok()) continue;
    body.back().setOperands(*results);
    for (Operation* op : llvm::reverse(old)) op->erase();
  }
  EraseUnusedOps(module);
  RetypeFunctions(module);
}

}  // namespace

bool HasComposites(mlir::ModuleOp module) {
  return llvm::any_of(module.getOps<FuncOp>(), IsComposite);
}

std::unique_ptr<mlir::Pass> CreateFuseCompositesPass() {
  return MakeLitePass(
      {"tfl-prepare-composite-funcs-tf", "Replace functions that implement a fused op with it"},
      FuseInModule);
}

}  // namespace weir::lite
