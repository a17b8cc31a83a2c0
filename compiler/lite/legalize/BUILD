load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_tests")

weir_cc_library(
    name = "rules",
    srcs = [
        "array_rules.cc",
        "math_rules.cc",
        "network_rules.cc",
        "state_rules.cc",
    ],
    hdrs = ["rule.h"],
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/lite/builder",
        "//compiler/lite/builder:custom_op",
        "//compiler/lite/builder:layers",
        "//compiler/ops:slice_notation",
        "//runtime/core:attributes",
    ],
)

weir_cc_library(
    name = "through_stablehlo",
    pch = "mlir",
    deps = [
        "//compiler/bridge:legalize",
        "//compiler/dialect/tf",
        "//compiler/lite/builder",
        "//compiler/lite/from_stablehlo:translate",
        "//compiler/ops:builtin_ops",
    ],
)

weir_cc_library(
    name = "legalize_tf",
    pch = "mlir",
    visibility = ["//compiler/lite:__pkg__"],
    deps = [
        ":rules",
        ":through_stablehlo",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/lite:rewriting",
    ],
)

weir_cc_library(
    name = "legalize_stablehlo",
    pch = "mlir",
    visibility = ["//compiler/lite:__pkg__"],
    deps = [
        "//compiler/lite:rewriting",
        "//compiler/lite/from_stablehlo:translate",
    ],
)

weir_filecheck_tests()
