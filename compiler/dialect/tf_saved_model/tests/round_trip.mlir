// RUN: weir-opt %s | weir-opt | FileCheck %s

module attributes {tf_saved_model.semantics} {
  // CHECK: "tf_saved_model.global_tensor"() <{is_mutable, sym_name = "v", type = tensor<?xf32>, value = dense<1.000000e+00> : tensor<2xf32>}>
  "tf_saved_model.global_tensor"() {is_mutable, sym_name = "v", type = tensor<?xf32>, value = dense<1.0> : tensor<2xf32>} : () -> ()
  // CHECK: "tf_saved_model.asset"() <{filename = "assets/words", sym_name = "words"}>
  "tf_saved_model.asset"() {filename = "assets/words", sym_name = "words"} : () -> ()
  // CHECK: "tf_saved_model.session_initializer"() <{initializers = [@init]}>
  "tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()

  func.func @init(%path: tensor<!tf_type.string> {tf_saved_model.bound_input = @words})
      attributes {tf_saved_model.exported_names = ["init"], tf_saved_model.initializer_type = "init_op"} {
    return
  }

  // CHECK: @serve(%arg0: tensor<f32> {tf_saved_model.index_path = [0, "x"]}
  func.func @serve(%x: tensor<f32> {tf_saved_model.index_path = [0, "x"]},
                   %v: tensor<!tf_type.resource<tensor<?xf32>>> {tf_saved_model.bound_input = @v})
      -> (tensor<f32> {tf_saved_model.index_path = []}) attributes {tf_saved_model.exported_names = ["serve"]} {
    return %x : tensor<f32>
  }
}
