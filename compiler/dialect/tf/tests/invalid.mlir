// RUN: weir-opt -split-input-file -verify-diagnostics %s

func.func @dtypes_differ(%x: tensor<f32>, %y: tensor<i32>) {
  // expected-error @+1 {{node (AddV2): }}
  %z = "tf.AddV2"(%x, %y) : (tensor<f32>, tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @attribute_of_the_wrong_kind(%x: tensor<2x2xf32>) {
  // expected-error @+1 {{attribute 'transpose_a' has a value of the wrong kind}}
  %y = "tf.MatMul"(%x, %x) {transpose_a = "yes"} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @constant_of_another_type() {
  // expected-error @+1 {{has a value of type 'tensor<2xi32>'}}
  %x = "tf.Const"() {value = dense<0> : tensor<2xi32>} : () -> tensor<3xi32>
  return
}

// -----

func.func @missing_function() {
  // expected-error @+1 {{refers to an undefined function: @nowhere}}
  "tf.PartitionedCall"() {f = @nowhere} : () -> ()
  return
}

// -----

func.func private @branch(tensor<3xf32>)

func.func @branch_of_another_type(%p: tensor<i1>, %x: tensor<2xf32>) {
  // expected-error @+1 {{at index 0 of the arguments of @branch is incompatible}}
  "tf.If"(%p, %x) {then_branch = @branch, else_branch = @branch, is_stateless = true} : (tensor<i1>, tensor<2xf32>) -> ()
  return
}

// -----

func.func @body_loses_a_variable(%p: tensor<i1>) {
  // expected-error @+1 {{expects 1 body results, but there are 0}}
  %r = "tf.WhileRegion"(%p) ({
  ^bb0(%a: tensor<i1>):
    "tf.Yield"(%a) : (tensor<i1>) -> ()
  }, {
  ^bb0(%a: tensor<i1>):
    "tf.Yield"() : () -> ()
  }) {is_stateless = true} : (tensor<i1>) -> tensor<i1>
  return
}
