load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test", "weir_proto_library")

filegroup(
    name = "header_files",
    srcs = glob(["include/**/*.h"]),
    visibility = ["//visibility:public"],
)

exports_files(["exports.lds"])

cc_library(
    name = "headers",
    hdrs = [":header_files"],
    includes = ["include"],
    visibility = ["//visibility:public"],
)

weir_cc_library(
    name = "border",
    deps = [
        ":headers",
        "//runtime/core:status",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "tensors",
    srcs = [
        "strings.cc",
        "tensors.cc",
    ],
    deps = [
        ":border",
        "//runtime/core:attributes",
        "//runtime/core:memory",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "attribute_lists",
    deps = [":tensors"],
)

weir_cc_library(
    name = "devices",
    deps = [":border"],
    alwayslink = True,
)

weir_proto_library(
    name = "messages_proto",
    srcs = ["messages.proto"],
)

weir_cc_library(
    name = "configuration",
    pch = "protobuf",
    deps = [
        ":border",
        ":devices",
        ":messages_proto",
        "//compiler/graph",
        "//runtime/core:run_context",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "graphs",
    srcs = [
        "attributes.cc",
        "definitions.cc",
    ],
    hdrs = [
        "descriptions.h",
        "graphs.h",
    ],
    pch = "protobuf",
    deps = [
        ":tensors",
        "//compiler/formats/graphdef:attributes",
        "//compiler/formats/proto:parse",
        "//compiler/graph",
        "//compiler/graph:attribute_kinds",
        "//compiler/graph:function",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "graph_building",
    deps = [
        ":attribute_lists",
        ":graphs",
        "//compiler/gradients:backpropagation",
        "//compiler/graph:while_loop",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "graph_queries",
    deps = [
        ":graphs",
        "//runtime/api/graph:graph_session",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "import",
    deps = [
        ":graphs",
        "//compiler/graph:import",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "sessions",
    deps = [
        ":configuration",
        ":graphs",
        "//compiler/graph:import",
        "//runtime/api/graph:graph_session",
        "//runtime/api/graph:partial_run",
        "//runtime/api/graph:saved_model",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "checkpoint_reader",
    deps = [
        ":tensors",
        "//compiler/formats/checkpoint",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "eager",
    srcs = [
        "eager_contexts.cc",
        "eager_handles.cc",
        "eager_ops.cc",
    ],
    deps = [
        ":attribute_lists",
        ":configuration",
        ":graphs",
        "//runtime/api/graph:op_runner",
        "//runtime/kernels/state:collective",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "parallel_device",
    deps = [":eager"],
    alwayslink = True,
)

# The whole API, to link statically.
cc_library(
    name = "c_api",
    visibility = ["//visibility:public"],
    deps = [
        ":checkpoint_reader",
        ":eager",
        ":graph_building",
        ":graph_queries",
        ":import",
        ":parallel_device",
        ":sessions",
    ],
)

cc_binary(
    name = "libweir_c.so",
    additional_linker_inputs = ["exports.lds"],
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,-soname,libweir_c.so",
        "-Wl,-z,defs",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [":c_api"],
)

weir_cc_test(
    name = "devices_test",
    deps = [":c_api"],
)
