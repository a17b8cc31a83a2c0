// Random tensors, from a seed in the attributes, a seed input, or a key and a counter.

#include <string>

#include "compiler/ops/op_table.h"
#include "compiler/ops/shape_inference.h"
#include "runtime/kernels/random/sampling.h"

namespace weir::ops {
namespace {

constexpr char kSeedAttributes[] = "seed: int = 0, seed2: int = 0";
constexpr char kSeedInput[] = "seed: Tseed";
constexpr char kSeedType[] = "Tseed: integer = int64";
constexpr char kKeyInputs[] = "key: uint64, counter: uint64, alg: int32";
constexpr char kBounds[] = "minval: dtype, maxval: dtype";

OpDef& AddSampler(OpTable& table, const std::string& name, KernelSymbol kernel) {
  return table.Add(name).Shape(ShapeFromInput(0)).Kernel(kernel);
}

OpDef& AddStateful(OpTable& table, const char* name, KernelSymbol kernel) {
  return AddSampler(table, name, kernel)
      .In("shape: T")
      .Attr("T: index")
      .Attr(kSeedAttributes)
      .Stateful();
}

// Adds the op that takes a seed, and its V2 that takes a key and a counter.
void AddStateless(OpTable& table, const std::string& name, KernelSymbol kernel, const char* dtype,
                  bool has_bounds = false) {
  OpDef& seeded = AddSampler(table, name, kernel)
                      .In("shape: T")
                      .In(kSeedInput)
                      .Attr("T: index = int32")
                      .Attr(kSeedType);
  OpDef& keyed = AddSampler(table, name + "V2", kernel)
                     .In("shape: Tshape")
                     .In(kKeyInputs)
                     .Attr("Tshape: index = int32");
  for (OpDef* def : {&seeded, &keyed}) {
    def->Out("output: dtype").Attr(dtype);
    if (has_bounds) def->In(kBounds);
  }
}

OpDef& AddMultinomial(OpTable& table, const char* name) {
  return table.Add(name)
      .In("logits: T, num_samples: int32")
      .Out("output: output_dtype")
      .Attr("T: floating, output_dtype: index = int64")
      .Shape([](ShapeInference& op) {
        op.SetOutput(0, {op.Input(0).dim(0), op.InputInt(1).value_or(kUnknown)});
      })
      .Kernel(WEIR_KERNEL(MakeMultinomial));
}

OpDef& AddShuffle(OpTable& table, const char* name) {
  return table.Add(name)
      .In("value: T")
      .Out("output: T")
      .Attr("T: type")
      .Shape(SameAsInput)
      .Kernel(WEIR_KERNEL(MakeRandomShuffle));
}

OpDef& AddKeyAndCounter(OpTable& table, const char* name) {
  return table.Add(name)
      .In(kSeedInput)
      .Out("key: uint64, counter: uint64")
      .Attr(kSeedType)
      .Kernel(WEIR_KERNEL(MakeKeyAndCounter));
}

}  // namespace

void RegisterRandomOps(OpTable& table) {
  constexpr char kFloats[] = "dtype: floating = float";
  AddStateful(table, "RandomUniform", WEIR_KERNEL(MakeRandomUniform))
      .Out("output: dtype")
      .Attr(kFloats);
  AddStateful(table, "RandomStandardNormal", WEIR_KERNEL(MakeRandomNormal))
      .Out("output: dtype")
      .Attr(kFloats);
  AddStateful(table, "TruncatedNormal", WEIR_KERNEL(MakeTruncatedNormal))
      .Out("output: dtype")
      .Attr(kFloats);
  AddStateful(table, "RandomUniformInt", WEIR_KERNEL(MakeRandomUniformInt))
      .In("minval: Tout, maxval: Tout")
      .Out("output: Tout")
      .Attr("Tout: index");

  AddStateless(table, "StatelessRandomUniform", WEIR_KERNEL(MakeRandomUniform), kFloats);
  AddStateless(table, "StatelessRandomNormal", WEIR_KERNEL(MakeRandomNormal), kFloats);
  AddStateless(table, "StatelessTruncatedNormal", WEIR_KERNEL(MakeTruncatedNormal), kFloats);
  AddStateless(table, "StatelessRandomUniformInt", WEIR_KERNEL(MakeRandomUniformInt),
               "dtype: {index, uint32, uint64}", /*has_bounds=*/true);
  AddStateless(table, "StatelessRandomUniformFullInt", WEIR_KERNEL(MakeRandomUniformFullInt),
               "dtype: {index, uint32, uint64} = uint64");

  AddMultinomial(table, "Multinomial").Attr(kSeedAttributes).Stateful();
  AddMultinomial(table, "StatelessMultinomial").In(kSeedInput).Attr(kSeedType);
  AddShuffle(table, "RandomShuffle").Attr(kSeedAttributes).Stateful();
  AddShuffle(table, "StatelessShuffle").In(kKeyInputs);

  AddKeyAndCounter(table, "StatelessRandomGetKeyCounter");
  AddKeyAndCounter(table, "StatelessRandomGetKeyCounterAlg").Out("alg: int32");
  table.Add("StatelessRandomGetAlg")
      .Out("alg: int32")
      .Shape(ScalarOutputs)
      .Kernel(WEIR_KERNEL(MakeKeyAndCounter));
}

}  // namespace weir::ops
