// RUN: weir-opt -split-input-file -verify-diagnostics %s

// expected-error @+1 {{unknown tf_type type: f32}}
func.func private @builtin_types_appear_only_as_references(!tf_type.f32)

// -----

// expected-error @+1 {{invalid kind of type specified}}
func.func private @handles_hold_tensors(!tf_type.resource<f32>)

// -----

// expected-error @+1 {{expected a hexadecimal string and a tensor type}}
func.func private @proto() attributes {tf.a = #tf_type<tensor_proto : "text"> : tensor<i32>}
