load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "factorization",
    deps = [
        ":matrix",
        "//runtime/core:memory",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "matrix",
    hot = True,
    deps = [
        "//runtime/core:run_context",
        "//runtime/core:status",
    ],
)
