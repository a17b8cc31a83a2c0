load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "batch_matmul",
    pch = "mlir",
    deps = ["//compiler/dialect/tf"],
)

weir_cc_library(
    name = "call_graph",
    pch = "mlir",
    deps = [":dependency_order"],
)

weir_cc_library(
    name = "commutation",
    pch = "mlir",
)

weir_cc_library(
    name = "control_flow_forms",
    pch = "mlir",
    deps = [
        ":function_factory",
        ":replace_value",
        "//compiler/dialect/tf",
    ],
)

weir_cc_library(
    name = "dependency_order",
    pch = "mlir",
)

weir_cc_library(
    name = "effect_order",
    pch = "mlir",
    deps = [":resource_uses"],
)

weir_cc_library(
    name = "function_factory",
    pch = "mlir",
)

weir_cc_library(
    name = "inlining",
    pch = "mlir",
    deps = [":replace_value"],
)

weir_cc_library(
    name = "islands",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
        "//compiler/transforms:pass",
    ],
)

weir_cc_library(
    name = "launch",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
    ],
)

weir_cc_library(
    name = "replace_value",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
    ],
)

weir_cc_library(
    name = "resource_uses",
    pch = "mlir",
    deps = [
        ":call_graph",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/dialect/tf_executor",
        "//compiler/dialect/tf_type",
    ],
)

weir_cc_library(
    name = "tf_builder",
    pch = "mlir",
    deps = [
        ":replace_value",
        "//compiler/dialect/tf",
        "//runtime/core:tensor",
    ],
)
