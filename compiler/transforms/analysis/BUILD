load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "node_facts",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/ops:fact_inference",
        "//compiler/ops:tensor_facts",
    ],
)

weir_cc_library(
    name = "module_facts",
    pch = "mlir",
    deps = [
        ":node_facts",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:call_graph",
    ],
)
