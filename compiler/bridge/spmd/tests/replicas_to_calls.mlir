// RUN: weir-opt %s --tf-replicas-to-calls | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK-NEXT: %[[A:.*]] = "tf.Neg"(%arg0)
// CHECK-NEXT: %[[B:.*]] = "tf.Neg"(%arg1)
// CHECK-NEXT: %[[R:.*]]:2 = "tf._ReplicatedCall"(%[[A]], %arg2, %[[B]], %arg2)
// CHECK-SAME: function = @step, num_partitions = 2 : i64, num_replicas = 2 : i64
// CHECK-NEXT: return %[[R]]#0, %[[R]]#1
func.func @main(%a: tensor<4xf32>, %b: tensor<4xf32>, %w: tensor<4xf32>)
    -> (tensor<4xf32>, tensor<4xf32>) {
  %0:2 = tf_device.replicate([%a, %b] as %x: tensor<4xf32>, %w as %y: tensor<4xf32>) {n = 2 : i32} {
    %1 = "tf.Neg"(%x) : (tensor<4xf32>) -> tensor<4xf32>
    %2 = "tf_device.cluster_func"(%1, %y) <{func = @step}> {num_cores_per_replica = 2 : i64}
        : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    tf_device.return %2 : tensor<4xf32>
  }
  return %0#0, %0#1 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @step
// CHECK-NEXT: "tf.XlaSharding"(%arg1)
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddV2"
// CHECK-NEXT: "tf.XlaSharding"(%[[SUM]])
func.func private @step(%x: tensor<4xf32>, %y: tensor<4xf32> {mhlo.sharding = "{devices=[2]0,1}"})
    -> tensor<4xf32> {
  %0 = "tf.AddV2"(%x, %y) {_XlaSharding = "{devices=[2]1,0}"}
      : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
