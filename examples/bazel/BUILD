load("@weir//tools:weir_library.bzl", "weir_library")
load("@weir//tools:weir_program.bzl", "weir_program")

# A model inside a program. This workspace's own compiler builds the program.
weir_library(
    name = "line",
    model = "line.pbtxt",
    shapes = {"x": [None]},
)

cc_binary(
    name = "predict",
    srcs = ["predict.cc"],
    deps = [":line"],
)

# A tool like weir-opt, with a pass of its own on the `tf` dialect.
weir_program(
    name = "example-opt",
    srcs = [
        "example_opt.cc",
        "square_products.cc",
        "square_products.h",
    ],
    pch = "mlir",
    deps = [
        "@weir//compiler/dialect:registration",
        "@weir//compiler/dialect/tf",
        "@weir//compiler/ops:builtin_ops",
        "@weir//compiler/transforms:pass",
    ],
)

# A program that runs a model with two ops of its own.
weir_program(
    name = "own_ops",
    srcs = ["own_ops.cc"],
    args = ["$(rootpath own_ops.pbtxt)"],
    data = ["own_ops.pbtxt"],
    deps = [
        "@weir//runtime/api:custom_ops",
        "@weir//runtime/api:session",
    ],
)

sh_test(
    name = "example_test",
    srcs = ["example_test.sh"],
    data = [
        "own_ops.pbtxt",
        "square_products.mlir",
        ":example-opt",
        ":own_ops",
        ":predict",
    ],
)
