load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "bmp",
    deps = [
        "//runtime/core:tensor",
        "//runtime/kernels:little_endian",
    ],
)

weir_cc_library(
    name = "codecs",
    deps = [
        ":bmp",
        ":jpeg",
        ":png",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "jpeg",
    deps = [
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//third_party/images:jpeg",
    ],
)

weir_cc_library(
    name = "png",
    deps = [
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//third_party/images:png",
    ],
)
