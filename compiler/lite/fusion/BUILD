load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_tests")

package(default_visibility = ["//compiler/lite:__pkg__"])

weir_cc_library(
    name = "channels",
    hot = True,
    visibility = ["//visibility:private"],
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "composites",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf_type",
        "//compiler/lite:rewriting",
        "//compiler/lite/builder:custom_op",
        "//compiler/lite/builder:layers",
        "//compiler/transforms/rewriting:call_graph",
    ],
)

weir_cc_library(
    name = "prepare_tf",
    srcs = [
        "activations.cc",
        "dilated_convolution.cc",
        "fusions.h",
        "lstm_loop.cc",
        "prepare_tf.cc",
    ],
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/lite:rewriting",
        "//compiler/lite/builder",
        "//compiler/lite/builder:layers",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_cc_library(
    name = "optimize",
    srcs = [
        "algebra.cc",
        "layer_folding.cc",
        "optimize.cc",
        "simplifications.h",
    ],
    pch = "mlir",
    deps = [
        ":channels",
        "//compiler/lite:rewriting",
        "//compiler/lite/builder",
        "//compiler/lite/builder:layers",
    ],
)

weir_filecheck_tests()
