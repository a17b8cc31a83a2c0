load("//tools/build:defs.bzl", "weir_cc_library", "weir_dialect_tablegen", "weir_filecheck_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_dialect_tablegen(
    name = "generated",
    types = True,
)

weir_cc_library(
    name = "host",
    srcs = ["ops.cc"],
    hdrs = ["ops.h"],
    pch = "mlir",
    deps = [":generated"],
)

weir_cc_library(
    name = "kernel_attributes",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//runtime/core:attributes",
    ],
)

weir_cc_library(
    name = "translate",
    pch = "mlir",
    deps = [
        ":host",
        ":kernel_attributes",
        "//compiler/dialect/tf",
        "//runtime/executor:program",
    ],
)

weir_filecheck_test(
    name = "verifiers_test",
    src = "tests/verifiers.mlir",
)
