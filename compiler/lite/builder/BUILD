load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/lite:__subpackages__"])

weir_cc_library(
    name = "kernel_types",
    visibility = ["//visibility:private"],
    deps = [
        "//compiler/dialect/tfl:builtins",
        "//runtime/core:dtype",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "values",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tfl",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "builder",
    srcs = [
        "builder.cc",
        "movement.cc",
    ],
    pch = "mlir",
    deps = [
        ":kernel_types",
        ":values",
        "//compiler/dialect/tf",
        "//compiler/dialect/tfl",
        "//runtime/kernels:dims",
        "//runtime/kernels:movement",
    ],
)

weir_cc_library(
    name = "layers",
    pch = "mlir",
    deps = [
        ":builder",
        "//runtime/kernels:dims",
    ],
)

weir_cc_library(
    name = "custom_op",
    pch = "mlir",
    deps = [":builder"],
)
