load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_tests", "weir_tablegen")

package(default_visibility = ["//third_party:compiler_side"])

weir_tablegen(
    name = "generated",
    src = "ops.td",
    outs = {
        "ops.cc.inc": "-gen-op-defs",
        "ops.h.inc": "-gen-op-decls",
    },
    visibility = ["//visibility:private"],
)

weir_cc_library(
    name = "tf",
    srcs = [
        "dialect.cc",
        "interchange.cc",
        "node.cc",
        "node_attributes.cc",
        "ops.cc",
        "quantized_constant.cc",
        "quantized_constant.h",
        "table_op.cc",
        "table_op.h",
        "values.cc",
    ],
    hdrs = [
        "dialect.h",
        "interchange.h",
        "node.h",
        "node_attributes.h",
        "ops.h",
        "values.h",
    ],
    pch = "mlir",
    deps = [
        ":generated",
        "//compiler/dialect:dictionary_op",
        "//compiler/dialect/tf_type",
        "//compiler/ops:op_table",
        "//compiler/support:tensor_attribute",
        "//runtime/core:attributes",
        "//runtime/core:tensor",
    ],
)

weir_filecheck_tests()
