load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//compiler/codegen:__subpackages__"])

weir_cc_library(name = "scalar_op")

weir_cc_library(
    name = "view",
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:extent",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "body",
    deps = [
        ":scalar_op",
        ":view",
    ],
)

weir_cc_library(
    name = "kernel",
    srcs = [
        "kernel.cc",
        "kernel_text.cc",
    ],
    deps = [
        ":body",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "graph",
    deps = [
        ":kernel",
        "//runtime/compiled:program",
    ],
)

weir_cc_library(
    name = "constant_view",
    hot = True,
    deps = [
        ":graph",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "winograd",
    deps = [":kernel"],
)

weir_cc_library(
    name = "slicing",
    deps = [":kernel"],
)

weir_cc_library(
    name = "value_range",
    deps = [":graph"],
)
