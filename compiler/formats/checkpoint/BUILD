load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "crc32c",
    hot = True,
)

weir_cc_library(
    name = "sorted_table",
    deps = [
        ":crc32c",
        "//compiler/formats/files:byte_cursor",
    ],
)

weir_cc_library(
    name = "slices",
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "checkpoint",
    pch = "protobuf",
    deps = [
        ":crc32c",
        ":slices",
        ":sorted_table",
        "//compiler/formats/files:byte_cursor",
        "//compiler/formats/files:error_context",
        "//compiler/formats/files:foreign_files",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/proto:checkpoint_proto",
        "//compiler/formats/proto:tensors",
    ],
)

weir_cc_library(
    name = "layout",
    deps = ["//runtime/core:text"],
)

weir_cc_library(
    name = "checkpoint_writer",
    pch = "protobuf",
    deps = [
        ":checkpoint",
        "//compiler/formats/files:output_file",
        "//runtime/core:memory",
    ],
)

weir_cc_test(
    name = "checkpoint_test",
    data = ["//testdata"],
    deps = [
        ":checkpoint",
        ":checkpoint_writer",
        "//compiler/formats/files:output_file",
    ],
)
