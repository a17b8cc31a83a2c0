load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = [
    "//compiler/bridge:__subpackages__",
    "//compiler/driver:__pkg__",
])

weir_cc_library(name = "partition")

weir_cc_library(
    name = "device_info_cache",
    pch = "mlir",
)

weir_cc_library(
    name = "compilability",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/ops:op_table",
    ],
)

weir_cc_library(
    name = "cluster_plan",
    pch = "mlir",
    deps = [
        ":compilability",
        ":device_info_cache",
        ":partition",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
    ],
)

weir_cc_library(
    name = "cluster_former",
    pch = "mlir",
    deps = [
        ":cluster_plan",
        ":compilability",
        ":device_info_cache",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
    ],
)

weir_cc_test(
    name = "clustering_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":device_info_cache",
        ":partition",
    ],
)
