// RUN: weir-opt -tf-executor-functionalize-control-flow -split-input-file -verify-diagnostics %s \
// RUN:   | FileCheck %s

// CHECK-LABEL: @condition
// CHECK: %[[R:.*]]:2 = "tf.If"(%arg1, %arg0) <{else_branch = @if_else, is_stateless = false, then_branch = @if_then}>
// CHECK: return %[[R]]#0, %[[R]]#1
// CHECK: func private @if_then(%[[X:.*]]: tensor<f32>)
// CHECK-NEXT: %[[ONE:.*]] = "tf.Const"() <{value = dense<1>
// CHECK-NEXT: "tf.First"
// CHECK-NEXT: %[[Y:.*]] = "tf.Second"(%[[X]])
// CHECK-NEXT: return %[[Y]], %[[ONE]]
// CHECK: func private @if_else(%[[X:.*]]: tensor<f32>)
// CHECK-NEXT: %[[ZERO:.*]] = "tf.Const"() <{value = dense<0>
// CHECK-NEXT: return %[[X]], %[[ZERO]]
func.func @condition(%x: tensor<f32>, %p: tensor<i1>) -> (tensor<f32>, tensor<i32>) {
  %r:2 = tf_executor.graph {
    %pivot:3 = tf_executor.Switch %p, %p : tensor<i1>
    %t, %on_true = tf_executor.island wraps "tf.Identity"(%pivot#1) : (tensor<i1>) -> tensor<i1>
    %first = tf_executor.island(%on_true) wraps "tf.First"() : () -> ()
    %id, %c0 = tf_executor.island wraps "tf.Identity"(%p) : (tensor<i1>) -> tensor<i1>
    %s:3 = tf_executor.Switch %x, %id : tensor<f32>
    %y, %c1 = tf_executor.island(%first) wraps "tf.Second"(%s#1) : (tensor<f32>) -> tensor<f32>
    %m:3 = tf_executor.Merge %s#0, %y : tensor<f32>
    tf_executor.fetch %m#0, %m#1 : tensor<f32>, tensor<i32>
  }
  return %r#0, %r#1 : tensor<f32>, tensor<i32>
}

// -----

// CHECK-LABEL: @multiway
// CHECK: "tf.Case"(%arg1, %arg0) <{branches = [@case_branch0, @case_branch1, @case_branch2], is_stateless = false}>
// CHECK: @case_branch1
// CHECK-NEXT: "tf.Middle"
func.func @multiway(%x: tensor<f32>, %i: tensor<i32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %s:4 = tf_executor._SwitchN %x, %i of 3 : tensor<f32>
    %y, %c = tf_executor.island wraps "tf.Middle"(%s#1) : (tensor<f32>) -> tensor<f32>
    %m:3 = tf_executor.Merge %y, %s#2, %s#0
        : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>, !tf_executor.control)
    tf_executor.fetch %m#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: @branch_that_contradicts_its_parent_is_dropped
// CHECK-NOT: tf.Never
// CHECK: "tf.If"
// CHECK-NOT: "tf.If"
// CHECK-NOT: tf.Never
func.func @branch_that_contradicts_its_parent_is_dropped(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %outer:3 = tf_executor.Switch %x, %p : tensor<f32>
    %q:3 = tf_executor.Switch %p, %p : tensor<i1>
    %inner:3 = tf_executor.Switch %outer#1, %q#1 : tensor<f32>
    %a, %c0 = tf_executor.island wraps "tf.Never"(%inner#0) : (tensor<f32>) -> tensor<f32>
    %b, %c1 = tf_executor.island wraps "tf.Always"(%inner#1) : (tensor<f32>) -> tensor<f32>
    %m:3 = tf_executor.Merge %a, %b : tensor<f32>
    %n:3 = tf_executor.Merge %outer#0, %m#0 : tensor<f32>
    tf_executor.fetch %n#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

// As in a gradient: the second condition needs the first one's result and a value from inside it.
// CHECK-LABEL: @value_crosses_between_conditions
// CHECK: %[[FIRST:.*]]:2 = "tf.If"(%arg1, %arg0)
// CHECK: %[[LOSS:.*]] = "tf.Loss"(%[[FIRST]]#0)
// CHECK: "tf.If"(%arg1, %[[LOSS]], %[[FIRST]]#1)
// CHECK-COUNT-1: "tf.Forward"
// CHECK-NOT: "tf.Forward"
func.func @value_crosses_between_conditions(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    %y, %c0 = tf_executor.island wraps "tf.Forward"(%s#1) : (tensor<f32>) -> tensor<f32>
    %m:3 = tf_executor.Merge %s#0, %y : tensor<f32>
    %loss, %c1 = tf_executor.island wraps "tf.Loss"(%m#0) : (tensor<f32>) -> tensor<f32>
    %t:3 = tf_executor.Switch %loss, %p : tensor<f32>
    %g, %c2 = tf_executor.island wraps "tf.Backward"(%t#1, %y) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %n:3 = tf_executor.Merge %t#0, %g : tensor<f32>
    tf_executor.fetch %n#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: @fetching_a_dead_tensor_fails_the_run
// CHECK: "tf.If"(%arg1)
// CHECK: return %arg0
// CHECK: @if_else
// CHECK: dense<false>
// CHECK: "tf.Assert"
func.func @fetching_a_dead_tensor_fails_the_run(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    tf_executor.fetch %s#1 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: @reference_is_read_inside_the_branch
// CHECK: @if_then(%[[V:.*]]: tensor<!tf_type.f32ref>)
// CHECK-NEXT: "tf.Change"(%[[V]])
// CHECK-NEXT: "tf.Identity"(%[[V]])
func.func @reference_is_read_inside_the_branch(%v: tensor<!tf_type.f32ref>, %p: tensor<i1>) -> tensor<f32> {
  %r = tf_executor.graph {
    %s:3 = tf_executor.Switch %v, %p : tensor<!tf_type.f32ref>
    %change = tf_executor.island wraps "tf.Change"(%s#1) : (tensor<!tf_type.f32ref>) -> ()
    %a, %c0 = tf_executor.island(%change) wraps "tf.Identity"(%s#1) : (tensor<!tf_type.f32ref>) -> tensor<f32>
    %b, %c1 = tf_executor.island wraps "tf.Identity"(%s#0) : (tensor<!tf_type.f32ref>) -> tensor<f32>
    %m:3 = tf_executor.Merge %a, %b : tensor<f32>
    tf_executor.fetch %m#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: @loop
// CHECK: %[[R:.*]]:2 = "tf.While"(%arg0, %arg1) <{body = @while_body, cond = @while_cond, is_stateless = false, parallel_iterations = 10 : i64, shape_invariant}>
// CHECK-NEXT: return %[[R]]#0
// CHECK: @while_cond(%[[X:.*]]: tensor<f32>, %[[LIMIT:.*]]: tensor<f32>)
// CHECK-NEXT: %[[SHARED:.*]] = "tf.Snapshot"(%[[X]])
// CHECK-NEXT: %[[GO:.*]] = "tf.Below"(%[[SHARED]], %[[LIMIT]])
// CHECK-NEXT: return %[[GO]]
// CHECK: @while_body(%[[X:.*]]: tensor<f32>, %[[LIMIT:.*]]: tensor<f32>)
// CHECK-DAG: %[[STEP:.*]] = "tf.Const"() <{value = dense<2.0
// CHECK-DAG: %[[SHARED:.*]] = "tf.Snapshot"(%[[X]])
// CHECK: %[[NEXT:.*]] = "tf.Step"(%[[X]], %[[SHARED]], %[[STEP]])
// CHECK-NEXT: return %[[NEXT]], %[[LIMIT]]
func.func @loop(%x: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    %two, %c = tf_executor.island wraps "tf.Const"() {value = dense<2.0> : tensor<f32>} : () -> tensor<f32>
    %back:3 = tf_executor.NextIteration.Source : tensor<f32>
    %in:2 = tf_executor.Enter %x frame "f" : tensor<f32>
    %bound:2 = tf_executor.Enter %limit frame "f" constant : tensor<f32>
    %step:2 = tf_executor.Enter %two frame "f" constant : tensor<f32>
    %m:3 = tf_executor.Merge %in#0, %back#0 : tensor<f32>
    %shared, %c0 = tf_executor.island wraps "tf.Snapshot"(%m#0) : (tensor<f32>) -> tensor<f32>
    %go, %c1 = tf_executor.island(%m#2) wraps "tf.Below"(%shared, %bound#0) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %cond:2 = tf_executor.LoopCond %go : tensor<i1>
    %s:3 = tf_executor.Switch %m#0, %cond#0 : tensor<f32>
    %out:2 = tf_executor.Exit %s#0 : tensor<f32>
    %next, %c2 = tf_executor.island(%c1) wraps "tf.Step"(%s#1, %shared, %step#0)
        : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_executor.NextIteration.Sink[%back#1] %next : tensor<f32>
    tf_executor.fetch %out#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

// CHECK-LABEL: @loop_in_loop_in_condition
// CHECK: "tf.If"
// CHECK: func private @[[INNER:while_body]](
// CHECK-NEXT: "tf.Innermost"
// CHECK: func private @[[OUTER:while_body_1]](
// CHECK-NEXT: "tf.While"{{.*}}body = @[[INNER]],
// CHECK: @if_then
// CHECK-NEXT: "tf.While"{{.*}}body = @[[OUTER]],
func.func @loop_in_loop_in_condition(%x: tensor<i1>, %p: tensor<i1>) -> tensor<i1> {
  %r = tf_executor.graph {
    %a_back:3 = tf_executor.NextIteration.Source : tensor<i1>
    %b_back:3 = tf_executor.NextIteration.Source : tensor<i1>
    %s:3 = tf_executor.Switch %x, %p : tensor<i1>
    %a_in:2 = tf_executor.Enter %s#1 frame "a" : tensor<i1>
    %a:3 = tf_executor.Merge %a_in#0, %a_back#0 : tensor<i1>
    %a_cond:2 = tf_executor.LoopCond %a#0 : tensor<i1>
    %a_s:3 = tf_executor.Switch %a#0, %a_cond#0 : tensor<i1>
    %b_in:2 = tf_executor.Enter %a_s#1 frame "b" : tensor<i1>
    %b:3 = tf_executor.Merge %b_in#0, %b_back#0 : tensor<i1>
    %b_cond:2 = tf_executor.LoopCond %b#0 : tensor<i1>
    %b_s:3 = tf_executor.Switch %b#0, %b_cond#0 : tensor<i1>
    %next, %c = tf_executor.island wraps "tf.Innermost"(%b_s#1) : (tensor<i1>) -> tensor<i1>
    tf_executor.NextIteration.Sink[%b_back#1] %next : tensor<i1>
    %b_out:2 = tf_executor.Exit %b_s#0 : tensor<i1>
    tf_executor.NextIteration.Sink[%a_back#1] %b_out#0 : tensor<i1>
    %a_out:2 = tf_executor.Exit %a_s#0 : tensor<i1>
    %m:3 = tf_executor.Merge %s#0, %a_out#0 : tensor<i1>
    tf_executor.fetch %m#0 : tensor<i1>
  }
  return %r : tensor<i1>
}

// -----

// CHECK-LABEL: @remains_of_a_loop_that_never_runs
// CHECK-NEXT: return %arg0
func.func @remains_of_a_loop_that_never_runs(%x: tensor<i1>) -> tensor<i1> {
  %r = tf_executor.graph {
    %in:2 = tf_executor.Enter %x frame "f" : tensor<i1>
    %cond:2 = tf_executor.LoopCond %in#0 : tensor<i1>
    %s:3 = tf_executor.Switch %in#0, %cond#0 : tensor<i1>
    %out:2 = tf_executor.Exit %s#0 : tensor<i1>
    tf_executor.fetch %out#0 : tensor<i1>
  }
  return %r : tensor<i1>
}

// -----

func.func @merge_of_unrelated_branches(%x: tensor<f32>, %p: tensor<i1>, %q: tensor<i1>) {
  tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<f32>
    %t:3 = tf_executor.Switch %x, %q : tensor<f32>
    // expected-error @+1 {{node (Merge): its inputs are not the branches of one condition}}
    %m:3 = tf_executor.Merge %s#0, %t#1 : tensor<f32>
    tf_executor.fetch
  }
  return
}

// -----

func.func @fetch_inside_loop(%x: tensor<f32>) -> tensor<f32> {
  %r = tf_executor.graph {
    // expected-error @+1 {{node (Enter): is inside a loop, so it cannot be fetched}}
    %in:2 = tf_executor.Enter %x frame "f" : tensor<f32>
    tf_executor.fetch %in#0 : tensor<f32>
  }
  return %r : tensor<f32>
}

// -----

func.func @loop_without_end(%x: tensor<f32>) {
  tf_executor.graph {
    %back:3 = tf_executor.NextIteration.Source : tensor<f32>
    %in:2 = tf_executor.Enter %x frame "f" : tensor<f32>
    // expected-error @+1 {{node (Merge): is in a loop that no LoopCond ends}}
    %m:3 = tf_executor.Merge %in#0, %back#0 : tensor<f32>
    tf_executor.NextIteration.Sink[%back#1] %m#0 : tensor<f32>
    tf_executor.fetch
  }
  return
}
