load("//tools/build:defs.bzl", "weir_cc_library", "weir_proto_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_proto_library(
    name = "graph_proto",
    srcs = ["graph.proto"],
)

exports_files(["graph.proto"])

[
    weir_proto_library(
        name = name + "_proto",
        srcs = [name + ".proto"],
        imports = ["graph.proto"],
        deps = [":graph_proto"],
    )
    for name in [
        "checkpoint",
        "saved_model",
    ]
]

weir_cc_library(
    name = "tensors",
    implementation_deps = ["//runtime/core:max_rank"],
    pch = "protobuf",
    deps = [
        ":graph_proto",
        "//compiler/formats/files:byte_cursor",
        "//runtime/core:attributes",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "parse",
    pch = "protobuf",
    deps = [
        ":saved_model_proto",
        "//compiler/formats/files:text_file",
        "//runtime/core:status",
    ],
)
