load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "byte_cursor",
    deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "error_context",
    deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "mapped_file",
    deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "output_file",
    deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "zip",
    deps = [
        ":byte_cursor",
        ":output_file",
        "//runtime/core:memory",
        "//third_party/zlib",
    ],
)

weir_cc_library(
    name = "foreign_files",
    deps = [":zip"],
)

weir_cc_library(name = "text_file")

weir_cc_library(
    name = "gzip",
    deps = [
        "//runtime/core:status",
        "//third_party/zlib",
    ],
)

weir_cc_library(
    name = "tar",
    deps = [":byte_cursor"],
)

weir_cc_library(
    name = "temporary_folder",
    deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "memory_file",
    deps = ["//runtime/core:status"],
)
