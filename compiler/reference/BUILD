load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

weir_cc_library(
    name = "difference",
    hot = True,
    visibility = ["//third_party:compiler_side"],
    deps = [
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "number",
    hot = True,
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "strided",
    hot = True,
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(name = "special_functions")

weir_cc_library(
    name = "matrix_product",
    hot = True,
    deps = [
        ":number",
        ":strided",
        "//runtime/core:run_context",
    ],
)

weir_cc_library(
    name = "element_function",
    hot = True,
    pch = "mlir",
    deps = [
        ":number",
        ":special_functions",
        "//compiler/dialect/stablehlo",
        "//compiler/support:tensor_attribute",
    ],
)

weir_cc_library(
    name = "kernels",
    srcs = [
        "batch_norm.cc",
        "contraction.cc",
        "elementwise.cc",
        "expectation.cc",
        "fft.cc",
        "indexing.cc",
        "kernels.cc",
        "linear_algebra.cc",
        "movement.cc",
        "random.cc",
        "reduction.cc",
        "scalar_body.cc",
        "scalar_body.h",
        "sorting.cc",
    ],
    pch = "mlir",
    deps = [
        ":element_function",
        ":matrix_product",
        ":number",
        ":strided",
        "//compiler/dialect/stablehlo",
        "//compiler/support:tensor_attribute",
        "//runtime/core:run_context",
    ],
)

weir_cc_library(
    name = "liveness",
    pch = "mlir",
)

weir_cc_library(
    name = "reference",
    srcs = ["interpreter.cc"],
    hdrs = ["interpreter.h"],
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = [
        ":kernels",
        ":liveness",
        "//compiler/dialect/stablehlo",
        "//compiler/support:symbolic_type",
        "//compiler/support:tensor_attribute",
        "//runtime/core:float_mode",
        "//runtime/core:run_context",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "test_program",
    testonly = True,
    pch = "mlir",
    visibility = ["//compiler:__subpackages__"],
    deps = [
        "//compiler/dialect/stablehlo",
        "//compiler/support:symbolic_type",
        "//compiler/support:tensor_attribute",
    ],
)

filegroup(
    name = "self_checking_programs",
    testonly = True,
    srcs = glob(["tests/*.mlir"]),
    visibility = ["//compiler:__subpackages__"],
)

weir_cc_test(
    name = "interpreter_test",
    data = [":self_checking_programs"],
    deps = [
        ":reference",
        ":test_program",
    ],
)
