load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

genrule(
    name = "schema_flatc",
    srcs = ["schema.fbs"],
    outs = ["schema_generated.h"],
    cmd = "$(location @weir_sdk//:flatc) --cpp --scoped-enums -o $(@D) $<",
    tools = ["@weir_sdk//:flatc"],
)

# FlatBuffers' run-time part is all in its headers.
cc_library(
    name = "schema",
    hdrs = ["schema_generated.h"],
)

weir_cc_library(
    name = "tensor_type",
    deps = [
        ":schema",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "buffer_pool",
    visibility = ["//visibility:private"],
    deps = [
        "//runtime/core:tensor",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "writer",
    pch = "mlir",
    deps = [
        ":buffer_pool",
        ":schema",
        ":tensor_type",
        "//compiler/dialect/tf",
        "//compiler/dialect/tfl",
        "//compiler/dialect/tfl:versions",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "file",
    implementation_deps = ["//runtime/core:max_rank"],
    deps = [
        ":schema",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "sparsity",
    deps = [
        ":file",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "flex",
    pch = "protobuf",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/formats/graphdef:attributes",
    ],
)

weir_cc_library(
    name = "reader",
    srcs = [
        "read_options.cc",
        "read_options.h",
        "read_tensor.cc",
        "reader.cc",
    ],
    hdrs = [
        "read_tensor.h",
        "reader.h",
    ],
    pch = "mlir",
    deps = [
        ":file",
        ":flex",
        ":sparsity",
        ":tensor_type",
        "//compiler/dialect/tf",
        "//compiler/dialect/tfl",
        "//compiler/formats/files:error_context",
        "//compiler/lite/quantize:scheme",
        "//compiler/support:diagnostics",
    ],
)

weir_cc_test(
    name = "writer_test",
    pch = "mlir",
    deps = [
        ":schema",
        ":writer",
        "//compiler/dialect/tfl",
    ],
)

weir_cc_test(
    name = "reader_test",
    data = ["//testdata"],
    pch = "mlir",
    deps = [
        ":reader",
        "//compiler/dialect:registration",
        "//compiler/formats/files:mapped_file",
        "//compiler/lite/raise",
        "//compiler/ops:builtin_ops",
    ],
)
