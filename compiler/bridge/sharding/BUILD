load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "sharding",
    implementation_deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "encoding",
    implementation_deps = [
        ":text_cursor",
        "//runtime/kernels/text:wire_format",
    ],
    deps = [
        ":sharding",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "text_cursor",
    implementation_deps = ["//runtime/core:status"],
    visibility = ["//visibility:private"],
)

weir_cc_library(
    name = "shardy",
    implementation_deps = [
        ":text_cursor",
        "//runtime/core:status",
    ],
    deps = [":sharding"],
)

weir_cc_library(
    name = "tiles",
    implementation_deps = ["//runtime/kernels:movement"],
    deps = [
        ":sharding",
        "//runtime/core:tensor",
    ],
)

weir_cc_test(
    name = "sharding_test",
    deps = [
        ":encoding",
        ":sharding",
        ":shardy",
        ":tiles",
    ],
)
