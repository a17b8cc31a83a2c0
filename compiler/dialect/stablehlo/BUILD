load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_test", "weir_tablegen")

weir_tablegen(
    name = "generated",
    src = "attributes.td",
    outs = {
        "attributes.cc.inc": "-gen-attrdef-defs",
        "attributes.h.inc": "-gen-attrdef-decls",
        "enums.cc.inc": "-gen-enum-defs",
        "enums.h.inc": "-gen-enum-decls",
        "types.cc.inc": "-gen-typedef-defs -typedefs-dialect=stablehlo",
        "types.h.inc": "-gen-typedef-decls -typedefs-dialect=stablehlo",
    },
)

PUBLIC_HEADERS = [
    "attributes.h",
    "dialect.h",
    "expectation.h",
    "op_kind.h",
    "ops.h",
    "site.h",
    "typing.h",
]

# Its code is in the dialect's library, with the rest of Shardy's syntax.
weir_cc_library(
    name = "manual_computation",
    pch = "mlir",
    visibility = ["//compiler/bridge/spmd:__pkg__"],
)

weir_cc_library(
    name = "stablehlo",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = PUBLIC_HEADERS + ["manual_computation.h"],
    ),
    hdrs = PUBLIC_HEADERS,
    implementation_deps = [":manual_computation"],
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = [
        ":generated",
        "//runtime/core:status",
    ],
)

[
    weir_filecheck_test(
        name = name + "_test",
        src = "tests/{}.mlir".format(name),
    )
    for name in [
        "effects",
        "syntax",
        "verifiers",
    ]
]
