// RUN: weir-opt %s | weir-opt | FileCheck %s

// CHECK: @elements(tensor<!tf_type.string>, tensor<2x!tf_type.qint8>, tensor<*x!tf_type.quint16>)
func.func private @elements(tensor<!tf_type.string>, tensor<2x!tf_type.qint8>, tensor<*x!tf_type.quint16>)

// CHECK: @references(!tf_type.f32ref, !tf_type.uint8ref, !tf_type.stringref, !tf_type.resourceref)
func.func private @references(!tf_type.f32ref, !tf_type.uint8ref, !tf_type.stringref, !tf_type.resourceref)

// CHECK: @handles(!tf_type.resource, !tf_type.variant<tensor<?xf32>, tensor<!tf_type.string>>)
func.func private @handles(!tf_type.resource, !tf_type.variant<tensor<?xf32>, tensor<!tf_type.string>>)

// CHECK: tf.a = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0>, #tf_type.shape<?x0x3>]
// CHECK-SAME: tf.b = [#tf_type.func<@f, {T = f32}>, #tf_type.func<"", {}>, #tf_type.placeholder<"T">]
// CHECK-SAME: tf.c = #tf_type<tensor_proto : "0x7466"> : tensor<2x!tf_type.qint8>
func.func private @attributes() attributes {
  tf.a = [#tf_type.shape<>, #tf_type.shape<*>, #tf_type.shape<0>, #tf_type.shape<?x0x3>],
  tf.b = [#tf_type.func<@f, {T = f32}>, #tf_type.func<"", {}>, #tf_type.placeholder<"T">],
  tf.c = #tf_type<tensor_proto : "0x7466"> : tensor<2x!tf_type.qint8>
}
