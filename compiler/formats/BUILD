load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "selection",
    visibility = ["//visibility:public"],
)

weir_cc_library(
    name = "suggestion",
    deps = [
        "//runtime/core:text",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "model_files",
    deps = [
        ":suggestion",
        "//runtime/core:status",
        "//third_party/llvm",
    ],
)
