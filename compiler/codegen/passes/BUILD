load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(
    name = "elide_copies",
    deps = ["//compiler/codegen/graph"],
)

weir_cc_library(
    name = "expand_winograd",
    deps = [
        "//compiler/codegen/graph",
        "//compiler/codegen/graph:constant_view",
        "//compiler/codegen/graph:winograd",
        "//compiler/codegen/schedule:contraction_tiles",
        "//compiler/codegen/target",
        "//compiler/codegen/weights:packer",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "fold_scales",
    deps = ["//compiler/codegen/graph"],
)

weir_cc_library(
    name = "fuse_kernels",
    deps = ["//compiler/codegen/graph"],
)

weir_cc_library(
    name = "group_kernels",
    deps = [
        "//compiler/codegen/graph",
        "//compiler/codegen/graph:slicing",
        "//compiler/codegen/target",
    ],
)

weir_cc_library(
    name = "pack_weights",
    deps = [
        "//compiler/codegen/graph",
        "//compiler/codegen/graph:constant_view",
        "//compiler/codegen/schedule:contraction_tiles",
        "//compiler/codegen/target",
        "//compiler/codegen/weights:packer",
    ],
)

weir_cc_library(
    name = "remove_dead_steps",
    deps = ["//compiler/codegen/graph"],
)

weir_cc_library(
    name = "group_channels",
    deps = [
        "//compiler/codegen/graph",
        "//compiler/codegen/graph:slicing",
        "//compiler/codegen/target",
    ],
)

weir_cc_library(
    name = "keep_borders",
    deps = [
        "//compiler/codegen/graph",
        "//compiler/codegen/target",
    ],
)

weir_cc_library(
    name = "simplify_conversions",
    deps = [
        "//compiler/codegen/graph",
        "//compiler/codegen/graph:value_range",
    ],
)

weir_cc_library(
    name = "pass_constants",
    deps = ["//compiler/codegen/graph"],
)
