load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(
    name = "scalar_ops",
    pch = "mlir",
    deps = [
        "//compiler/codegen/graph:body",
        "//compiler/dialect/stablehlo",
        "//compiler/support:tensor_attribute",
    ],
)

weir_cc_library(
    name = "constant_folder",
    pch = "mlir",
    deps = [
        "//compiler/dialect/stablehlo",
        "//compiler/reference",
        "//compiler/support:tensor_attribute",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "array_ops",
    pch = "mlir",
    deps = [
        ":scalar_ops",
        "//compiler/codegen/build:builder",
        "//compiler/codegen/build:contractions",
        "//compiler/codegen/build:indexing",
        "//compiler/codegen/build:reductions",
        "//compiler/dialect/stablehlo",
        "//compiler/support:symbolic_type",
        "//compiler/support:tensor_attribute",
    ],
)

weir_cc_library(
    name = "import",
    pch = "mlir",
    deps = [
        ":array_ops",
        ":constant_folder",
        ":projections",
        ":scalar_ops",
        "//compiler/codegen/build:builder",
        "//compiler/codegen/build:control_flow",
        "//compiler/codegen/graph",
        "//compiler/codegen/target",
        "//compiler/dialect/stablehlo",
        "//compiler/expand",
        "//compiler/support:tensor_attribute",
    ],
)

weir_cc_library(
    name = "projections",
    pch = "mlir",
    deps = [
        ":array_ops",
        ":scalar_ops",
        "//compiler/codegen/build:builder",
        "//compiler/codegen/build:contractions",
        "//compiler/codegen/build:indexing",
        "//compiler/dialect/stablehlo",
    ],
)
