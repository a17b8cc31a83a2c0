load("//tools/build:defs.bzl", "weir_cc_binary", "weir_cc_library")

weir_cc_library(
    name = "random_graph",
    testonly = True,
    pch = "mlir",
    deps = [
        "//compiler/builder",
        "//compiler/ops:builtin_ops",
        "//compiler/ops:lowering",
    ],
)

weir_cc_binary(
    name = "engines_agree",
    testonly = True,
    pch = "mlir",
    deps = [
        ":random_graph",
        "//compiler/codegen:compile",
        "//compiler/reference",
        "//compiler/reference:difference",
        "//runtime/core:thread_pool",
    ],
)

sh_test(
    name = "engines_agree_test",
    srcs = [":engines_agree"],
)
