load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_tests", "weir_tablegen")

package(default_visibility = ["//third_party:compiler_side"])

weir_tablegen(
    name = "generated",
    src = "tf_type.td",
    outs = {
        "attributes.cc.inc": "-gen-attrdef-defs -attrdefs-dialect=tf_type",
        "attributes.h.inc": "-gen-attrdef-decls -attrdefs-dialect=tf_type",
        "types.cc.inc": "-gen-typedef-defs -typedefs-dialect=tf_type",
        "types.h.inc": "-gen-typedef-decls -typedefs-dialect=tf_type",
    },
    visibility = ["//visibility:private"],
)

weir_cc_library(
    name = "tf_type",
    srcs = [
        "dialect.cc",
        "types.cc",
    ],
    hdrs = [
        "attributes.h",
        "dialect.h",
        "types.h",
    ],
    pch = "mlir",
    deps = [":generated"],
)

weir_filecheck_tests()
