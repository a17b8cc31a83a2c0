load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_tests")

weir_cc_library(
    name = "rewriting",
    pch = "mlir",
    visibility = ["//compiler/lite:__subpackages__"],
    deps = [
        "//compiler/dialect/stablehlo",
        "//compiler/dialect/tf",
        "//compiler/dialect/tfl",
        "//compiler/lite/builder:values",
        "//compiler/transforms:pass",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "hoist_loop_invariants",
    pch = "mlir",
    deps = [
        ":rewriting",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:control_flow_forms",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_cc_library(
    name = "legalize_control_flow",
    pch = "mlir",
    deps = [
        ":rewriting",
        "//compiler/dialect/tf",
        "//compiler/lite/builder",
        "//compiler/transforms/rewriting:call_graph",
        "//compiler/transforms/rewriting:function_factory",
    ],
)

weir_cc_library(
    name = "list_families",
    pch = "mlir",
    deps = [
        ":rewriting",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/analysis:module_facts",
        "//compiler/transforms/rewriting:call_graph",
    ],
)

weir_cc_library(
    name = "lower_tensor_lists",
    pch = "mlir",
    deps = [
        ":list_families",
        ":rewriting",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/lite/builder:values",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "obstacles",
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = [
        ":rewriting",
        "//compiler/dialect/tf",
        "//compiler/dialect/tfl",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "passes",
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = [
        ":hoist_loop_invariants",
        ":legalize_control_flow",
        ":lower_tensor_lists",
        "//compiler/lite/fusion:composites",
        "//compiler/lite/fusion:optimize",
        "//compiler/lite/fusion:prepare_tf",
        "//compiler/lite/legalize:legalize_stablehlo",
        "//compiler/lite/legalize:legalize_tf",
    ],
)

weir_filecheck_tests()
