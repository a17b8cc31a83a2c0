load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_test", "weir_tablegen")

package(default_visibility = ["//third_party:compiler_side"])

weir_tablegen(
    name = "generated",
    src = "ops.td",
    outs = {
        "dialect.cc.inc": "-gen-dialect-defs",
        "dialect.h.inc": "-gen-dialect-decls",
        "ops.cc.inc": "-gen-op-defs",
        "ops.h.inc": "-gen-op-decls",
        "types.cc.inc": "-gen-typedef-defs",
        "types.h.inc": "-gen-typedef-decls",
    },
    visibility = ["//visibility:private"],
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
