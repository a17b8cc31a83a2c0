load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "value",
    deps = ["//compiler/graph"],
)

weir_cc_library(
    name = "rule",
    deps = [":value"],
)

weir_cc_library(
    name = "rules",
    srcs = [
        "array.cc",
        "elementwise.cc",
        "indexing.cc",
        "linear_algebra.cc",
        "network.cc",
        "reduction.cc",
        "rules.cc",
    ],
    deps = [":rule"],
)

weir_cc_library(
    name = "backpropagation",
    visibility = ["//visibility:public"],
    deps = [
        ":rules",
        "//compiler/formats/files:error_context",
        "//compiler/graph",
        "//compiler/graph:function",
    ],
)
