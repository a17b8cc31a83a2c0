load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "spectrum",
    hot = True,
    deps = [
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "wav",
    deps = [
        "//runtime/kernels:kernel",
        "//runtime/kernels:little_endian",
        "//runtime/kernels:operands",
    ],
)
