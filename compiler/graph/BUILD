load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "graph_only_ops",
    deps = [
        "//compiler/ops:builtin_ops",
        "//compiler/ops:op_table",
        "//compiler/ops:shape_inference",
    ],
)

weir_cc_library(
    name = "attribute_kinds",
    deps = [
        "//compiler/formats/proto:graph_proto",
        "//compiler/ops:op_table",
    ],
)

weir_cc_library(
    name = "gradient_defs",
    deps = [
        "//compiler/formats/proto:graph_proto",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "library",
    pch = "protobuf",
    textual_hdrs = ["other_tensorflow_ops.inc"],
    deps = [
        ":graph_only_ops",
        "//compiler/formats/graphdef:graph",
        "//compiler/ops:builtin_ops",
    ],
)

weir_cc_library(
    name = "node_draft",
    pch = "protobuf",
    deps = [
        ":attribute_kinds",
        ":library",
        "//compiler/formats/graphdef:attributes",
        "//compiler/formats/graphdef:graph",
    ],
)

weir_cc_library(
    name = "graph",
    srcs = [
        "graph.cc",
        "shape_refiner.cc",
    ],
    hdrs = [
        "graph.h",
        "shape_refiner.h",
    ],
    pch = "protobuf",
    visibility = ["//visibility:public"],
    deps = [
        ":gradient_defs",
        ":graph_only_ops",
        ":node_draft",
        "//compiler/formats/files:error_context",
        "//compiler/formats/graphdef:unknown_outputs",
        "//compiler/ops:fact_inference",
    ],
)

weir_cc_library(
    name = "import",
    pch = "protobuf",
    deps = [
        ":gradient_defs",
        ":graph",
    ],
)

weir_cc_library(
    name = "function",
    pch = "protobuf",
    deps = [":graph"],
)

weir_cc_library(
    name = "while_loop",
    deps = [
        ":graph",
        ":import",
    ],
)
