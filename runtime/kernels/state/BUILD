load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "asset_files",
    deps = [
        ":lookup",
        ":table",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:dims",
        "//runtime/kernels:file_access",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
        "//runtime/kernels/text:parse_number",
    ],
)

weir_cc_library(
    name = "lists",
    deps = [
        ":tensor_list",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:handles",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "lookup",
    deps = [
        ":table",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:handles",
        "//runtime/kernels:kernel",
        "//runtime/kernels:resource_store",
    ],
)

weir_cc_library(
    name = "table",
    hot = True,
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:key_index",
        "//runtime/kernels:movement",
    ],
)

weir_cc_library(
    name = "tensor_array",
    deps = [
        ":tensor_list",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:dims",
        "//runtime/kernels:handles",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "tensor_list",
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:memory",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "variable",
    implementation_deps = [":variants"],
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:handles",
        "//runtime/kernels:kernel",
        "//runtime/kernels:resource_store",
    ],
)

weir_cc_library(
    name = "variable_updates",
    deps = [
        ":variable",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:dims",
        "//runtime/kernels:handles",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
        "//runtime/kernels/array:gather",
    ],
)

weir_cc_library(
    name = "variants",
    deps = [
        ":tensor_list",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:handles",
        "//runtime/kernels:kernel",
    ],
)

weir_cc_library(
    name = "checkpoints",
    deps = [
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:file_access",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "collective",
    deps = [
        "//runtime/kernels:arithmetic",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
        "//runtime/kernels:resource_store",
    ],
)

weir_cc_test(
    name = "state_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":asset_files",
        ":lists",
        ":lookup",
        ":tensor_array",
        ":tensor_list",
        ":variable",
        ":variable_updates",
        ":variants",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:tensor",
        "//runtime/kernels:handles",
        "//runtime/kernels:kernel",
        "//runtime/kernels:kernel_testing",
    ],
)
