load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "cross",
    deps = [
        ":row_splits",
        ":sparse_tensor",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
        "//runtime/kernels/text:hashes",
    ],
)

weir_cc_library(
    name = "ctc",
    deps = [
        ":row_splits",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "ragged",
    deps = [
        ":row_splits",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:dims",
        "//runtime/kernels:handles",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "row_splits",
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "sets",
    deps = [
        ":sparse_tensor",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:key_index",
        "//runtime/kernels:movement",
    ],
)

weir_cc_library(
    name = "sparse_layout",
    hot = True,
    deps = [
        ":sparse_tensor",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "sparse_math",
    hot = True,
    deps = [
        ":row_splits",
        ":sparse_tensor",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "sparse_tensor",
    hot = True,
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_test(
    name = "sparse_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":cross",
        ":ctc",
        ":ragged",
        ":sets",
        ":sparse_layout",
        ":sparse_math",
        "//runtime/core:dtype",
        "//runtime/core:tensor",
        "//runtime/core:text",
        "//runtime/kernels:kernel_testing",
    ],
)
