load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(
    name = "packer",
    deps = [
        ":file_pages",
        "//compiler/codegen/graph",
        "//runtime/compiled:packing",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "file_pages",
    deps = ["//runtime/core:tensor"],
)
