load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

weir_cc_library(
    name = "npy",
    hot = True,
    implementation_deps = ["//runtime/core:max_rank"],
    deps = [
        "//compiler/formats/files:byte_cursor",
        "//runtime/core:tensor",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "array_files",
    visibility = ["//third_party:compiler_side"],
    deps = [
        ":npy",
        "//compiler/formats/files:error_context",
        "//compiler/formats/files:foreign_files",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/files:output_file",
        "//compiler/formats/files:zip",
    ],
)

weir_cc_test(
    name = "array_files_test",
    data = ["//testdata"],
    deps = [":array_files"],
)
