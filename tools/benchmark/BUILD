load("//tools/build:defs.bzl", "weir_cc_binary")

weir_cc_binary(
    name = "replay",
    deps = [
        "//compiler/formats/numpy:array_files",
        "//runtime/api:session",
        "//runtime/core:peak_memory",
    ],
)

weir_cc_binary(
    name = "matmul",
    deps = [
        "//runtime/api:session",
        "//third_party/llvm",
        "//tools/cli:machine_peak",
    ],
)
