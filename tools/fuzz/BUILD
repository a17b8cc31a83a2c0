load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

weir_cc_library(
    name = "target",
    testonly = True,
    deps = [
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/files:output_file",
        "//compiler/formats/files:temporary_folder",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "message_mutator",
    testonly = True,
    pch = "protobuf",
    deps = [
        ":target",
        "//compiler/formats/proto:tensors",
        "//compiler/ops:builtin_ops",
    ],
)

weir_cc_library(
    name = "model_targets",
    testonly = True,
    pch = "protobuf",
    deps = [
        ":message_mutator",
        ":target",
        "//compiler/driver:context",
        "//compiler/formats:model",
        "//compiler/formats/numpy:array_files",
        "//compiler/formats/proto:parse",
        "//runtime/api:session",
    ],
)

weir_cc_library(
    name = "data_targets",
    testonly = True,
    pch = "protobuf",
    deps = [
        ":message_mutator",
        ":target",
        "//compiler/formats:unpacked_model",
        "//compiler/formats/checkpoint",
        "//compiler/formats/numpy:array_files",
        "//runtime/api:session",
        "//runtime/api/cache:disk_cache",
        "//runtime/api/cache:stored_model",
    ],
)

weir_cc_library(
    name = "example_target",
    testonly = True,
    deps = [
        ":target",
        "//runtime/kernels/text:example",
    ],
)

weir_cc_library(
    name = "targets",
    testonly = True,
    deps = [
        ":data_targets",
        ":example_target",
        ":model_targets",
    ],
)

weir_cc_library(
    name = "entry_points",
    testonly = True,
    srcs = ["fuzzer.cc"],
    deps = [":targets"],
    alwayslink = True,
)

# Build it with --config=fuzz, as ./run does.
cc_binary(
    name = "fuzzer",
    testonly = True,
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":entry_points"],
)

weir_cc_test(
    name = "property_test",
    data = ["//testdata"] + glob(
        ["findings/**"],
        allow_empty = True,
    ),
    deps = [":targets"],
)
