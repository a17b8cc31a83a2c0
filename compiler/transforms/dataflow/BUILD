load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/transforms:__pkg__"])

weir_cc_library(
    name = "conditions",
    pch = "mlir",
    deps = [
        ":grouping",
        ":liveness",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
        "//compiler/transforms/rewriting:control_flow_forms",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_cc_library(
    name = "frames",
    pch = "mlir",
    deps = [
        ":nodes",
        "//compiler/dialect/tf_executor",
    ],
)

weir_cc_library(
    name = "grouping",
    pch = "mlir",
    deps = [
        ":liveness",
        "//compiler/transforms/rewriting:dependency_order",
    ],
)

weir_cc_library(
    name = "guard",
    pch = "mlir",
)

weir_cc_library(
    name = "liveness",
    pch = "mlir",
    deps = [
        ":guard",
        ":nodes",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
    ],
)

weir_cc_library(
    name = "loops",
    pch = "mlir",
    deps = [
        ":frames",
        ":nodes",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
    ],
)

weir_cc_library(
    name = "nodes",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:dependency_order",
    ],
)
