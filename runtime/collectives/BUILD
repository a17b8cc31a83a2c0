load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "transport",
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "open_mpi",
    linkopts = ["-ldl"],
    deps = [":transport"],
)

weir_cc_library(
    name = "job",
    deps = [":transport"],
)

weir_cc_library(
    name = "team",
    implementation_deps = ["//runtime/core:float_mode"],
    deps = [
        ":job",
        "//runtime/core:run_context",
    ],
)

weir_cc_library(
    name = "device_program",
    deps = [":team"],
)

weir_cc_library(
    name = "grid",
    deps = ["//runtime/core:status"],
)

weir_cc_library(
    name = "replicated_call",
    implementation_deps = ["//runtime/kernels:resource_store"],
    deps = [
        ":grid",
        "//runtime/kernels:kernel",
    ],
)

weir_cc_test(
    name = "collectives_test",
    deps = [
        ":job",
        ":team",
    ],
)
