load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/transforms:__pkg__"])

weir_cc_library(
    name = "callee_lifting",
    pch = "mlir",
    deps = [
        ":variable_lifting",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "exposure",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:call_graph",
        "//compiler/transforms/rewriting:control_flow_forms",
        "//compiler/transforms/rewriting:function_factory",
        "//compiler/transforms/rewriting:inlining",
    ],
)

weir_cc_library(
    name = "list_conversion",
    pch = "mlir",
    deps = [
        ":variable_lifting",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "list_decomposition",
    pch = "mlir",
    deps = [
        ":exposure",
        ":list_conversion",
        ":list_ops",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:control_flow_forms",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "list_ops",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "variable_lifting",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:control_flow_forms",
        "//compiler/transforms/rewriting:launch",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)
