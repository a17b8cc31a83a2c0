load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//runtime/api:__subpackages__"])

weir_cc_library(
    name = "divided_cluster",
    deps = [
        "//compiler/bridge/sharding:tiles",
        "//compiler/codegen/backend:code_pages",
        "//compiler/driver:partitioned_cluster",
        "//runtime/api:session_options",
        "//runtime/api/cache:model_compiler",
        "//runtime/collectives:team",
        "//runtime/core:float_mode",
        "//runtime/core:quantized_storage",
    ],
)

weir_cc_library(
    name = "device_runner",
    deps = [
        ":divided_cluster",
        "//runtime/api/cache:model_cache",
        "//runtime/collectives:replicated_call",
        "//runtime/core:thread_pool",
        "//runtime/executor",
    ],
)

weir_cc_library(
    name = "random_program",
    testonly = True,
    pch = "mlir",
    deps = [
        "//compiler/bridge/sharding",
        "//compiler/builder:collectives",
        "//compiler/formats:portable_stablehlo",
        "//compiler/reference",
    ],
)

weir_cc_test(
    name = "devices_test",
    deps = [
        ":random_program",
        "//runtime/api:session",
        "//runtime/api:session_testing",
    ],
)
