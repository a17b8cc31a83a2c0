load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "op_table",
    srcs = [
        "op_def.cc",
        "op_table.cc",
        "signature.cc",
        "signature_parser.cc",
    ],
    hdrs = [
        "op_def.h",
        "op_table.h",
        "signature.h",
    ],
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:status",
        "//runtime/kernels:kernel",
    ],
)

weir_cc_library(
    name = "tensor_facts",
    deps = ["//runtime/core:attributes"],
)

weir_cc_library(
    name = "shape_inference",
    deps = [
        ":op_table",
        ":tensor_facts",
    ],
)

weir_cc_library(
    name = "lowering",
    deps = [
        ":op_table",
        "//compiler/builder",
    ],
)

weir_cc_library(
    name = "evaluation",
    pch = "mlir",
    deps = [
        ":lowering",
        "//compiler/builder",
        "//compiler/dialect/stablehlo",
        "//compiler/reference",
    ],
)

weir_cc_library(
    name = "list_buffer",
    deps = [":lowering"],
)

# Each family is NAME.cc, with what it needs besides the table, lowerings and shape functions.
FAMILIES = {
    "control_flow": [":list_buffer"],
    "identity": [],
    "shape": [],
    "tensor_list": [":list_buffer"],
}

[
    weir_cc_library(
        name = family,
        visibility = ["//visibility:private"],
        deps = deps + [
            ":lowering",
            ":op_table",
            ":shape_inference",
        ],
    )
    for family, deps in FAMILIES.items()
]

weir_cc_library(
    name = "builtin_ops",
    deps = [":op_table"] + [":" + family for family in FAMILIES],
)

weir_cc_library(
    name = "op_testing",
    testonly = True,
    pch = "mlir",
    deps = [
        ":builtin_ops",
        ":evaluation",
        ":lowering",
        ":shape_inference",
        "//compiler/builder",
        "//compiler/reference",
        "//third_party/googletest",
    ],
)

weir_cc_test(
    name = "ops_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":builtin_ops",
        ":op_testing",
    ],
)
