load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "gather",
    hot = True,
    deps = [
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "joining",
    deps = [
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "non_max_suppression",
    hot = True,
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:float16",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "rearranging",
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

weir_cc_library(
    name = "reshaping",
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "segment",
    hot = True,
    deps = [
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
    name = "selection",
    hot = True,
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
    ],
)

weir_cc_library(
    name = "slicing",
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "unique",
    hot = True,
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:key_index",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_test(
    name = "array_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":gather",
        ":joining",
        ":non_max_suppression",
        ":rearranging",
        ":reshaping",
        ":segment",
        ":selection",
        ":slicing",
        ":unique",
        "//runtime/core:dtype",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel_testing",
    ],
)
