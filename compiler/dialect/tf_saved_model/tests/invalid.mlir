// RUN: weir-opt -split-input-file -verify-diagnostics %s

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{non-exported function should be private}}
  func.func @f() {
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  // expected-error @+1 {{argument #0 needs an index path or a bound input}}
  func.func @f(%x: tensor<f32>) attributes {tf_saved_model.exported_names = ["f"]} {
    return
  }
}

// -----

module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  // expected-error @+1 {{bound input with type 'tensor<f32>' expected to have type}}
  func.func @f(%v: tensor<f32> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["f"]} {
    return
  }
}

// -----

// expected-error @+1 {{an immutable global tensor should have a static shape}}
"tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<?xf32>, value = dense<1.0> : tensor<2xf32>} : () -> ()
