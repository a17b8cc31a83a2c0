// RUN: weir-opt -tf-mark-ops-for-outside-compilation -split-input-file -verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: @strings_and_unknown_ops
// CHECK: "tf.AsString"{{.*}}"auto0"
// CHECK-NEXT: "tf.Assert"
// CHECK-NOT: _xla_outside_compilation
// CHECK: "tf.Unknown"{{.*}}"auto1"
// CHECK-NOT: _xla_outside_compilation
// CHECK: return
func.func @strings_and_unknown_ops(%x: tensor<f32>, %b: tensor<i1>) {
  "tf_device.cluster"() ({
    %s = "tf.AsString"(%x) : (tensor<f32>) -> tensor<!tf_type.string>
    "tf.Assert"(%b, %s) {summarize = 3} : (tensor<i1>, tensor<!tf_type.string>) -> ()
    %u = "tf.Unknown"(%x) : (tensor<f32>) -> tensor<f32>
    %y = "tf.Sinh"(%u) : (tensor<f32>) -> tensor<f32>
    tf_device.return
  }) {allow_soft_placement = true} : () -> ()
  return
}

// CHECK-LABEL: @the_ops_on_a_variant_go_together
// CHECK: "tf.TensorListFromTensor"{{.*}}"auto"
// CHECK: "tf.TensorListLength"{{.*}}"auto"
func.func @the_ops_on_a_variant_go_together(%x: tensor<2xf32>, %shape: tensor<0xi32>) {
  "tf_device.cluster"() ({
    %l = "tf.TensorListFromTensor"(%x, %shape) : (tensor<2xf32>, tensor<0xi32>) -> tensor<!tf_type.variant<tensor<f32>>>
    "tf.Unknown"(%l) {_xla_outside_compilation = "0"} : (tensor<!tf_type.variant<tensor<f32>>>) -> ()
    %n = "tf.TensorListLength"(%l) : (tensor<!tf_type.variant<tensor<f32>>>) -> tensor<i32>
    tf_device.return
  }) : () -> ()
  return
}

// CHECK-LABEL: @a_mark_covers_what_is_inside
// CHECK: "tf.Unknown"() :
func.func @a_mark_covers_what_is_inside(%b: tensor<i1>) {
  "tf_device.cluster"() ({
    "tf.IfRegion"(%b) ({
      "tf.Unknown"() : () -> ()
      "tf.Yield"() : () -> ()
    }, {
      "tf.Yield"() : () -> ()
    }) {is_stateless = false, _xla_outside_compilation = "0"} : (tensor<i1>) -> ()
    tf_device.return
  }) {allow_soft_placement = true} : () -> ()
  return
}

// -----

func.func @without_soft_placement() {
  "tf_device.cluster"() ({
    // expected-error @+1 {{'tf.Unknown' op isn't compilable for TPU device}}
    "tf.Unknown"() : () -> ()
    tf_device.return
  }) : () -> ()
  return
}
