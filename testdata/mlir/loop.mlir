// Squares a vector as often as a variable says, and sums it.
!n = tensor<i32>
!v = tensor<?xf32>
!handle = tensor<!tf_type.resource<!n>>
func.func @init() {
  %turns = "tf.VarHandleOp"() {container = "", shared_name = "turns"} : () -> !handle
  %three = "tf.Const"() {value = dense<3> : !n} : () -> !n
  "tf.AssignVariableOp"(%turns, %three) : (!handle, !n) -> ()
  return
}
func.func @main(%x: !v) -> tensor<f32> {
  %turns = "tf.VarHandleOp"() {container = "", shared_name = "turns"} : () -> !handle
  %left = "tf.ReadVariableOp"(%turns) : (!handle) -> !n
  %0:2 = "tf.While"(%left, %x) {cond = @more, body = @step, is_stateless = true} : (!n, !v) -> (!n, !v)
  %axis = "tf.Const"() {value = dense<0> : !n} : () -> !n
  %1 = "tf.Sum"(%0#1, %axis) {keep_dims = false} : (!v, !n) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @more(%left: !n, %x: !v) -> !n {
  return %left : !n
}
func.func private @step(%left: !n, %x: !v) -> (!n, !v) {
  %one = "tf.Const"() {value = dense<1> : !n} : () -> !n
  %0 = "tf.Sub"(%left, %one) : (!n, !n) -> !n
  %1 = "tf.Square"(%x) : (!v) -> !v
  return %0, %1 : !n, !v
}
