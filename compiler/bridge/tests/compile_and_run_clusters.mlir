// RUN: weir-opt %s -split-input-file -tf-auto-clustering -tf-compile-and-run-clusters | FileCheck %s

// CHECK-LABEL: func @plain_cluster_has_no_fallback
// CHECK-NEXT: %[[P:.*]] = host.compile @cluster_0(%arg0)
// CHECK-NEXT: host.run %[[P]](%arg0) : (tensor<f32>) -> tensor<f32>
func.func @plain_cluster_has_no_fallback(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: func @loop_compiles_whole_or_else_runs_on_the_host
// CHECK-NEXT: host.compile @cluster_0(%arg0)
// CHECK-NEXT: host.run %{{.*}}(%arg0) else @cluster_0_on_host

// CHECK: func private @cluster_0(
// CHECK-NEXT: tf.Neg
// CHECK-NEXT: "tf.While"(%{{.*}}) <{body = @halve, cond = @is_large,

// CHECK: func private @cluster_0_on_host(
// CHECK-NEXT: host.compile
// CHECK-NEXT: host.run
// CHECK-NEXT: "tf.While"(%{{.*}}) <{body = @halve_on_host, cond = @is_large_on_host,

// CHECK: func private @halve_on_host(
// CHECK-NEXT: host.compile
func.func @loop_compiles_whole_or_else_runs_on_the_host(%x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  %1 = "tf.While"(%0) {cond = @is_large, body = @halve, is_stateless = true} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @is_large(%x: tensor<f32>) -> tensor<i1> {
  %one = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Greater"(%x, %one) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %0 : tensor<i1>
}
func.func private @halve(%x: tensor<f32>) -> tensor<f32> {
  %half = "tf.Const"() {value = dense<0.5> : tensor<f32>} : () -> tensor<f32>
  %0 = "tf.Mul"(%x, %half) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
