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
    },
    visibility = ["//visibility:private"],
)

weir_cc_library(
    name = "tf_saved_model",
    srcs = ["ops.cc"],
    hdrs = ["ops.h"],
    pch = "mlir",
    deps = [
        ":generated",
        "//compiler/dialect/tf_type",
    ],
)

[
    weir_filecheck_test(
        name = src.removeprefix("tests/").removesuffix(".mlir") + "_test",
        src = src,
    )
    for src in glob(["tests/*.mlir"])
]
