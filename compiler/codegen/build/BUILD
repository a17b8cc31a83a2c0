load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(
    name = "builder",
    deps = [
        ":mirrors",
        "//compiler/codegen/graph",
        "//compiler/codegen/graph:constant_view",
        "//compiler/codegen/target",
    ],
)

weir_cc_library(
    name = "reductions",
    deps = [":builder"],
)

weir_cc_library(
    name = "contractions",
    deps = [
        ":builder",
        ":narrow_products",
        ":product_operands",
        ":reductions",
        "//compiler/codegen/schedule:contraction_tiles",
        "//compiler/codegen/schedule:winograd_choice",
    ],
)

weir_cc_library(
    name = "indexing",
    deps = [":builder"],
)

weir_cc_library(
    name = "control_flow",
    deps = [":builder"],
)

weir_cc_library(
    name = "mirrors",
    deps = ["//compiler/codegen/graph"],
)

weir_cc_library(
    name = "product_operands",
    deps = ["//compiler/codegen/graph:kernel"],
)

weir_cc_library(
    name = "narrow_products",
    deps = [
        ":builder",
        ":product_operands",
        "//compiler/codegen/graph:constant_view",
    ],
)
