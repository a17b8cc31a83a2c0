load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_tests")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "tiling",
    deps = [
        "//compiler/bridge/sharding",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "annotations",
    implementation_deps = [
        "//compiler/bridge/sharding:encoding",
        "//compiler/bridge/sharding:shardy",
        "//compiler/builder:collectives",
        "//compiler/dialect/stablehlo:manual_computation",
        "//compiler/expand:rewriter",
    ],
    pch = "mlir",
    deps = ["//runtime/collectives:grid"],
)

weir_cc_library(
    name = "sharding_rule",
    implementation_deps = [
        "//compiler/builder:shape",
        "//compiler/dialect/stablehlo",
    ],
    pch = "mlir",
    deps = [":tiling"],
)

weir_cc_library(
    name = "propagation",
    implementation_deps = [
        "//compiler/bridge/sharding:encoding",
        "//compiler/builder:collectives",
        "//compiler/expand:rewriter",
    ],
    pch = "mlir",
    deps = [":sharding_rule"],
)

weir_cc_library(
    name = "auto_sharding",
    implementation_deps = [
        "//compiler/dialect/stablehlo",
        "//runtime/core:tensor",
    ],
    pch = "mlir",
    deps = [":propagation"],
)

weir_cc_library(
    name = "resharding",
    visibility = ["//visibility:private"],
    deps = [
        ":tiling",
        "//compiler/builder:collectives",
        "//runtime/collectives:grid",
    ],
)

weir_cc_library(
    name = "tile_computation",
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        ":resharding",
        ":sharding_rule",
    ],
)

weir_cc_library(
    name = "partitioner",
    implementation_deps = [
        ":tile_computation",
        "//compiler/expand:rewriter",
    ],
    pch = "mlir",
    deps = [
        ":propagation",
        "//runtime/collectives:grid",
    ],
)

weir_cc_library(
    name = "exchanges",
    implementation_deps = [
        ":propagation",
        "//compiler/expand:rewriter",
    ],
    pch = "mlir",
    deps = [
        "//runtime/collectives:grid",
        "//runtime/collectives:team",
    ],
)

weir_cc_library(
    name = "segments",
    implementation_deps = [
        ":exchanges",
        "//compiler/expand:rewriter",
    ],
    pch = "mlir",
    deps = ["//runtime/collectives:device_program"],
)

weir_cc_library(
    name = "specialization",
    implementation_deps = [
        ":sharding_rule",
        "//compiler/expand:rewriter",
        "//compiler/reference",
    ],
    pch = "mlir",
    deps = ["//runtime/collectives:grid"],
)

weir_cc_library(
    name = "transfers",
    implementation_deps = ["//compiler/dialect/stablehlo"],
    pch = "mlir",
    visibility = ["//visibility:private"],
)

weir_cc_library(
    name = "pipeline",
    implementation_deps = [
        ":annotations",
        ":exchanges",
        ":partitioner",
        ":replicas_to_calls",
        ":transfers",
        "//compiler/builder:collectives",
        "//compiler/expand",
        "//compiler/expand:rewriter",
        "//compiler/transforms:pass",
    ],
    pch = "mlir",
    deps = [
        ":auto_sharding",
        ":propagation",
    ],
)

weir_cc_library(
    name = "replicas_to_calls",
    implementation_deps = [
        "//compiler/bridge/sharding:encoding",
        "//compiler/builder:collectives",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/transforms:pass",
        "//compiler/transforms/rewriting:tf_builder",
        "//runtime/collectives:replicated_call",
    ],
    pch = "mlir",
)

weir_filecheck_tests()
