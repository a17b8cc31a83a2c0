load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "arithmetic",
    hot = True,
    deps = [
        ":operands",
        "//runtime/core:dtype",
        "//runtime/core:float16",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "assets",
    deps = [
        "//runtime/core:memory",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "dims",
    deps = [
        "//runtime/core:memory",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "handles",
    deps = [
        ":kernel",
        ":resource_store",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "kernel",
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:run_context",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "kernel_testing",
    testonly = True,
    pch = "test",
    deps = [
        ":kernel",
        ":resource_store",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/core:text",
        "//third_party/googletest",
    ],
)

weir_cc_library(
    name = "key_index",
    hot = True,
    deps = [
        ":dims",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/core:text",
    ],
)

weir_cc_library(
    name = "little_endian",
    deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "movement",
    hot = True,
    deps = [
        ":dims",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "operands",
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "resource_store",
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "file_access",
    deps = [
        ":assets",
        ":kernel",
        ":resource_store",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_test(
    name = "kernels_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":arithmetic",
        ":assets",
        ":kernel_testing",
        ":key_index",
        ":movement",
        "//runtime/core:tensor",
        "//runtime/kernels/linear_algebra:factorization",
    ],
)
