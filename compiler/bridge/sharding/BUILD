load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "sharding",
    implementation_deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "encoding",
    implementation_deps = ["//runtime/kernels/text:wire_format"],
    deps = [
        ":sharding",
        "//runtime/core:status",
    ],
)

weir_cc_test(
    name = "sharding_test",
    deps = [
        ":encoding",
        ":sharding",
    ],
)
