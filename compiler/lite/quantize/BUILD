load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test", "weir_filecheck_tests")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "scheme",
    pch = "mlir",
    deps = ["//compiler/support:tensor_attribute"],
)

weir_cc_library(
    name = "options",
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "samples",
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "distribution",
    hot = True,
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "levels",
    hot = True,
    pch = "mlir",
    deps = [
        ":distribution",
        ":scheme",
    ],
)

weir_cc_library(
    name = "op_forms",
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        ":levels",
        "//compiler/dialect/tfl",
    ],
)

weir_cc_library(
    name = "conversions",
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        ":levels",
        "//compiler/dialect/tfl",
    ],
)

weir_cc_library(
    name = "weights",
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        ":conversions",
        ":op_forms",
    ],
)

weir_cc_library(
    name = "integer_plan",
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        ":conversions",
        ":op_forms",
        ":weights",
    ],
)

weir_cc_library(
    name = "integer_layers",
    hot = True,
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        ":conversions",
        ":op_forms",
    ],
)

weir_cc_library(
    name = "integers",
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        ":integer_layers",
        ":integer_plan",
        ":options",
    ],
)

weir_cc_library(
    name = "quantize",
    srcs = [
        "observer.cc",
        "observer.h",
        "quantize.cc",
    ],
    pch = "mlir",
    deps = [
        ":conversions",
        ":integers",
        ":op_forms",
        ":options",
        ":samples",
        "//compiler/dialect/tf",
        "//compiler/formats:suggestion",
        "//compiler/formats/tflite:writer",
    ],
)

weir_cc_library(
    name = "passes",
    pch = "mlir",
    deps = [
        ":integers",
        "//compiler/transforms:pass",
    ],
)

weir_cc_test(
    name = "quantize_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":distribution",
        ":samples",
    ],
)

weir_filecheck_tests()
