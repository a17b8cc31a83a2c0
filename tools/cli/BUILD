load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test", "weir_filecheck_test")

weir_cc_library(
    name = "arguments",
    deps = [
        "//compiler/formats:suggestion",
        "//runtime/core:text",
    ],
)

weir_cc_library(
    name = "command",
    deps = [":arguments"],
)

weir_cc_library(
    name = "terminal",
    deps = [
        "//runtime/core:tensor",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "progress_bar",
    deps = ["//runtime/core:text"],
)

weir_cc_library(
    name = "json",
    deps = [
        ":arguments",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "model_flags",
    deps = [
        ":arguments",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "shapes",
    deps = [
        ":arguments",
        "//runtime/core:attributes",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "input_values",
    deps = [
        "//runtime/api:array_conversion",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "call",
    deps = [
        ":input_values",
        ":limits",
        ":model_flags",
        ":shapes",
        ":terminal",
        "//compiler/formats/files:error_context",
        "//compiler/formats/numpy:array_files",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "run",
    deps = [
        ":call",
        ":command",
    ],
)

weir_cc_library(
    name = "profile",
    deps = [
        ":json",
        "//runtime/core:run_context",
    ],
)

weir_cc_library(
    name = "machine_peak",
    hot = True,
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//runtime/core:run_context",
        "//runtime/core:thread_pool",
    ],
)

weir_cc_library(
    name = "bench",
    deps = [
        ":call",
        ":command",
        ":machine_peak",
        ":profile",
        "//compiler/formats/files:output_file",
        "//runtime/core:peak_memory",
    ],
)

weir_cc_library(
    name = "inspection",
    pch = "mlir",
    deps = [
        "//compiler/driver:context",
        "//compiler/formats:model",
        "//compiler/ops:builtin_ops",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "inspect",
    pch = "mlir",
    deps = [
        ":command",
        ":inspection",
        ":json",
        ":model_flags",
        ":terminal",
    ],
)

weir_cc_library(
    name = "verification",
    pch = "mlir",
    deps = [
        ":input_values",
        ":shapes",
        ":terminal",
        "//compiler/driver:convert",
        "//runtime/api:array_conversion",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "convert",
    pch = "mlir",
    deps = [
        ":command",
        ":model_flags",
        ":shapes",
        ":terminal",
        ":verification",
        "//compiler/driver:convert",
        "//compiler/driver:convert_tflite",
        "//compiler/formats/files:error_context",
        "//compiler/formats/files:output_file",
        "//compiler/formats/numpy:array_files",
    ],
)

weir_cc_library(
    name = "main",
    visibility = ["//tools:__subpackages__"],
    deps = [
        ":bench",
        ":command",
        ":convert",
        ":inspect",
        ":limits",
        ":run",
        ":terminal",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "limits",
    deps = [
        ":arguments",
        ":model_flags",
        "//runtime/core:thread_pool",
        "//third_party/llvm",
    ],
)

weir_cc_test(
    name = "cli_test",
    srcs = glob(["*_test.cc"]),
    data = [
        "//testdata",
        "//tools:weir",
    ],
    deps = [
        ":input_values",
        "//compiler/formats/numpy:array_files",
    ],
)

[
    weir_filecheck_test(
        name = src.removeprefix("tests/").split(".")[0] + "_test",
        src = src,
        data = ["//testdata"],
        tools = ["//tools:weir"],
    )
    for src in glob(["tests/*"])
]
