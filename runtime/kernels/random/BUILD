load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "philox",
    hot = True,
)

weir_cc_library(
    name = "sampling",
    deps = [
        ":philox",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)
