load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "bytes",
    deps = [
        ":each_string",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(name = "code_points")

weir_cc_library(
    name = "conversion",
    deps = [
        ":parse_number",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/core:text",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "each_string",
    deps = [
        "//runtime/core:tensor",
        "//runtime/kernels:kernel",
    ],
)

weir_cc_library(
    name = "example",
    deps = [
        ":example_columns",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "example_columns",
    deps = [
        ":example_reader",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:key_index",
        "//runtime/kernels:movement",
        "//runtime/kernels/sparse:row_splits",
    ],
)

weir_cc_library(
    name = "example_reader",
    hot = True,
    deps = [
        ":wire_format",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:key_index",
    ],
)

weir_cc_library(
    name = "hash_buckets",
    hot = True,
    deps = [
        ":each_string",
        ":hashes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "hashes",
    hot = True,
)

weir_cc_library(
    name = "join",
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:memory",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/core:text",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
        "//runtime/kernels/sparse:row_splits",
    ],
)

weir_cc_library(
    name = "letter_case",
    textual_hdrs = ["letter_case_tables.inc"],
    deps = [":code_points"],
)

weir_cc_library(
    name = "parse_number",
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "printing",
    implementation_deps = ["//runtime/core:max_rank"],
    deps = [
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/core:text",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "regex",
    deps = [
        ":each_string",
        "//runtime/core:attributes",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
        "//third_party/re2",
    ],
)

weir_cc_library(
    name = "split",
    hot = True,
    deps = [
        ":parse_number",
        "//runtime/core:dtype",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
        "//runtime/kernels/sparse:row_splits",
    ],
)

weir_cc_library(
    name = "strings",
    deps = [
        ":code_points",
        ":each_string",
        ":letter_case",
        ":parse_number",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:dims",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "tensor_proto",
    deps = [
        ":wire_format",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel",
        "//runtime/kernels:movement",
        "//runtime/kernels:operands",
    ],
)

weir_cc_library(
    name = "unicode",
    deps = [
        ":code_points",
        ":each_string",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:status",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel",
        "//runtime/kernels:operands",
        "//runtime/kernels/sparse:row_splits",
    ],
)

weir_cc_library(
    name = "wire_format",
    hot = True,
    deps = ["//runtime/core:status"],
)

weir_cc_test(
    name = "text_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":bytes",
        ":conversion",
        ":example",
        ":hash_buckets",
        ":join",
        ":printing",
        ":regex",
        ":split",
        ":strings",
        ":tensor_proto",
        ":unicode",
        "//runtime/core:attributes",
        "//runtime/core:dtype",
        "//runtime/core:tensor",
        "//runtime/kernels:kernel_testing",
    ],
)
