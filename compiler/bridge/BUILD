load("//compiler/transforms:pass.bzl", "weir_pass")
load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "function_lowering",
    implementation_deps = ["//runtime/core:quantized_storage"],
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        "//compiler/builder",
        "//compiler/dialect/tf",
        "//compiler/ops:lowering",
        "//compiler/ops:op_table",
    ],
)

weir_cc_library(
    name = "legalize",
    pch = "mlir",
    deps = [
        ":function_lowering",
        "//compiler/builder",
        "//compiler/builder:guard",
        "//compiler/ops:op_table",
    ],
)

weir_pass(
    name = "auto_clustering",
    deps = [
        "//compiler/bridge/clustering:cluster_former",
        "//compiler/dialect/tf_device",
    ],
)

weir_pass(
    name = "compile_and_run_clusters",
    deps = [
        "//compiler/bridge/clustering:cluster_former",
        "//compiler/dialect/host",
        "//compiler/dialect/tf_device",
    ],
)

weir_pass(
    name = "lower_to_host",
    deps = [
        "//compiler/bridge/clustering:compilability",
        "//compiler/dialect/host",
        "//compiler/dialect/host:kernel_attributes",
        "//compiler/dialect/tf",
    ],
)

weir_cc_test(
    name = "legalize_test",
    pch = "mlir",
    deps = [
        ":legalize",
        "//compiler/dialect:registration",
        "//compiler/ops:builtin_ops",
        "//compiler/reference",
    ],
)

weir_pass(
    name = "legalize_tf",
    deps = [
        ":legalize",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:call_graph",
    ],
)

weir_pass(
    name = "quantized_types",
    deps = [
        ":legalize_tf",
        "//compiler/algorithms:quantized_product",
        "//compiler/builder",
        "//compiler/ops:builtin_ops",
        "//compiler/ops:lowering",
        "//compiler/ops:uniform_quantization",
    ],
)
