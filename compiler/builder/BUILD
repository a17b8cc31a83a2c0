load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "guard",
    visibility = ["//visibility:public"],
    deps = [
        "//runtime/core:extent",
        "//runtime/core:text",
    ],
)

# Symbolic integers and shapes, which need no MLIR.
weir_cc_library(
    name = "shape",
    srcs = [
        "dim.cc",
        "shape.cc",
        "symbols.cc",
    ],
    hdrs = [
        "dim.h",
        "shape.h",
        "symbols.h",
    ],
    deps = [
        ":guard",
        "//runtime/core:extent",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "builder",
    srcs = [
        "builder.cc",
        "control_flow.cc",
        "elementwise.cc",
        "emitter.cc",
        "evaluate.cc",
        "indexing.cc",
        "linear_algebra.cc",
        "movement.cc",
        "reduction.cc",
        "scalar_body.cc",
        "scalar_body.h",
        "sliding_window.cc",
        "sliding_window.h",
        "symbolic_elements.cc",
        "symbolic_elements.h",
    ],
    hdrs = [
        "array.h",
        "builder.h",
        "control_flow.h",
        "elementwise.h",
        "emitter.h",
        "hlo.h",
        "indexing.h",
        "linear_algebra.h",
        "movement.h",
        "reduction.h",
    ],
    implementation_deps = ["//runtime/core:quantized_storage"],
    pch = "mlir",
    deps = [
        ":shape",
        "//compiler/dialect/stablehlo",
        "//compiler/reference",
        "//compiler/support:symbolic_type",
        "//compiler/support:tensor_attribute",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "collectives",
    pch = "mlir",
    deps = [":builder"],
)

weir_cc_test(
    name = "builder_test",
    srcs = glob(["*_test.cc"]),
    pch = "mlir",
    deps = [
        ":builder",
        ":shape",
        "//compiler/reference",
    ],
)
