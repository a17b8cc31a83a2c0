load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test", "weir_filecheck_test")

weir_cc_library(
    name = "rewriter",
    pch = "mlir",
    visibility = ["//compiler/bridge/spmd:__pkg__"],
    deps = [
        "//compiler/builder",
        "//compiler/builder:shape",
        "//compiler/dialect/stablehlo",
        "//compiler/support:symbolic_type",
        "//compiler/support:tensor_attribute",
    ],
)

weir_cc_library(
    name = "value_splitter",
    pch = "mlir",
    deps = [":rewriter"],
)

weir_cc_library(
    name = "bit_patterns",
    deps = ["//compiler/builder"],
)

weir_cc_library(
    name = "factorizations",
    deps = [
        "//compiler/algorithms:precision",
        "//compiler/algorithms:ranking",
        "//compiler/builder",
    ],
)

weir_cc_library(
    name = "complex_functions",
    pch = "mlir",
    deps = [
        ":bit_patterns",
        "//compiler/algorithms:precision",
        "//compiler/algorithms:trigonometry",
        "//compiler/builder",
        "//compiler/dialect/stablehlo",
    ],
)

weir_cc_library(
    name = "decompositions",
    srcs = [
        "batch_norm.cc",
        "bits.cc",
        "chlo.cc",
        "expectations.cc",
        "fft.cc",
        "linear_algebra.cc",
        "random.cc",
        "windows.cc",
    ],
    pch = "mlir",
    deps = [
        ":bit_patterns",
        ":factorizations",
        ":rewriter",
        "//compiler/algorithms:bessel",
        "//compiler/algorithms:error_function",
        "//compiler/algorithms:float_bits",
        "//compiler/algorithms:gamma_function",
        "//compiler/algorithms:precision",
        "//compiler/algorithms:trigonometry",
    ],
)

weir_cc_library(
    name = "expand",
    srcs = [
        "decompose_ops.cc",
        "expand.cc",
        "flatten_tuples.cc",
        "inline_calls.cc",
        "lower_quantized_types.cc",
        "quantized_arithmetic.cc",
        "quantized_arithmetic.h",
        "refine_shapes.cc",
        "replace_custom_calls.cc",
        "split_complex_numbers.cc",
    ],
    hdrs = [
        "expand.h",
        "steps.h",
    ],
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = [
        ":complex_functions",
        ":decompositions",
        ":factorizations",
        ":rewriter",
        ":value_splitter",
        "//compiler/algorithms:quantized_product",
        "//compiler/reference",
        "//compiler/support:symbolic_type",
        "//compiler/support:tensor_attribute",
    ],
)

weir_cc_library(
    name = "spell_out_symbols",
    implementation_deps = [":rewriter"],
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = ["//compiler/builder:guard"],
)

weir_cc_library(
    name = "passes",
    pch = "mlir",
    visibility = ["//tools:__subpackages__"],
    deps = [":expand"],
)

weir_cc_test(
    name = "expand_test",
    data = [
        "tests/equivalence.mlir",
        "tests/foreign_programs.mlir",
        "//compiler/reference:self_checking_programs",
    ],
    deps = [
        ":expand",
        "//compiler/reference",
        "//compiler/reference:test_program",
    ],
)

[
    weir_filecheck_test(
        name = name + "_test",
        src = "tests/{}.mlir".format(name),
    )
    for name in [
        "decompose_ops",
        "flatten_tuples",
        "inline_calls",
        "lower_quantized_types",
        "refine_shapes",
        "replace_custom_calls",
        "split_complex_numbers",
    ]
]
