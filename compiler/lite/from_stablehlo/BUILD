load("//tools/build:defs.bzl", "weir_cc_library")

weir_cc_library(
    name = "translate",
    srcs = [
        "contraction.cc",
        "elementwise.cc",
        "indexing.cc",
        "movement.cc",
        "translate.cc",
        "translator.h",
    ],
    pch = "mlir",
    visibility = ["//compiler/lite:__subpackages__"],
    deps = [
        "//compiler/dialect/stablehlo",
        "//compiler/dialect/tf",
        "//compiler/expand",
        "//compiler/lite/builder",
        "//compiler/lite/builder:layers",
        "//compiler/reference",
        "//compiler/support:symbolic_type",
        "//runtime/core:extent",
    ],
)
