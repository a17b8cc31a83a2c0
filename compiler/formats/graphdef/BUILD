load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "node_graph",
    pch = "protobuf",
    deps = [
        "//compiler/formats:suggestion",
        "//compiler/formats/proto:graph_proto",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "structural_ops",
    pch = "mlir",
    deps = ["//compiler/ops:op_table"],
)

weir_cc_library(
    name = "graph",
    pch = "protobuf",
    deps = [
        ":node_graph",
        ":structural_ops",
        "//compiler/formats/proto:tensors",
        "//compiler/ops:op_table",
    ],
)

weir_cc_library(
    name = "attributes",
    pch = "protobuf",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/formats/proto:tensors",
    ],
)

weir_cc_library(
    name = "unknown_outputs",
    pch = "protobuf",
    deps = [
        ":graph",
        "//compiler/formats/files:error_context",
    ],
)

weir_cc_library(
    name = "import_node",
    pch = "protobuf",
    deps = [
        ":attributes",
        ":graph",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
    ],
)

weir_cc_library(
    name = "import",
    pch = "protobuf",
    deps = [
        ":graph",
        ":import_node",
        ":unknown_outputs",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
        "//compiler/formats/files:error_context",
    ],
)

weir_cc_library(
    name = "export",
    srcs = [
        "export.cc",
        "export_body.cc",
        "export_body.h",
        "export_node.cc",
        "export_node.h",
    ],
    pch = "protobuf",
    deps = [
        ":attributes",
        ":import",
        "//compiler/formats/proto:parse",
        "//compiler/support:diagnostics",
        "//compiler/transforms:break_up_islands",
        "//compiler/transforms:control_flow_to_functions",
        "//compiler/transforms:functional_to_executor",
    ],
)
