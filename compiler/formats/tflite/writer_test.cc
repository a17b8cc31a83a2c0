#include "compiler/formats/tflite/writer.h"

#include <string>

#include "compiler/dialect/tfl/dialect.h"
#include "compiler/formats/tflite/schema_generated.h"
#include "gtest/gtest.h"
#include "mlir/Parser/Parser.h"

namespace weir::tflite {
namespace {

constexpr char kModel[] = R"(
  !q = !quant.uniform<i8:f32, 0.5:-3>
  func.func @main(%x: tensor<?x2xf32> {tfl.name = "x"}) -> (tensor<?x2x!q> {tfl.name = "y"})
      attributes {tfl.signature = "serve"} {
    %a = "tfl.pseudo_const"() <{value = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %b = "tfl.pseudo_const"() <{value = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %0 = tfl.add(%x, %a) : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
    %1 = tfl.add(%0, %b) : (tensor<?x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
    %2 = tfl.quantize(%1) : (tensor<?x2xf32>) -> tensor<?x2x!q>
    %3 = tfl.add %2, %2 : tensor<?x2x!q>
    return %3 : tensor<?x2x!q>
  })";

std::string Write(int64_t max_inline_bytes = kMaxInlineBytes) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.loadDialect<tfl::TflDialect>();
  const auto module = mlir::parseSourceString<mlir::ModuleOp>(kModel, &context);
  return WriteModel(*module, max_inline_bytes).value();
}

TEST(Writer, GivesEachUseOfAnOpTheVersionThatItNeeds) {
  const std::string file = Write();
  const auto& codes = *schema::GetModel(file.data())->operator_codes();
  ASSERT_EQ(codes.size(), 3);
  EXPECT_EQ(codes[0]->builtin_code(), codes[2]->builtin_code());
  EXPECT_EQ(codes[0]->version(), 1);
  EXPECT_EQ(codes[2]->version(), 2);
}

TEST(Writer, DescribesTheTensorsOfASignature) {
  const std::string file = Write();
  const schema::Model& model = *schema::GetModel(file.data());
  const schema::Signature& signature = *model.signatures()->Get(0);
  EXPECT_EQ(signature.key()->str(), "serve");
  const schema::Tensor& y =
      *model.subgraphs()->Get(0)->tensors()->Get(signature.outputs()->Get(0)->tensor_index());
  EXPECT_EQ(y.name()->str(), "y");
  EXPECT_EQ(y.shape()->Get(0), 1);
  EXPECT_EQ(y.shape_signature()->Get(0), -1);
  EXPECT_EQ(y.quantization()->scale()->Get(0), 0.5);
  EXPECT_EQ(y.quantization()->zero_point()->Get(0), -3);
}

TEST(Writer, StoresEqualConstantsOnceAndLargeOnesAfterTheFlatBuffer) {
  const std::string file = Write(/*max_inline_bytes=*/0);
  const auto& buffers = *schema::GetModel(file.data())->buffers();
  ASSERT_EQ(buffers.size(), 2);
  constexpr float kValues[] = {1, 2};
  ASSERT_EQ(buffers[1]->size(), sizeof(kValues));
  EXPECT_EQ(file.substr(buffers[1]->offset()),
            std::string(reinterpret_cast<const char*>(kValues), sizeof(kValues)));
}

}  // namespace
}  // namespace weir::tflite
