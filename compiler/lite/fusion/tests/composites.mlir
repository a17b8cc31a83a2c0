// RUN: weir-opt %s -tfl-prepare-composite-funcs-tf | FileCheck %s

!text = tensor<?x!tf_type.string>
!splits = tensor<?xi64>

// CHECK-LABEL: @tokenizer
// CHECK-NEXT: "tfl.custom"(%arg0) <{custom_code = "tftext:WhitespaceTokenizer", custom_option = ""}>
// CHECK-NEXT: return
func.func @tokenizer(%x: !text) -> (!text, !splits) attributes {tf._implements = #tf_type.func<@"tftext:WhitespaceTokenizer", {}>} {
  %0:2 = "tf.WhitespaceTokenizeWithOffsets"(%x) : (!text) -> (!text, !splits)
  return %0#0, %0#1 : !text, !splits
}

// CHECK-LABEL: @ngrams
// CHECK-NEXT: custom_code = "tftext:Ngrams", custom_option = "{{.*}}STRING_JOIN{{.*}}string_separator
func.func @ngrams(%x: !text) -> !text attributes {tf._implements = #tf_type.func<@"tftext:Ngrams", {axis = -1 : i64, reduction_type = "STRING_JOIN", string_separator = " ", width = 2 : i64}>} {
  return %x : !text
}

// CHECK-LABEL: @ngrams_without_options
// CHECK-NEXT: return %arg0
func.func @ngrams_without_options(%x: !text) -> !text attributes {tf._implements = #tf_type.func<@"tftext:Ngrams", {}>} {
  return %x : !text
}

// CHECK-LABEL: @projection
// CHECK-NEXT: custom_code = "tftext:custom:SgnnProjection", custom_option = "buckets{{.*}}hash_seed
func.func @projection(%x: !text, %rows: !splits) -> tensor<?x2xf32> attributes {tf._implements = #tf_type.func<@"tftext:custom:SgnnProjection", {buckets = 99 : i64, hash_seed = [-7, 12]}>} {
  %0 = "tf.Unknown"(%x, %rows) : (!text, !splits) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: @embedding
// CHECK-NEXT: "tfl.embedding_lookup"(%arg1, %arg0)
func.func @embedding(%table: tensor<9x2xf32>, %ids: tensor<?xi32>) -> tensor<?x2xf32> attributes {tf._implements = "embedding_matmul"} {
  %0 = "tf.Gather"(%table, %ids) : (tensor<9x2xf32>, tensor<?xi32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: @own_op
// CHECK-NEXT: custom_code = "Mine", custom_option = "gain
func.func @own_op(%x: tensor<f32>) -> tensor<f32> attributes {tf._implements = #tf_type.func<@Mine, {gain = 2.0 : f32, tfl_fusable_op = true}>} {
  return %x : tensor<f32>
}

!h = tensor<1x2xf32>

// CHECK-LABEL: @keras_lstm
// CHECK: %[[REVERSED:.*]] = "tfl.reverse_v2"(%arg0,
// CHECK: "tfl.unidirectional_sequence_lstm"(%[[REVERSED]], {{.*}}time_major = false
func.func @keras_lstm(%x: tensor<1x5x3xf32>, %h: !h, %c: !h, %w: tensor<3x8xf32>, %u: tensor<2x8xf32>, %b: tensor<8xf32>)
    -> (!h, tensor<1x5x2xf32>, !h, !h, tensor<f32>) attributes {tf.api_implements = "lstm_1", tf.go_backwards = true} {
  %0:5 = "tf.Unknown"() : () -> (!h, tensor<1x5x2xf32>, !h, !h, tensor<f32>)
  return %0#0, %0#1, %0#2, %0#3, %0#4 : !h, tensor<1x5x2xf32>, !h, !h, tensor<f32>
}
