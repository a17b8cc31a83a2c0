// RUN: weir-opt -tf-guarantee-all-funcs-one-use -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// DIFFERS: TensorFlow leaves a function shared that one attribute names twice.
// CHECK-LABEL: @copies_reach_all_the_way_down
// CHECK: branches = [@middle, @middle_1]
// CHECK: func private @middle()
// CHECK-NEXT: call @leaf()
// CHECK: func private @middle_1()
// CHECK-NEXT: call @leaf_1()
// CHECK: func private @leaf_1()
func.func @copies_reach_all_the_way_down(%i: tensor<i32>) {
  "tf.Case"(%i) {branches = [@middle, @middle], is_stateless = true} : (tensor<i32>) -> ()
  return
}
func.func private @middle() {
  func.call @leaf() : () -> ()
  return
}
func.func private @leaf() {
  return
}

// -----

// expected-error @+1 {{A recursive call graph cannot be transformed to one use for all functions}}
func.func @forever() {
  func.call @forever() : () -> ()
  return
}
