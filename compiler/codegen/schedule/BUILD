load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(
    name = "winograd_choice",
    deps = [
        "//compiler/codegen/graph:winograd",
        "//compiler/codegen/target",
    ],
)

weir_cc_library(
    name = "contraction_tiles",
    deps = [
        "//compiler/codegen/graph:kernel",
        "//compiler/codegen/target",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "schedule",
    deps = [
        ":contraction_tiles",
        "//compiler/codegen/graph:kernel",
        "//compiler/codegen/target",
    ],
)
